"""Runs the real engine over one archive again and again, and analyses each page only once."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from graphstore.connect import create_store
from graphstore.model import CrawlInfo
from graphstore.protocol import Store
from semcrawl.embeddings import find_model
from semcrawl.engine.briefing import brief
from semcrawl.engine.concepts import concept_nodes
from semcrawl.engine.frontier import Frontier
from semcrawl.engine.jobs import Job, Visit, Visitor
from semcrawl.engine.ledger import Ledger, Tally
from semcrawl.engine.loop import Engine
from semcrawl.engine.pool import AnalysisPool
from semcrawl.engine.recorder import Recorder
from semcrawl.engine.runs import fetching
from semcrawl.engine.visitor import LocalVisitor
from semcrawl.errors import CrawlError, InputError
from semcrawl.evaluate.metrics import Request
from semcrawl.folder import TOPIC
from semcrawl.seeds import check_seeds
from semcrawl.settings import Settings
from semcrawl.strategies.base import Strategy
from semcrawl.topic.model import Topic
from semcrawl.topic.storage import save_topic

_REMEMBERED_CHARACTERS = 500_000_000


class RememberingVisitor:
    """Visits each URL once. That is sound only in a replay, where a URL always gives the same."""

    def __init__(self, visitor: Visitor) -> None:
        self._visitor = visitor
        self._visits: dict[tuple[str, str], Visit] = {}
        self._room = _REMEMBERED_CHARACTERS

    async def visit(self, job: Job) -> Visit:
        key = job.entry.url, job.kind
        if known := self._visits.get(key):
            return replace(known, job=job)
        visit = await self._visitor.visit(job)
        if self._room > 0:
            self._visits[key] = visit
            self._room -= len(visit.analysis.document.text) if visit.analysis else 0
        return visit

    async def close(self) -> None:
        await self._visitor.close()


class Trials:
    """Crawls that differ only in their strategy. None of them is kept."""

    def __init__(self, settings: Settings, topic: Topic, visitor: Visitor) -> None:
        self.settings = settings
        self.topic = topic
        self._visitor = visitor
        self._concepts = list(concept_nodes(topic))

    async def run(self, strategy: Strategy) -> list[Request]:
        """What the strategy has fetched, in order."""
        settings, info = self.settings, CrawlInfo("trial", "trial", "", {})
        with (
            TemporaryDirectory(prefix="semcrawl-") as folder,
            closing(create_store(Path(folder), info, None)) as store,
        ):
            self._sow(store)
            frontier = Frontier(store, settings)
            recorder = Recorder(settings, store, frontier, strategy)
            await Engine(settings, frontier, recorder, self._visitor).run()
            if not store.counts().states.get("fetched"):
                seed = store.entries(settings.seeds[:1])[settings.seeds[0]]
                cause = seed.reason or "it leads to no page"
                raise CrawlError(f"No seed gave a page in {settings.replay}. {seed.url}: {cause}.")
            return list(requests_in(store))

    def _sow(self, store: Store) -> None:
        store.put_concepts(self._concepts)
        ledger = Ledger(store, tally := Tally(), ())
        for seed in self.settings.seeds:
            ledger.put(replace(ledger.new(seed, 0, None), priority=1.0, pinned=True))
        ledger.batch.memos["tally"] = asdict(tally)
        store.commit(ledger.batch)


@asynccontextmanager
async def open_trials(settings: Settings) -> AsyncIterator[Trials]:
    if not settings.replay:
        raise InputError(
            "Strategies are compared on an archive: give --replay FILE.warc.gz. "
            "`semcrawl crawl --warc` makes one."
        )
    settings = settings.replace(seeds=check_seeds(settings.seeds), warc=False)
    with TemporaryDirectory(prefix="semcrawl-") as scratch:
        async with fetching(settings, Path(scratch)) as fetcher:
            topic = await brief(settings, fetcher)
            save_topic(topic, topic_path := Path(scratch) / TOPIC)
            model = find_model(settings.model) if settings.embeddings else None
            pool = AnalysisPool(topic, topic_path, settings, model)
            visitor = RememberingVisitor(LocalVisitor(fetcher, pool))
            try:
                yield Trials(settings, topic, visitor)
            finally:
                await visitor.close()


def requests_in(store: Store) -> Iterator[Request]:
    """A crawl's requests in order. A redirect and the page that it leads to are one request."""
    states = ("fetched", "duplicate", "redirect", "failed", "skipped")
    requests: dict[str, Request] = {}
    for page in store.pages(states, text=False):  # type: ignore[arg-type]
        if page.content.seq is None:
            break
        urls = (*page.entry.via, page.entry.url)
        requests[urls[0]] = Request(urls, page.content.relevance or 0, bool(page.content.relevant))
    yield from requests.values()
