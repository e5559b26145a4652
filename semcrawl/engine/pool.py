"""Runs page analysis off the event loop: on a thread at first, in processes once pages queue up."""

import asyncio
import gc
import logging
import os
import pickle
import signal
import threading
import time
from concurrent.futures import BrokenExecutor, Executor, ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from semcrawl.analysis import Analyser, Analysis
from semcrawl.annotate.model import Hit
from semcrawl.fetch.model import Fetched
from semcrawl.parse.document import Block, Link, Unreadable
from semcrawl.settings import Settings
from semcrawl.topic.model import Topic
from semcrawl.topic.storage import load_topic

log = logging.getLogger(__name__)

_BACKLOG = 30
"""Processes take a second to start, so they wait until so many pages have had to queue."""
_LONG = 500
"""Pages. A crawl of so many, several at a time, is sure to need them."""
_RISKY_SIZE = 2_000_000
_DEADLINE = 120.0
"""Seconds that one risky document may take."""


class AnalysisPool:
    """Analyses pages with `settings.workers` processes, or as many as turn out to be of use.

    PDFs and huge pages get a process to themselves, where a crash or a hang costs only that page.
    """

    def __init__(
        self, topic: Topic, topic_path: Path, settings: Settings, model: Path | None
    ) -> None:
        self._topic = topic
        self._recipe = (topic_path, settings, model)
        self._workers = settings.workers or _cores()
        is_parallel = settings.per_host > 2 or (
            len(settings.seeds) > _BACKLOG and not settings.replay
        )
        is_long = (settings.max_pages or _LONG) >= _LONG
        self._backlog = 0 if settings.workers or (is_parallel and is_long) else _BACKLOG
        self._waiting = 0
        self._thread = ThreadPoolExecutor(1, "semcrawl-analysis")
        self._shared: Executor | None = None
        self._solitary: Executor | None = None
        self._solitude = asyncio.Lock()

    async def analyse(self, fetched: Fetched) -> Analysis:
        """Raises `Unreadable`, whatever is wrong with the page."""
        if len(fetched.body) > _RISKY_SIZE or b"%PDF-" in fetched.body[:1024]:
            return await self._alone(fetched)
        self._backlog -= self._waiting > 0
        if self._shared is None and self._workers > 1 and self._backlog <= 0:
            self._shared = self._start(self._workers)
        run = asyncio.get_running_loop().run_in_executor
        shared = self._shared
        self._waiting += 1
        try:
            if shared is None:
                return await run(self._thread, lambda: _analyse(self._analyser, fetched))
            return _unpickled(await run(shared, _analyse_in_worker, fetched))
        except BrokenExecutor:  # Any of the pages under way may be to blame: try each alone.
            if self._shared is shared:
                self._shared = None
            return await self._alone(fetched)
        finally:
            self._waiting -= 1

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        _kill(self._shared)
        _kill(self._solitary)

    @cached_property
    def _analyser(self) -> Analyser:
        return Analyser(self._topic, *self._recipe[1:])

    async def _alone(self, fetched: Fetched) -> Analysis:
        async with self._solitude:
            self._solitary = self._solitary or self._start(1)
            try:
                work = self._solitary.submit(_analyse_in_worker, fetched)
                return _unpickled(await asyncio.wait_for(asyncio.wrap_future(work), _DEADLINE))
            except (BrokenExecutor, TimeoutError) as error:
                _kill(self._solitary)
                self._solitary = None
                cause = "took too long" if isinstance(error, TimeoutError) else "crashed"
                raise Unreadable(f"unreadable: its reader {cause}") from None

    def _start(self, workers: int) -> Executor:
        # Unlike multiprocessing's, loky's workers don't run the user's script again.
        from loky import ProcessPoolExecutor

        executor: Executor = ProcessPoolExecutor(
            workers, initializer=_prepare_worker, initargs=(os.getpid(), *self._recipe)
        )
        return executor


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return usable or 1


def _kill(executor: Any) -> None:
    if executor:
        executor.shutdown(kill_workers=True)


def _analyse(analyser: Analyser, fetched: Fetched) -> Analysis:
    try:
        return analyser.analyse(fetched)
    except Unreadable:
        raise
    except Exception as error:  # One bad page never ends a crawl.
        log.debug("Analysing %s failed", fetched.url, exc_info=True)
        raise Unreadable(f"analysis error: {type(error).__name__}: {error}") from None


_worker_analyser: Analyser


def _prepare_worker(parent: int, topic_path: Path, settings: Settings, model: Path | None) -> None:
    global _worker_analyser
    gc.set_threshold(20_000, 20, 100)  # Analysis makes many small records, and hardly any cycles.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on.
    logging.getLogger().addHandler(logging.NullHandler())
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    _worker_analyser = Analyser(load_topic(topic_path), settings, model)


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def _analyse_in_worker(fetched: Fetched) -> bytes:
    """Pickled here, with plain tuples for named ones, at each of which pickle would call Python."""
    analysis = _analyse(_worker_analyser, fetched)
    document = analysis.document
    rows = [list(map(tuple, each)) for each in (document.blocks, document.links, analysis.hits)]
    rest = replace(analysis, document=replace(document, blocks=(), links=()), hits=())
    return pickle.dumps((rest, *rows), pickle.HIGHEST_PROTOCOL)


def _unpickled(sent: bytes) -> Analysis:
    parts: tuple[Analysis, Any, Any, Any] = pickle.loads(sent)
    rest, blocks, links, hits = parts
    document = replace(
        rest.document, blocks=list(map(Block._make, blocks)), links=list(map(Link._make, links))
    )
    return replace(rest, document=document, hits=list(map(Hit._make, hits)))
