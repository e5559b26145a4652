"""A run: one process's turn at a crawl, from opening its parts to closing them."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import aclosing, asynccontextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Self

from graphstore.protocol import Store
from semcrawl.analysis.analyser import Analyser
from semcrawl.base.errors import InputError
from semcrawl.engine.arrivals import Arrivals
from semcrawl.engine.batch import WriteBatch
from semcrawl.engine.coordinator import Coordinator
from semcrawl.engine.jobs import Visitor
from semcrawl.engine.labeller import first_labels
from semcrawl.engine.loop import CrawlLoop, OnProgress
from semcrawl.engine.plugins import strategy_for
from semcrawl.engine.prefetch import PrefetchingFetcher
from semcrawl.engine.seeding import as_seed, with_seeds
from semcrawl.engine.workers.cluster import ClusterVisitor, connected
from semcrawl.engine.workers.local import LocalVisitor
from semcrawl.engine.workers.pool import AnalysisPool
from semcrawl.engine.workers.processes import WorkerProcesses
from semcrawl.engine.writer import writing
from semcrawl.fetch.local.holdings import Holdings, HoldingsFirst
from semcrawl.fetch.model import Fetcher
from semcrawl.fetch.open import crawl_fetcher
from semcrawl.folder.labels import LABELS, Labels
from semcrawl.folder.manifest import TOPIC, WARC, CrawlFolder, is_crawl_folder
from semcrawl.folder.state import COUNTERS, STRATEGY, Counters, Stop
from semcrawl.settings import Settings
from semcrawl.settings.topic import TopicSettings
from semcrawl.strategies.base import Strategy
from semcrawl.strategies.needs import prepare
from semcrawl.text.embeddings import find_model
from semcrawl.topic.model import Topic
from semcrawl.topic.nodes import concept_nodes

FIXED = frozenset(
    (
        *("seeds", "name", "store", "strategy", "train_from", "threshold", "embeddings", "model"),
        *("labels", "ontology_seeds", "linked_pages"),
        *TopicSettings.model_fields,
    )
)
"""The settings that can't change once a crawl has begun."""


@dataclass(frozen=True)
class Run:
    """The open parts of a crawl that this process has to itself."""

    folder: CrawlFolder
    settings: Settings
    store: Store
    strategy: Strategy
    fetcher: Fetcher
    visitor: Visitor | None = None
    """One to use in place of a new one."""
    arrivals: Arrivals | None = None
    """Where each page goes once it is committed."""
    holdings: Holdings | None = None
    """What the crawl ingests, if anything."""
    new_analyser: Callable[[], Analyser] | None = None
    """Gives the one that judges stored pages again, in place of a new one."""
    processes: WorkerProcesses | None = None
    """Those that have been started for its analysis already."""
    keeps_concepts: bool = True
    """If not, the store gets no concepts, mentions or lattice: only the crawl's order matters."""

    def seed(self, labels: Labels | None = None) -> None:
        """Write the concepts and the seeds. Until the seeds commit, this can be done again."""
        if self.keeps_concepts:
            self.store.put_concepts(concept_nodes(self.strategy.topic))
        batch = WriteBatch(Counters(), {})
        for url in dict.fromkeys([*self.settings.seeds, *self.settings.linked_pages]):
            batch.put(as_seed(batch.new_entry(url, 0, None)))
        if labels:
            LABELS.write(batch.changes, labels)
        COUNTERS.write(batch.changes, batch.counters)
        STRATEGY.write(batch.changes, self.strategy.save())
        self.store.commit(batch.changes)
        self.folder.mark_begun()

    def with_settings_saved(self) -> Self:
        """Keep this run's settings for the runs to come."""
        if self.settings == self.folder.settings():
            return self
        folder = self.folder.saved(settings=self.settings.model_dump(mode="json"))
        self.store.put_info(folder.info)
        return replace(self, folder=folder)

    def coordinator(self, *, explores: bool = True) -> Coordinator:
        new_analyser = partial(_analyser, self.folder, self.settings, self.strategy.topic)
        return Coordinator(
            self.settings,
            self.store,
            self.strategy,
            self.new_analyser or new_analyser,
            explores=explores,
            keeps_lattice=self.keeps_concepts,
        )

    async def loop(self, coordinator: Coordinator, on_progress: OnProgress) -> Stop:
        """Visit the coordinator's jobs until it has no more, and say why it ended."""
        async with aclosing(self.visitor or self._new_visitor()) as visitor:
            loop = CrawlLoop(self.settings, coordinator, visitor, on_progress, self.arrivals)
            return await loop.run()

    def _new_visitor(self) -> Visitor:
        prepare(self.strategy, self.settings)
        name, topic_file = self.folder.info.model, self.folder.path / TOPIC
        model = find_model(name) if name else None
        if name and not model:
            self.store.put_info(self.folder.saved(model=None).info)
        if self.settings.ray:
            return ClusterVisitor(self.settings, topic_file, name if model else None)
        strategy = self.strategy
        pool = AnalysisPool(
            strategy.topic, topic_file, self.settings, model, strategy.reads_text, self.processes
        )
        return LocalVisitor(self.fetcher, pool, strategy.inspectors)


