"""`semcrawl concepts`: what a crawl with this topic would look for."""

from typing import Annotated

import typer

from semcrawl.cli import options
from semcrawl.cli.output import Format, print_rows, say
from semcrawl.plain import printable

_COLUMNS = ("iri", "label", "weight")


def command(
    context: typer.Context,
    ontology: options.Ontology = None,
    concept: options.Concept = None,
    topic: options.Topic = None,
    example: options.Example = None,
    exclude: options.Exclude = None,
    language: options.Language = None,
    reason: options.Reason = None,
    fetch_imports: options.FetchImports = None,
    measure: options.Measure = None,
    expansion: Annotated[
        str | None, options.flag(options.TOPIC, "How the topic grows.", metavar="subtree|ssrm")
    ] = None,
    search: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="Find concepts by name; with no topic, in WordNet."),
    ] = None,
    depth: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Fold the tree below N levels.")
    ] = None,
    replay: options.Replay = None,
    config: options.Config = None,
    format: options.RowFormat = Format.table,
) -> None:
    """Show the expanded topic as a tree with weights, or search its concepts.

    Example: semcrawl concepts --topic bird --exclude poultry --depth 2
    """
    from semcrawl.topic import outline
    from semcrawl.topic.build import build_topic

    settings = options.settings_from(context.params)
    if search and not (settings.ontology or settings.concept or settings.topic or settings.example):
        columns = ("iri", "label", "synonyms", "definition")
        print_rows(outline.search_wordnet(search), columns, format)
        return

    examples = []
    if settings.example:
        from semcrawl.sources import as_example, read_page

        examples = [as_example(read_page(place, settings), place) for place in settings.example]
    compiled = build_topic(settings, examples=examples)
    if search:
        rows = outline.search_topic(compiled, search)
        print_rows(rows, (*_COLUMNS, "definition"), format)
        if not rows and (near := compiled.taxonomy.suggest(search)):
            say(f"The nearest labels are: {', '.join(near)}.")
    elif format is Format.table:
        for line in outline.tree_lines(compiled, depth):
            print(printable(line))
        say(outline.summary(compiled))
    else:
        print_rows(outline.concept_rows(compiled), _COLUMNS, format)
