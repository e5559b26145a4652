"""Starts a crawl, and resumes one."""

import logging
import uuid
from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack, closing
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from graphstore.connect import check_store, create_store
from graphstore.model import CrawlInfo, Page
from graphstore.protocol import Store
from semcrawl.base.errors import CrawlError, InputError
from semcrawl.base.reasons import Code, is_passing
from semcrawl.engine.arrivals import Arrivals
from semcrawl.engine.labeller import first_labels
from semcrawl.engine.loop import OnProgress
from semcrawl.engine.model_choice import choose_model
from semcrawl.engine.outages.rests import with_rests
from semcrawl.engine.outages.stand_ins import ANSWERED, suspects
from semcrawl.engine.page_keys import WAITING
from semcrawl.engine.plugins import plugins_for, strategy_for
from semcrawl.engine.prefetch import SEEDS_FOR_CONTEXT, fetch_and_build_topic
from semcrawl.engine.run import Run, open_network, reopen
from semcrawl.engine.seeding import add_holdings, add_unknown, promote, with_linked_pages
from semcrawl.engine.steering.query import SteeringQuery, try_steering
from semcrawl.engine.workers.pool import started_early
from semcrawl.fetch.local.documents import TYPES
from semcrawl.fetch.local.holdings import Holdings
from semcrawl.fetch.response import now
from semcrawl.folder.access import leased
from semcrawl.folder.manifest import (
    TOPIC,
    CrawlFolder,
    check_vacant,
    checked_name,
    locked,
    reserved,
)
from semcrawl.folder.outputs import guarded
from semcrawl.folder.state import COUNTERS, STOP, Stop
from semcrawl.settings import Settings
from semcrawl.settings.seeds import check_seeds
from semcrawl.strategies.needs import prepare
from semcrawl.topic.storage import save_topic

log = logging.getLogger(__name__)

_SKIPPED_BY = {
    "max_depth": Code.TOO_DEEP,
    "scope": Code.OUT_OF_SCOPE,
    "search_url": Code.OUT_OF_SCOPE,
    "include_url": Code.EXCLUDED,
    "exclude_url": Code.EXCLUDED,
    "max_host_pages": Code.HOST_LIMIT,
    "max_variants": Code.TRAP,
    "allow_private": Code.PRIVATE,
    "ca_bundle": Code.BAD_CERTIFICATE,
    "replay": Code.NOT_ARCHIVED,
}
"""When one of these settings changes, the URLs that it kept out get another chance."""


async def start(
    settings: Settings, out: Path, on_progress: OnProgress, arrivals: Arrivals | None = None
) -> None:
    """Begin a crawl in a new folder. If the input is bad, nothing is left behind."""
    name = checked_name(out.resolve().name if settings.name is None else settings.name)
    needs_seeds = settings.seeds or not (
        settings.ingest or settings.search_url or settings.ontology
    )
    seeds = check_seeds(settings.seeds, render=settings.render) if needs_seeds else ()
    settings = settings.replace(seeds=seeds, name=name).anchored(Path.cwd())
    guarded(out)
    check_vacant(out)
    async with AsyncExitStack() as stack:
        processes = stack.enter_context(started_early(settings))
        check_store(settings.store, name)
        try_steering(settings)
        fetcher, holdings = await stack.enter_async_context(open_network(settings, out))
        sampled = settings if seeds or not holdings else settings.replace(seeds=_sample(holdings))
        with reserved(out):
            topic = await fetch_and_build_topic(sampled, fetcher)
            settings = with_linked_pages(settings, topic)
            labels = first_labels(settings, topic)
            sampled, model = await choose_model(sampled, topic, fetcher)
            settings = settings.replace(model=sampled.model)
            strategy = strategy_for(settings, topic)
            prepare(strategy, settings)
            save_topic(topic, out / TOPIC)
            info = CrawlInfo(
                name=name,
                id=uuid.uuid4().hex,
                started_at=now(),
                settings=settings.model_dump(mode="json"),
                ontology_hashes=list(topic.hashes.values()),
                model=model,
            )
            folder = CrawlFolder(out, info).saved()
            store = create_store(out, info, settings.store)
        with closing(store), locked(out), leased(folder, store):
            run = Run(folder, settings, store, strategy, fetcher)
            run = replace(run, arrivals=arrivals, holdings=holdings, processes=processes)
            run.seed(labels)
            await crawl(run, on_progress)


