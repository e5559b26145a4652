"""Processes that analyse pages, and how pages and their analyses are sent between them."""

import asyncio
import gc
import logging
import math
import os
import pickle
import signal
import threading
import time
from collections import deque
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from multiprocessing.queues import SimpleQueue
from pathlib import Path
from typing import NamedTuple

from semcrawl.analysis.analyser import Analyser, Analysis, LeadFinder
from semcrawl.analysis.annotate.model import Hit
from semcrawl.base.fetched import Fetched
from semcrawl.base.reasons import Code
from semcrawl.base.steps import Steps, in_lockstep
from semcrawl.parse.document import Block, Document, Outlink, Unreadable
from semcrawl.topic.model import Topic
from semcrawl.topic.storage import load_topic

log = logging.getLogger(__name__)

_MAX_BATCH = 12


class WorkerConfig(NamedTuple):
    """All that a process needs in order to analyse pages."""

    topic: Path
    model: Path | None
    threshold: float
    lead_finders: Sequence[LeadFinder]
    returns_text: bool
    """If not, an analysis comes back without its hits and its document's text and blocks."""

    def analyser(self, topic: Topic) -> Analyser:
        return Analyser(topic, self.threshold, self.model, self.lead_finders)


class WorkerProcesses:
    """Sends waiting pages in batches, since each call to a process wakes four threads.

    The processes start at once, so that they can load their libraries before there is a topic.
    They take no page until `configure` has been called.
    """

    def __init__(self, count: int) -> None:
        # Unlike multiprocessing's, loky's workers don't run the user's script again.
        from loky import ProcessPoolExecutor
        from loky.backend import get_context

        self._count = count
        self._configs: SimpleQueue[WorkerConfig] = get_context().SimpleQueue()
        self._executor = ProcessPoolExecutor(
            count, initializer=_initialise, initargs=(os.getpid(), self._configs, count > 1)
        )
        self._queue: deque[tuple[Fetched, asyncio.Future[bytes | Exception]]] = deque()
        self._senders: set[asyncio.Task[None] | None] = set()
        with suppress(Exception):  # The first page will meet the same fault, and report it.
            self._executor.submit(os.getpid)  # loky starts its processes only for a task.

    def configure(self, config: WorkerConfig) -> None:
        for _ in range(self._count):
            self._configs.put(config)

    async def analyse(self, fetched: Fetched) -> Analysis:
        """Raises `Unreadable`, or `BrokenExecutor` once any of the processes has died."""
        self._queue.append((fetched, answer := asyncio.get_running_loop().create_future()))
        if len(self._senders) < 2 * self._count:  # For each process, a batch and the next.
            self._senders.add(asyncio.create_task(self._send_batches()))
        sent = await answer
        if isinstance(sent, Exception):
            raise sent
        return _unpickled(sent)

    async def can_start(self) -> bool:
        """Whether the processes come up, before there is any page to blame."""
        with suppress(Exception):
            return bool(await asyncio.wrap_future(self._executor.submit(os.getpid)))
        return False

    def kill(self) -> None:
        self._executor.shutdown(kill_workers=True)

    async def _send_batches(self) -> None:
        """Send batches to the processes until no page is waiting."""
        try:
            while self._queue:
                size = min(math.ceil(len(self._queue) / self._count), _MAX_BATCH)
                pages, answers = zip(*(self._queue.popleft() for _ in range(size)), strict=True)
                for answer, result in zip(answers, await self._results(pages), strict=True):
                    if not answer.cancelled():
                        answer.set_result(result)
        finally:
            self._senders.discard(asyncio.current_task())

    async def _results(self, pages: Sequence[Fetched]) -> Sequence[bytes | Exception]:
        try:
            work: Future[list[bytes | Unreadable]] = self._executor.submit(_analyse_all, pages)
            return await asyncio.wrap_future(work)
        except Exception as error:  # The processes have died, been killed or failed to start.
            log.debug("A batch of pages came back unread", exc_info=True)
            return [BrokenExecutor(error) for _ in pages]


def analysing_safely(analyser: Analyser, fetched: Fetched) -> Steps[Analysis]:
    """Raises `Unreadable`, whatever is wrong with the page."""
    try:
        return (yield from analyser.analysing(fetched))
    except Unreadable:
        raise
    except Exception as error:  # One bad page never ends a crawl.
        log.debug("Analysing %s failed", fetched.url, exc_info=True)
        raise Unreadable(Code.ANALYSIS_ERROR.reason(f"{type(error).__name__}: {error}")) from None


_analyser: Analyser
_returns_text: bool


def _initialise(parent: int, configs: SimpleQueue[WorkerConfig], low_priority: bool) -> None:
    global _analyser, _returns_text
    gc.set_threshold(20_000, 20, 100)  # Analysis makes many small records, and hardly any cycles.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on.
    logging.getLogger().addHandler(logging.NullHandler())
    if low_priority and hasattr(os, "nice"):
        os.nice(10)  # The coordinator and Neo4j go first, since every worker waits for them.
    threading.Thread(target=_exit_with_parent, args=(parent,), daemon=True).start()
    Analyser.preload()
    config = configs.get()
    _analyser = config.analyser(load_topic(config.topic))
    _returns_text = config.returns_text
    gc.freeze()


def _exit_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def _analyse_all(pages: Sequence[Fetched]) -> list[bytes | Unreadable]:
    return in_lockstep([_answering(page) for page in pages])


def _answering(page: Fetched) -> Steps[bytes | Unreadable]:
    try:
        analysis = yield from analysing_safely(_analyser, page)
    except Unreadable as error:
        return Unreadable(*error.args)
    yield
    return _pickled(analysis)


def _pickled(analysis: Analysis) -> bytes:
    """Plain tuples and dicts pickle much faster than named tuples and dataclasses."""
    document = analysis.document
    records = document.links, *((document.blocks, analysis.hits) if _returns_text else ((), ()))
    rows = [list(map(tuple, each)) for each in records]
    bare = vars(document) | {
        "blocks": (),
        "links": (),
        "places": document.places if _returns_text else {},
        "text": document.text if _returns_text else "",
    }
    rest = vars(analysis) | {"document": None, "hits": ()}
    return pickle.dumps((rest, bare, *rows), pickle.HIGHEST_PROTOCOL)


def _unpickled(sent: bytes) -> Analysis:
    rest, bare, links, blocks, hits = pickle.loads(sent)
    bare |= {"blocks": list(map(Block._make, blocks)), "links": list(map(Outlink._make, links))}
    return Analysis(**rest | {"document": Document(**bare), "hits": list(map(Hit._make, hits))})
