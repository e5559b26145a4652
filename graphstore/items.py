"""What the crawler may ask of the nodes that belong to one service: its records and its checks.

They may be millions, so unlike the rest of the registry they are written a few at a time.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, Protocol, TypeVar

from graphstore import schema
from graphstore.nodes import fields_of
from graphstore.registry import CheckNode, RecordNode
from graphstore.values import clean

Item = TypeVar("Item", RecordNode, CheckNode)

ITEMS_PER_READ = 500


class ItemStore(Protocol[Item]):
    """The items with one label. Each method takes a service by its id."""

    def put(self, service: str, items: Sequence[Item]) -> None:
        """Add these, in place of any with the same ids, in one transaction."""

    def remove(self, service: str, ids: Collection[str]) -> None: ...

    def get(self, service: str, ids: Collection[str]) -> dict[str, Item]:
        """Those of the ids that are stored."""

    def of(self, service: str) -> Iterator[Item]:
        """Stream a service's items by id. They may be changed or removed meanwhile."""

    def counts(self) -> dict[str, int]:
        """How many items each service has, if any, whether or not it is still in the registry."""


def item_name(service: str, id_: str) -> str:
    """What tells an item from all others with its label. A service's id has no space in it."""
    return clean(f"{service} {id_}")


def read_item(label: str, properties: Mapping[str, Any]) -> Any:
    return schema.ITEMS[label](**fields_of(label, properties))
