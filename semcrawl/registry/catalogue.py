"""The registries of one crawl or several, merged and filtered, as rows."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, TypeVar

from graphstore.registry import Agent, Collection, Registry, Service
from ontologies.model import Taxonomy
from semcrawl.base.errors import InputError
from semcrawl.base.rows import Rows
from semcrawl.registry.model import BLOCKED, CANDIDATE, REJECTED, STATUSES, max_weights
from semcrawl.registry.protocols import PROTOCOLS, schema_org

Node = TypeVar("Node", Agent, Collection)

COLUMNS = (
    *("protocol", "endpoint", "status", "decision", "name", "concepts", "collection", "agent"),
    *("contact", "note", "permission", "evidence", "checked_at", "first_seen", "version"),
    *("description", "software", "homepage", "country", "ror", "issns", "content_types"),
    *("checks", "uptime", "failing_since", "records", "records_change", "harvested"),
    *("listed_as", "found_on", "concept_iris", "id"),
)
_PROTOCOL_NAMES = (*PROTOCOLS, schema_org.NAME)
_PROTOCOL_ALIASES = {"oai": "oai-pmh", "rss": "feed", "atom": "feed", "swagger": "openapi"}


@dataclass(frozen=True)
class Catalogue:
    """A registry, with the taxonomies that its subjects come from."""

    registry: Registry
    taxonomies: Sequence[Taxonomy]

    @classmethod
    def merged(cls, parts: Sequence[Self]) -> Self:
        """Merge registries. A service in several gets its latest status and all its subjects."""
        versions: dict[str, list[Service]] = defaultdict(list)
        collections: dict[str, Collection] = {}
        agents: dict[str, Agent] = {}
        for registry in (part.registry for part in parts):
            for service in registry.services:
                versions[service.id].append(service)
            for collection in registry.collections:
                other = collections.get(collection.id, collection)
                about = max_weights([other.about, collection.about])
                collections[collection.id] = replace(filled(other, collection), about=about)
            agents |= {a.id: filled(agents.get(a.id, a), a) for a in registry.agents}
        services = list(map(_merged_service, versions.values()))
        registry = Registry(services, list(collections.values()), list(agents.values()))
        return cls(registry, [taxonomy for part in parts for taxonomy in part.taxonomies])

    def filtered(
        self, concepts: Sequence[str], protocols: Sequence[str], statuses: Sequence[str]
    ) -> Self:
        """The services that match every filter. Rejected ones are left out unless asked for."""
        iris = self.branches(concepts)
        names = set(map(protocol_named, _split_commas(protocols)))
        wanted = {
            _choice(s, (*STATUSES, REJECTED), "status") for s in _split_commas(statuses)
        } or STATUSES
        services = [
            service
            for service in self.registry.services
            if (REJECTED if service.decision == REJECTED else service.status) in wanted
            and (not names or service.protocol in names)
            and (not concepts or not iris.isdisjoint(service.about))
        ]
        served = {id for service in services for id in service.serves}
        collections = [each for each in self.registry.collections if each.id in served]
        in_use = {id for collection in collections for id in collection.run_by}
        agents = [agent for agent in self.registry.agents if agent.id in in_use]
        return replace(self, registry=Registry(services, collections, agents))

    def branches(self, concepts: Sequence[str]) -> set[str]:
        """The IRIs of the concepts with these labels or IRIs, and of all those under them."""
        return {
            taxonomy.concepts[below].iri
            for name in concepts
            for iri in find_concepts(name, self.taxonomies)
            for taxonomy in self.taxonomies
            if iri in taxonomy.by_iri
            for below in taxonomy.descendants(taxonomy.index(iri))
        }

    def rows(self) -> Rows:
        """A row for each service, sorted by collection. Its concepts come narrowest first."""
        rows = list(map(self._row, self.registry.services))
        rows.sort(key=lambda r: ((r["collection"] or "").casefold(), r["protocol"], r["endpoint"]))
        return Rows((*COLUMNS, "subjects", "policies", "details"), rows)

    def label(self, iri: str) -> str:
        labels = (t.concepts[t.index(iri)].label for t in self.taxonomies if iri in t.by_iri)
        return next(labels, iri)

    def names(self, iri: str) -> list[str]:
        """All the labels of a concept, synonyms and translations included."""
        known = (t.concepts[t.index(iri)] for t in self.taxonomies if iri in t.by_iri)
        return list(dict.fromkeys(label.text for concept in known for label in concept.labels))

    def narrowest(self, iris: Iterable[str]) -> list[str]:
        """The concepts that are no ancestor of another one given."""
        above = {iri: self.ancestors(iri) for iri in iris}
        return sorted(above.keys() - set().union(*above.values()), key=self.label)

    def ancestors(self, iri: str) -> set[str]:
        known = (taxonomy for taxonomy in self.taxonomies if iri in taxonomy.by_iri)
        return {t.concepts[up].iri for t in known for up in t.ancestors(t.index(iri))} - {iri}

    @cached_property
    def collections(self) -> dict[str, Collection]:
        return {collection.id: collection for collection in self.registry.collections}

    @cached_property
    def agents(self) -> dict[str, Agent]:
        return {agent.id: agent for agent in self.registry.agents}

    @property
    def last_checked(self) -> str | None:
        return max(filter(None, (each.checked_at for each in self.registry.services)), default=None)

    def _row(self, service: Service) -> dict[str, Any]:
        collection = self.collections[service.serves[0]]
        agent = self.agents[collection.run_by[0]] if collection.run_by else Agent("")
        iris = sorted(
            service.about, key=lambda iri: (-len(self.ancestors(iri)), self.label(iri), iri)
        )
        return {
            "protocol": service.protocol,
            "endpoint": service.endpoint,
            "status": service.status,
            "decision": service.decision,
            "name": service.name,
            "concepts": list(map(self.label, iris)),
            "collection": collection.name,
            "agent": agent.name,
            "contact": agent.contact,
            "note": service.details.get("note"),
            "permission": service.details.get("permission"),
            "evidence": service.evidence,
            "checked_at": service.checked_at,
            "first_seen": service.first_seen,
            "version": service.version,
            "description": service.description,
            "software": collection.software,
            "homepage": collection.homepage,
            "country": agent.country,
            "ror": agent.ror,
            "issns": list(collection.issns),
            "content_types": list(collection.content_types),
            "policies": dict(collection.policies),
            "checks": service.checks,
            "uptime": service.uptime,
            "failing_since": service.failing_since,
            "records": service.records,
            "records_change": service.records_change,
            "harvested": service.harvested,
            "listed_as": list(service.listed_as),
            "found_on": list(service.found_on),
            "concept_iris": iris,
            "id": service.id,
            "subjects": list(map(self.label, self.narrowest(iris))),
            "details": dict(service.details),
        }


def find_concepts(name: str, taxonomies: Sequence[Taxonomy]) -> list[str]:
    """The IRIs of the concepts that a label or an IRI may mean."""
    found = [t.concepts[concept].iri for t in taxonomies for concept in t.find(name)]
    if not found:
        near = " or ".join(repr(label) for t in taxonomies for label in t.suggest(name, 2))
        hint = f"Did you mean {near}?" if near else "`semcrawl concepts` lists a topic's concepts."
        raise InputError(f"The crawl's topic has no concept {name!r}. {hint}")
    return list(dict.fromkeys(found))


def country_name(code: str) -> str:
    """The English name for an ISO 3166 code. Anything else is given back as it is."""
    from babel import Locale

    return str(Locale("en").territories.get(code, code))


def protocol_named(name: str) -> str:
    return _choice(_PROTOCOL_ALIASES.get(name.strip().lower(), name), _PROTOCOL_NAMES, "protocol")


def _choice(typed: str, choices: Sequence[str], what: str) -> str:
    for choice in choices:
        if choice.replace("-", "") == re.sub(r"[\W_]", "", typed.lower()):
            return choice
    raise InputError(f"There is no {what} {typed!r}. Choose from {', '.join(choices)}.")


def _split_commas(values: Iterable[str]) -> list[str]:
    return [part for value in values for part in value.split(",")]


def _merged_service(versions: Sequence[Service]) -> Service:
    """Merge crawls' versions. A probed status beats an unprobed one, and overrides beat both."""
    latest = max(versions, key=lambda s: (s.status not in (BLOCKED, CANDIDATE), s.checked_at or ""))

    def corrected(field: str) -> list[Service]:
        return [each for each in versions if field in each.details.get("corrected", ())]

    decisions = {each.decision for each in versions} - {None}
    notes = [each.details["note"] for each in versions if "note" in each.details]
    return replace(
        latest,
        name=(corrected("name") or [latest])[0].name,
        about=max_weights(each.about for each in corrected("concepts") or versions),
        decision=REJECTED if REJECTED in decisions else next(iter(decisions), None),
        details={**latest.details, "note": notes[0]} if notes else latest.details,
        first_seen=min(filter(None, (each.first_seen for each in versions)), default=None),
        harvested=max(each.harvested for each in versions),
        listed_as=list(dict.fromkeys(id for each in versions for id in each.listed_as)),
        found_on=list(dict.fromkeys(url for each in versions for url in each.found_on)),
    )


def filled(node: Node, other: Node) -> Node:
    """The node, with its empty fields filled from another version of it."""
    return replace(node, **{k: v for k, v in vars(other).items() if not getattr(node, k)})