async def resume(
    folder: CrawlFolder,
    changes: Mapping[str, Any],
    on_progress: OnProgress,
    retry_failed: bool,
    arrivals: Arrivals | None = None,
) -> None:
    """Go on with a crawl, with some of its settings changed from here on. `seeds` are added."""
    before, changes = folder.settings(), dict(changes)
    given = before.replace(seeds=changes.pop("seeds", ())).seeds
    seeds = check_seeds(given, render=before.render) if given else ()
    async with reopen(folder, changes, seeds) as run:
        run = replace(run, arrivals=arrivals)
        if run.settings.max_time and "max_time" not in changes:
            log.info("This run too stops after %g s. --max-time changes that.", before.max_time)
        if run.settings.steer_by:
            query = SteeringQuery.read(run.settings.steer_by)
            if "steer_by" in changes:
                query.scores(run.store)
        run = run.with_settings_saved()
        changed = (s for s in _SKIPPED_BY if getattr(before, s) != getattr(run.settings, s))
        codes = set[str](map(_SKIPPED_BY.__getitem__, changed))
        if run.settings.seeds != before.seeds:
            codes |= {Code.OUT_OF_SCOPE, Code.PRIVATE}
        failed = _add_seeds(run, seeds)
        await crawl(run, on_progress, [*failed, *_to_try_again(run, codes, retry_failed)])


def _sample(holdings: Holdings) -> list[str]:
    """The first few documents. Like seeds, they show the language and the senses of words."""
    if not holdings.versions:
        raise InputError("There is nothing to ingest: no file was found, and no archived page.")
    likely = (url for url in holdings.versions if Path(url).suffix.lower() in (*TYPES, ""))
    return list(islice(likely, SEEDS_FOR_CONTEXT))


def _add_seeds(run: Run, seeds: Sequence[str]) -> list[Page]:
    """Also those that an earlier run saved and was killed before it queued. Give the failed."""
    failed = promote(run.store, seeds)
    add_unknown(run.store, run.settings.seeds)
    limit = run.settings.max_pages
    if seeds and limit and COUNTERS.read(run.store).requests >= limit:
        log.warning("The crawl is at its page limit. New seeds wait for a higher --max-pages.")
    return failed


async def crawl(run: Run, on_progress: OnProgress, again: Sequence[Page] = ()) -> None:
    """Crawl on, with these stored pages `again`, and raise if there is nothing to show for it."""
    store = run.store
    STOP.commit(store, Stop.INTERRUPTED)
    again = [*again, *add_holdings(store, run.holdings)]
    coordinator = run.coordinator()
    coordinator.feeds.schedule_pending()
    coordinator.requeue(list({page.entry.url: page for page in again}.values()))
    STOP.commit(store, await run.loop(coordinator, on_progress))
    async with with_rests(run.fetcher, store) as fetcher:
        found = [
            await plugin.after_crawl(run.folder, store, run.strategy.topic, fetcher)
            for plugin in plugins_for(run.settings)
        ]
    if not (any(found) or store.counts().states.get("fetched")):
        raise CrawlError(_why_nothing(store))


def _to_try_again(run: Run, codes: set[str], retry_failed: bool) -> list[Page]:
    """The pages that wait, those with these reasons, and on request all that gave no page.

    Those tried longest ago come first. Otherwise a few that always fail could have their host
    given up in every run, before the turn of the rest.
    """
    store, doubted = run.store, set[str]()
    reasons = store.counts().reasons
    if retry_failed:
        codes |= {Code.ROBOTS, *(code for state, code in reasons if state == "failed")}
        doubted = suspects(store.pages(ANSWERED))
    only_waiting = not (codes or doubted)
    if not run.settings.is_offline:
        codes |= {code for _, code in reasons if is_passing(code)}
    states = {state for state, code in reasons if code in codes} - {"queued"}
    states.update(ANSWERED if doubted else ())
    if not states:
        return []
    pages = (
        (page for page in store.find([WAITING]) if page.entry.state in states)
        if only_waiting
        else store.pages(states, text=False)
    )
    chosen = (page for page in pages if page.entry.code in codes or page.entry.url in doubted)
    return sorted(chosen, key=lambda page: page.content.fetched_at or "")


def _why_nothing(store: Store) -> str:
    causes = []
    for entry in (page.entry for page in islice(store.pages(("failed", "skipped"), text=False), 5)):
        seed = f"{entry.parent} redirects to " if entry.parent and entry.depth == 0 else ""
        causes.append(f"\n  {seed}{entry.url}: {entry.reason}")
    return "The crawl fetched no page" + (":" + "".join(causes) if causes else " in its time.")
