"""A curator's decisions. They are kept apart from the evidence, and laid over it each time."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from graphstore.model import Agent, Batch, Registry, Service
from graphstore.protocol import Store
from ontologies.model import Taxonomy
from semcrawl.registry.assembly import agent_id
from semcrawl.registry.listings import service_id
from semcrawl.registry.model import REJECTED, heaviest

_MEMO = "curation"
_CORRECTABLE = ("name", "concepts", "collection", "agent", "contact")


class Ruling(NamedTuple):
    """What a curator says of one service. None leaves a thing as the crawl found it."""

    protocol: str
    endpoint: str
    decision: str | None = None
    name: str | None = None
    concepts: list[str] | None = None
    """IRIs."""
    collection: str | None = None
    agent: str | None = None
    contact: str | None = None
    note: str | None = None
    added: bool = False
    """The curator knows of this endpoint, whether or not any page does."""

    @property
    def id(self) -> str:
        return service_id(self.protocol, self.endpoint)


def stored_rulings(store: Store) -> dict[str, Ruling]:
    rulings = (Ruling(**fields) for fields in store.memo(_MEMO) or ())
    return {ruling.id: ruling for ruling in rulings}


def store_rulings(store: Store, rulings: Iterable[Ruling]) -> None:
    store.commit(Batch(memos={_MEMO: [ruling._asdict() for ruling in rulings]}))


def ids_of(service: Service) -> list[str]:
    """A decision holds when the endpoint has moved, or another of its URLs is now the one shown."""
    urls = (service.endpoint, *service.details.get("also_at", ()))
    return [service_id(service.protocol, url) for url in urls]


def ruling_on(service: Service, rulings: Mapping[str, Ruling]) -> Ruling | None:
    found = [rulings[id] for id in ids_of(service) if id in rulings]
    # An endpoint that was corrected may turn out to be another URL of the same service.
    return min(found, key=lambda ruling: not ruling.added, default=None)


def curated(registry: Registry, rulings: Mapping[str, Ruling], taxonomy: Taxonomy) -> Registry:
    collections = {collection.id: collection for collection in registry.collections}
    agents = {agent.id: agent for agent in registry.agents}
    services, refiled = [], set()
    for service in registry.services:
        if ruling := ruling_on(service, rulings):
            service = _ruled(service, ruling, taxonomy)
            collection = collections[service.serves[0]]
            if ruling.collection is not None:
                collection = replace(collection, name=ruling.collection or None)
            if ruling.agent is not None or ruling.contact is not None:
                agent = _agent(next(map(agents.get, collection.run_by), None), ruling)
                agents |= {agent.id: agent} if agent else {}
                collection = replace(collection, run_by=[agent.id] if agent else [])
            if ruling.concepts is not None or ruling.decision == REJECTED:
                refiled.add(collection.id)
            collections[collection.id] = collection
        services.append(service)
    for id in refiled:
        kept = (s.about for s in services if id in s.serves and s.decision != REJECTED)
        collections[id] = replace(collections[id], about=heaviest(kept))
    working = {id for collection in collections.values() for id in collection.run_by}
    return Registry(
        services, list(collections.values()), [a for a in agents.values() if a.id in working]
    )


def with_ancestors(iris: Iterable[str], taxonomy: Taxonomy) -> list[str]:
    known = (taxonomy.by_iri[iri] for iri in iris if iri in taxonomy.by_iri)
    closed = {ancestor for concept in known for ancestor in taxonomy.ancestors(concept)}
    return [taxonomy.concepts[concept].iri for concept in sorted(closed)]


def _ruled(service: Service, ruling: Ruling, taxonomy: Taxonomy) -> Service:
    changes: dict[str, Any] = {"decision": ruling.decision}
    if ruling.name is not None:
        changes["name"] = ruling.name or None
    if ruling.concepts is not None:
        changes["about"] = dict.fromkeys(with_ancestors(ruling.concepts, taxonomy), 1.0)
    corrected = [f for f in _CORRECTABLE if getattr(ruling, f) is not None]
    remarks = {"corrected": corrected, "note": ruling.note}
    details = {**service.details, **{key: value for key, value in remarks.items() if value}}
    return replace(service, details=details, **changes)


def _agent(found: Agent | None, ruling: Ruling) -> Agent | None:
    agent = found or Agent("")
    name = agent.name if ruling.agent is None else ruling.agent
    contact = agent.contact if ruling.contact is None else ruling.contact
    if not (known_as := name or contact):
        return None
    return replace(agent, id=agent_id(known_as), name=name or None, contact=contact or None)
