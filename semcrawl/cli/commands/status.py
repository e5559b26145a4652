"""`semcrawl status`: how far a crawl has come."""

from dataclasses import asdict

from semcrawl.cli import options
from semcrawl.cli.output import Format, print_rows


def command(folder: options.Folder, format: options.RowFormat = Format.table) -> None:
    """Show a crawl's pages, harvest rate and frontier, and why URLs failed or were skipped.

    Example: semcrawl status birds --format json
    """
    from semcrawl.api import Crawl
    from semcrawl.cli.summary import print_summary

    status = Crawl(folder).status()
    if format is Format.table:
        print_summary(status, folder)
    else:
        row = asdict(status)
        print_rows([row], list(row), format)
