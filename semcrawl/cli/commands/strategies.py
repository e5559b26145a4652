"""`semcrawl strategies`: the ways to choose the next link."""

from semcrawl.cli import options
from semcrawl.cli.output import Format, print_rows


def command(config: options.Config = None, format: options.RowFormat = Format.table) -> None:
    """List the strategies, with author and year. JSON also gives the parts of each.

    Example: semcrawl strategies --config birds.toml
    """
    from semcrawl.strategies.catalogue import check_names, list_strategies

    tables = options.settings_from({"config": config}).strategies if config else {}
    check_names([], tables)
    print_rows(list_strategies(tables), ("name", "family", "description"), format)
