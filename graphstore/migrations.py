"""Opens crawls of earlier stored formats, and refuses those of later ones."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from graphstore.errors import StoreRefusal
from graphstore.model import FORMAT_VERSION

Database = TypeVar("Database")


def migrate(
    database: Database, version: int, steps: Mapping[int, Callable[[Database], None]], where: str
) -> None:
    """Bring a crawl up to `FORMAT_VERSION`.

    `steps[n]` turns format n into n + 1. It records the new version last, and can be run again
    if it was interrupted.
    """
    if version > FORMAT_VERSION:
        raise StoreRefusal(
            f"{where} was written by a newer semcrawl: it has stored format {version}, and this "
            f"release reads formats up to {FORMAT_VERSION}. Upgrade semcrawl to open it."
        )
    for older in range(version, FORMAT_VERSION):
        if older not in steps:
            raise StoreRefusal(f"{where} has stored format {older}, which no release wrote.")
        steps[older](database)
