"""Holds the listings against the services found: which are right, have moved, or are dead."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from graphstore.registry import Agent, Collection, Registry
from semcrawl.base.urls import host_of
from semcrawl.registry.assembly import agent_id
from semcrawl.registry.candidates import CandidateSet
from semcrawl.registry.catalogue import filled
from semcrawl.registry.identifiers import content_types, country_code, ror_in
from semcrawl.registry.lists.listing import Listing
from semcrawl.registry.merging import FoundService
from semcrawl.registry.model import FAILED, UNKNOWN, VERIFIED, Check, Lead, url_key

CONFIRMED, MOVED, DEAD, UNCONFIRMED = OUTCOMES = ("confirmed", "moved", "dead", "unconfirmed")
_NO_SOFTWARE = ("other", "unknown", "unspecified")


class Outcome(NamedTuple):
    """What became of one listed URL: an endpoint or, if the list gives none, a home page."""

    listing: Listing
    url: str
    outcome: str
    evidence: str
    now_at: str | None = None
    services: Sequence[str] = ()
    """The ids of the services that it stands for."""
    superseded: Sequence[str] = ()
    """The id for its old URL, unless that has a history of working, and so stays listed."""


class ListingMatcher:
    """Finds the services that listings stand for."""

    def __init__(
        self,
        candidates: CandidateSet,
        checks: Mapping[str, Check],
        services: Iterable[FoundService],
    ) -> None:
        self._candidates = candidates
        self._checks = checks
        self._by_candidate: dict[str, FoundService] = {}
        self._working: dict[str, list[FoundService]] = defaultdict(list)
        """The verified services, by the home of their site."""
        for service in services:
            self._by_candidate |= {candidate.key: service for candidate in service.candidates}
            if service.check.status == VERIFIED:
                self._working[service.site.home].append(service)

    def outcomes(self, listing: Listing) -> list[Outcome]:
        """A URL of unknown protocol counts only if it answered in one: it may be a manual."""
        known = (
            lead for lead in listing.leads() if lead.protocol != UNKNOWN or self._service(lead)
        )
        found = [self._of_endpoint(listing, lead) for lead in known]
        if found or listing.homepage:
            return found or [self._of_home(listing)]
        return [self._of_endpoint(listing, lead) for lead in listing.leads()]

    def _of_endpoint(self, listing: Listing, lead: Lead) -> Outcome:
        check, service = self._checks.get(lead.key), self._service(lead)
        ids = [service.id] if service else []
        if check is None:
            return Outcome(listing, lead.url, UNCONFIRMED, "not checked yet", None, ids)
        if check.status == VERIFIED and check.info:
            if url_key(check.info.endpoint) == url_key(lead.url):
                return Outcome(listing, lead.url, CONFIRMED, check.evidence, None, ids)
            return Outcome(listing, lead.url, MOVED, "it redirects", check.info.endpoint, ids)
        if check.status != FAILED:
            return Outcome(listing, lead.url, UNCONFIRMED, check.evidence, None, ids)
        for other in self._at_home(listing):
            if other.check.protocol == lead.protocol:
                evidence = f"{check.evidence}; found again from the home page"
                moved = Outcome(listing, lead.url, MOVED, evidence, other.info.endpoint, [other.id])
                return moved._replace(superseded=() if check.info else ids)
        return Outcome(listing, lead.url, DEAD, check.evidence, None, ids)

    def _of_home(self, listing: Listing) -> Outcome:
        url, visit = listing.homepage, listing.visit
        if visit is None:
            return Outcome(listing, url, UNCONFIRMED, "not checked yet")
        if visit.status:
            outcome = DEAD if visit.status == FAILED else UNCONFIRMED
            return Outcome(listing, url, outcome, visit.evidence)
        services = self._at_home(listing)
        ids = [service.id for service in services]
        protocols = ", ".join(sorted({service.check.protocol for service in services}))
        evidence = f"a home page that leads to {protocols or 'no working service'}"
        if host_of(visit.url).removeprefix("www.") != host_of(url).removeprefix("www."):
            return Outcome(listing, url, MOVED, evidence, visit.url, ids)
        return Outcome(listing, url, CONFIRMED if ids else UNCONFIRMED, evidence, None, ids)

    def _service(self, lead: Lead) -> FoundService | None:
        return self._by_candidate.get(lead.key)

    def _at_home(self, listing: Listing) -> list[FoundService]:
        site = listing.site_in(self._candidates) if listing.is_home_reached else None
        return self._working[site.home] if site else []


def with_listings(registry: Registry, outcomes: Sequence[Outcome]) -> Registry:
    """Add the lists' ids, and their word on whatever the services have not said themselves."""
    services = {service.id: service for service in registry.services}
    collections = {collection.id: collection for collection in registry.collections}
    agents = {agent.id: agent for agent in registry.agents}
    for listing, id in ((each.listing, id) for each in outcomes for id in each.services):
        service = services[id]
        listed_as = dict.fromkeys(filter(None, (*service.listed_as, listing.id)))
        services[id] = replace(service, listed_as=list(listed_as))
        collection = filled(collections[service.serves[0]], _as_collection(listing))
        agent = filled(
            next(map(agents.get, collection.run_by), None) or Agent(""), _as_agent(listing)
        )
        if known_as := agent.name or agent.contact:
            agent = replace(agent, id=agent_id(known_as))
            agents[agent.id] = filled(agents.get(agent.id, agent), agent)
            collection = replace(collection, run_by=[agent.id])
        collections[collection.id] = collection
    superseded = {id for each in outcomes for id in each.superseded}
    current = [service for service in services.values() if service.id not in superseded]
    served = {id for service in current for id in service.serves}
    return Registry(
        current, [c for c in collections.values() if c.id in served], [*agents.values()]
    )


def _as_collection(listing: Listing) -> Collection:
    return Collection(
        "",
        description=listing.description or None,
        software=None if listing.software.lower() in ("", *_NO_SOFTWARE) else listing.software,
        content_types=content_types([kind] for kind in listing.content_types),
        policies=listing.policies,
    )


def _as_agent(listing: Listing) -> Agent:
    return Agent(
        "",
        listing.agent or None,
        country=country_code(listing.country) or None,
        homepage=listing.agent_url or None,
        ror=ror_in(listing.ror) or None,
    )
