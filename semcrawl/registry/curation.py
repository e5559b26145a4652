"""A curator's overrides. They are stored apart from the checks, and applied on each rebuild."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from graphstore.registry import Agent, Registry, Service
from ontologies.model import Taxonomy
from semcrawl.folder.state import StateKey
from semcrawl.registry.assembly import agent_id
from semcrawl.registry.merging import service_id
from semcrawl.registry.model import REJECTED, max_weights

_CORRECTABLE = ("name", "concepts", "collection", "agent", "contact")


class Override(NamedTuple):
    """A curator's decision and corrections for one service. None leaves a field as found."""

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
    permission: str | None = None
    """How the site's keeper allowed requests to this endpoint, which its robots.txt forbids."""
    added: bool = False
    """The curator added this endpoint, so it is probed even if no page leads to it."""

    @property
    def id(self) -> str:
        return service_id(self.protocol, self.endpoint)


OVERRIDES = StateKey[dict[str, Override]](
    "curation",
    lambda memo: {each.id: each for each in (Override(**fields) for fields in memo or ())},
    lambda overrides: [override._asdict() for override in overrides.values()],
)
"""By service id."""


def ids_of(service: Service) -> list[str]:
    """The ids of all its URLs, so that an override still applies after the endpoint moves."""
    urls = (service.endpoint, *service.details.get("also_at", ()))
    return [service_id(service.protocol, url) for url in urls]


def override_for(service: Service, overrides: Mapping[str, Override]) -> Override | None:
    found = [overrides[id] for id in ids_of(service) if id in overrides]
    # An endpoint that was corrected may turn out to be another URL of the same service.
    return min(found, key=lambda override: not override.added, default=None)


def curated(registry: Registry, overrides: Mapping[str, Override], taxonomy: Taxonomy) -> Registry:
    collections = {collection.id: collection for collection in registry.collections}
    agents = {agent.id: agent for agent in registry.agents}
    services, reclassified = [], set()
    for service in registry.services:
        if override := override_for(service, overrides):
            service = _overridden(service, override, taxonomy)
            collection = collections[service.serves[0]]
            if override.collection is not None:
                collection = replace(collection, name=override.collection or None)
            if override.agent is not None or override.contact is not None:
                agent = _agent(next(map(agents.get, collection.run_by), None), override)
                agents |= {agent.id: agent} if agent else {}
                collection = replace(collection, run_by=[agent.id] if agent else [])
            if override.concepts is not None or override.decision == REJECTED:
                reclassified.add(collection.id)
            collections[collection.id] = collection
        services.append(service)
    for id in reclassified:
        kept = (s.about for s in services if id in s.serves and s.decision != REJECTED)
        collections[id] = replace(collections[id], about=max_weights(kept))
    in_use = {id for collection in collections.values() for id in collection.run_by}
    return Registry(
        services, list(collections.values()), [a for a in agents.values() if a.id in in_use]
    )


def with_ancestors(iris: Iterable[str], taxonomy: Taxonomy) -> list[str]:
    known = (taxonomy.by_iri[iri] for iri in iris if iri in taxonomy.by_iri)
    ancestors = {ancestor for concept in known for ancestor in taxonomy.ancestors(concept)}
    return [taxonomy.concepts[concept].iri for concept in sorted(ancestors)]


def _overridden(service: Service, override: Override, taxonomy: Taxonomy) -> Service:
    changes: dict[str, Any] = {"decision": override.decision}
    if override.name is not None:
        changes["name"] = override.name or None
    if override.concepts is not None:
        changes["about"] = dict.fromkeys(with_ancestors(override.concepts, taxonomy), 1.0)
    corrected = [f for f in _CORRECTABLE if getattr(override, f) is not None]
    remarks = {"corrected": corrected, "note": override.note, "permission": override.permission}
    details = {**service.details, **{key: value for key, value in remarks.items() if value}}
    return replace(service, details=details, **changes)


def _agent(found: Agent | None, override: Override) -> Agent | None:
    agent = found or Agent("")
    name = agent.name if override.agent is None else override.agent
    contact = agent.contact if override.contact is None else override.contact
    if not (known_as := name or contact):
        return None
    return replace(agent, id=agent_id(known_as), name=name or None, contact=contact or None)
