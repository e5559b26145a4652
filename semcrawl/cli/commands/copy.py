"""`semcrawl copy`: move a crawl between the embedded store and Neo4j."""

from typing import Annotated

import typer

from semcrawl.cli import options


def command(
    folder: options.Folder,
    store: Annotated[
        str, typer.Option(metavar="URI|embedded", help="Where the graph is to live from now on.")
    ],
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="A new name, if its own is taken.")
    ] = None,
) -> None:
    """Move a crawl's graph into Neo4j, or back into its folder. It can be resumed there.

    Example: semcrawl copy birds --store bolt://localhost:7687

    Example: semcrawl copy birds --store embedded
    """
    from semcrawl.api import Crawl

    crawl = Crawl(folder)
    crawl.move(store, name=name)
    status = crawl.status()
    print(f"The crawl {status.name!r}, with {status.fetched:,} pages, is now in: {status.store}")