@asynccontextmanager
async def reopen(
    folder: CrawlFolder, changes: Mapping[str, Any], seeds: Sequence[str] = ()
) -> AsyncIterator[Run]:
    """A new run of a stored crawl, with these settings changed, and these seeds among its own."""
    _check_changes(folder.settings(), changes)
    with writing(folder) as (folder, store):
        _check_topic(folder, store)
        added = with_seeds(folder.settings(), seeds) if seeds else {}
        settings = folder.settings().replace(**added | dict(changes)).anchored(Path.cwd())
        async with open_network(settings, folder.path) as (fetcher, holdings):
            if holdings and settings.stays_local:  # Not even for the pages of a missing archive.
                fetcher = PrefetchingFetcher(holdings)
            is_seeded = COUNTERS.read(store).found > 0
            strategy = strategy_for(settings, folder.topic(), train=not is_seeded)
            run = Run(folder, settings, store, strategy, fetcher, holdings=holdings)
            if is_seeded:
                strategy.restore(STRATEGY.read(store), store)
            else:
                run.seed(first_labels(settings, strategy.topic))
            yield run


def finish_labelling(folder: CrawlFolder, store: Store) -> None:
    """Make the edits that wait in the inbox, as a run would that has nothing to fetch."""
    _check_topic(folder, store)
    settings, topic = folder.settings(), folder.topic()
    strategy = strategy_for(settings, topic, train=False)
    strategy.restore(STRATEGY.read(store), store)
    new_analyser = partial(_analyser, folder, settings, topic)
    Coordinator(settings, store, strategy, new_analyser, explores=False).finish([])


@asynccontextmanager
async def open_network(
    settings: Settings, folder: Path
) -> AsyncIterator[tuple[PrefetchingFetcher, Holdings | None]]:
    """Open the crawl's fetcher and what it ingests, and join its cluster if it has one."""
    if settings.ingest and settings.ray:
        raise InputError("A crawl of ingested files can't run on Ray, whose workers lack them.")
    async with aclosing(crawl_fetcher(settings, folder / WARC)) as fetcher:
        if settings.ingest:
            async with aclosing(Holdings(settings, is_crawl_folder)) as holdings:
                yield PrefetchingFetcher(HoldingsFirst(holdings, fetcher)), holdings
        else:
            with connected(settings) if settings.ray else nullcontext():
                yield PrefetchingFetcher(fetcher), None


def _check_changes(before: Settings, changes: Mapping[str, Any]) -> None:
    """A strategy's class may be given again, since another process would not have it."""
    fixed = changes.keys() & FIXED
    if "strategy" in fixed and before.replace(strategy=changes["strategy"]) == before:
        fixed.remove("strategy")
    if fixed:
        hint = " `reannotate` applies another." if min(fixed) == "strategy" else ""
        raise InputError(f"A crawl's {min(fixed)} can't be changed once it has begun.{hint}")


def _analyser(folder: CrawlFolder, settings: Settings, topic: Topic) -> Analyser:
    model = find_model(name) if (name := folder.info.model) else None
    return Analyser(topic, settings.threshold, model)


def _check_topic(folder: CrawlFolder, store: Store) -> None:
    """Copies of a folder share a graph in Neo4j, but each has its own file of the topic."""
    ours, stored = (
        (list(info.ontology_hashes), *map(info.settings.get, ("concept", "topic", "exclude")))
        for info in (folder.info, store.info())
    )
    if ours != stored:
        raise InputError(
            "The graph was given another topic through a copy of this folder. Go on there, or "
            f"apply this folder's topic again: semcrawl reannotate {folder.path}"
        )
