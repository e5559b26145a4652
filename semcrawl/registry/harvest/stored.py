"""Reads the harvested records of a crawl, for searches, exports and the catalogue page."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from graphstore.model import Mention
from graphstore.protocol import Store
from graphstore.registry import RecordNode, Service
from semcrawl.registry.harvest.client import PREFIX
from semcrawl.registry.model import REJECTED
from semcrawl.registry.protocols.base import with_query


class HeldRecord(NamedTuple):
    """A record, with the service that holds it."""

    service: Service
    record: RecordNode

    @property
    def address(self) -> str:
        """The request that gives the record. Unlike its `url`, no other record has the same."""
        request = {"verb": "GetRecord", "identifier": self.record.id, "metadataPrefix": PREFIX}
        return with_query(self.service.endpoint, **request)

    @property
    def url(self) -> str:
        return self.record.url or self.address

    @property
    def mentions(self) -> list[Mention]:
        """Their offsets are in its `record_text`."""
        return [
            Mention(m["iri"], m["weight"], m["evidence"], tuple(m["starts"]), tuple(m["ends"]))
            for m in self.record.mentions
        ]


def held_records(store: Store, services: Iterable[Service] | None = None) -> Iterator[HeldRecord]:
    """The records of these services. By default, of all that a curator has not rejected."""
    counts = store.records.counts()
    if services is None:
        known = store.nodes("Service") if counts else ()
        services = (service for service in known if service.decision != REJECTED)
    for service in services:
        if service.id in counts:
            yield from (HeldRecord(service, record) for record in store.records.of(service.id))


def record_text(record: RecordNode) -> str:
    """What is annotated and searched: title, description, subject headings and creators."""
    parts = (record.title, record.description, *map("; ".join, (record.subjects, record.creators)))
    return "\n".join(filter(None, parts))
