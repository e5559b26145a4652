"""Builds a crawl's registry from what its store holds: leads, lists, checks and overrides."""

import asyncio
import logging
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from graphstore.model import Page
from graphstore.protocol import Store
from graphstore.registry import Registry
from semcrawl.fetch.model import Fetcher
from semcrawl.registry.assembly import assemble
from semcrawl.registry.candidates import CandidateSet
from semcrawl.registry.curation import OVERRIDES, curated
from semcrawl.registry.history import put_with_history
from semcrawl.registry.lists.homes import visit_homes
from semcrawl.registry.lists.listing import LISTINGS, Listing, add_listings
from semcrawl.registry.lists.outcomes import ListingMatcher, Outcome, with_listings
from semcrawl.registry.merging import merge_candidates
from semcrawl.registry.model import REJECTED, STATUSES, Lead
from semcrawl.registry.verification import Verifier, restore_referrals, stored_checks
from semcrawl.settings import Settings
from semcrawl.settings.scope import Scope
from semcrawl.topic.model import Topic

log = logging.getLogger(__name__)


async def find_services(
    store: Store,
    topic: Topic,
    settings: Settings,
    fetcher: Fetcher,
    *,
    again: bool = False,
    imported: Sequence[Listing] = (),
) -> None:
    """Verify what is not settled, what is newly `imported`, or everything `again`.

    If cancelled, keep what is known.
    """
    if any(service.checked_at and not service.checks for service in store.registry().services):
        rebuild(store, topic)  # An earlier release kept only the latest check. Keep that first.
    if imported:
        add_listings(store, imported)
    covers = scope_of(store, settings).covers
    verifier = Verifier(store, topic, fetcher, covers, again=again)
    verifier.check_again(lead.key for listing in imported for lead in listing.leads())
    try:
        await verifier.verify(_candidates(store))
        due = LISTINGS.read(store) if again else {listing.key for listing in imported}
        if await visit_homes(store, fetcher, covers, again=due):
            await verifier.verify(_candidates(store))
    except asyncio.CancelledError:
        log.info("Stopped verifying services. What is verified is kept, and `resume` goes on.")
        raise
    finally:
        rebuild(store, topic)


def scope_of(store: Store, settings: Settings) -> Scope:
    """The crawl's scope, which the sites of imported lists have joined."""
    listed = (url for each in LISTINGS.read(store).values() for url in each.urls)
    return Scope(settings.replace(seeds=[*settings.seeds, *listed]))


def rebuild(store: Store, topic: Topic) -> None:
    """Describe and classify the services afresh, with no request."""
    found = Findings(store)
    registry = curated(found.registry(topic), OVERRIDES.read(store), topic.taxonomy)
    put_with_history(store, registry, {service.id: service.check for service in found.services})


class Findings:
    """What the stored leads and checks amount to."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._listings = list(LISTINGS.read(store).values())
        self._candidates, self._checks = _candidates(store), stored_checks(store)
        restore_referrals(self._candidates, self._checks)
        self.services = merge_candidates(self._candidates, self._checks, store.info().started_at)

    def registry(self, topic: Topic) -> Registry:
        """The registry without the curator's corrections."""
        homes = {page.entry.url: page for page in _listed_homes(self._listings)}

        def page_at(url: str) -> Page | None:
            page = self._store.page(url)
            return page if page and page.entry.state == "fetched" else homes.get(url)

        registry = assemble(self.services, self._candidates, topic, page_at)
        return with_listings(registry, self.outcomes())

    def outcomes(self) -> list[Outcome]:
        """What became of each URL in the imported lists."""
        matcher = ListingMatcher(self._candidates, self._checks, self.services)
        return [outcome for listing in self._listings for outcome in matcher.outcomes(listing)]


def announce(registry: Registry, folder: Path) -> None:
    counts = Counter(s.status for s in registry.services if s.decision != REJECTED)
    if not counts:
        log.info("Found no services. More pages, or a wider --scope, may lead to some.")
        return
    log.info(
        "Found %s (%s). To list them: semcrawl registry %s",
        "1 service" if counts.total() == 1 else f"{counts.total():,} services",
        ", ".join(f"{counts[status]:,} {status}" for status in STATUSES if counts[status]),
        shlex.quote(str(folder)),
    )


def _candidates(store: Store) -> CandidateSet:
    pages = store.pages(("fetched", "duplicate", "redirect", "failed", "skipped"), text=False)
    requested = (page for page in pages if page.content.seq or page.entry.depth == 0)
    listings = LISTINGS.read(store).values()
    candidates = CandidateSet(chain(requested, _listed_homes(listings)))
    for listing in listings:
        for lead in listing.leads():
            candidates.add(lead, listing.site_in(candidates), [])
    for override in OVERRIDES.read(store).values():
        if override.added:
            candidates.add(Lead(override.protocol, override.endpoint, "declared"), None, [])
    return candidates


def _listed_homes(listings: Iterable[Listing]) -> Iterator[Page]:
    return filter(None, map(Listing.home_page, listings))
