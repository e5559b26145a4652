"""Runs page analysis off the event loop: on a thread at first, in processes once pages queue up."""

import asyncio
import os
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

from semcrawl.analysis.analyser import Analysis
from semcrawl.base.errors import CrawlError
from semcrawl.base.fetched import Fetched
from semcrawl.base.reasons import Code
from semcrawl.base.steps import finish
from semcrawl.engine.plugins import plugins_for
from semcrawl.engine.workers.processes import WorkerConfig, WorkerProcesses, analysing_safely
from semcrawl.parse.document import Unreadable
from semcrawl.settings import Settings
from semcrawl.topic.model import Topic

_BACKLOG = 30
"""Processes take a second to start, so they are started only once this many pages have queued."""
_LONG_CRAWL = 500
"""A parallel crawl of this many pages is sure to need them, and starts them at once."""
_RISKY_SIZE = 2_000_000
_DEADLINE = 120.0
"""Seconds that one risky document may take."""


class AnalysisPool:
    """Analyses pages with `settings.workers` processes, or as many as turn out to be of use.

    PDFs and huge pages get a process to themselves, where a crash or a hang costs only that page.
    """

    def __init__(
        self,
        topic: Topic,
        path: Path,
        settings: Settings,
        model: Path | None,
        returns_text: bool = True,
        started: WorkerProcesses | None = None,
    ) -> None:
        """The processes, which may have been `started` early, load the topic from `path`."""
        finders = [plugin.find_leads for plugin in plugins_for(settings)]
        self._config = WorkerConfig(path, model, settings.threshold, finders, returns_text)
        self._analyser = cache(partial(self._config.analyser, topic))
        self._workers = _worker_count(settings)
        self._backlog_left = 0 if _is_sure_to_queue(settings) else _BACKLOG
        self._waiting = 0
        self._thread = ThreadPoolExecutor(1, "semcrawl-analysis")
        self._shared = started and self._configured(started)
        self._isolated: WorkerProcesses | None = None
        self._isolation_lock = asyncio.Lock()

    async def analyse(self, fetched: Fetched) -> Analysis:
        """Raises `Unreadable`, whatever is wrong with the page."""
        if is_risky(fetched):
            return await self._analyse_isolated(fetched)
        self._backlog_left -= self._waiting > 0
        if self._shared is None and self._workers > 1 and self._backlog_left <= 0:
            self._shared = self._configured(WorkerProcesses(self._workers))
        shared = self._shared
        self._waiting += 1
        try:
            if shared is None:
                run = asyncio.get_running_loop().run_in_executor
                return await run(self._thread, self._analyse_here, fetched)
            return await shared.analyse(fetched)
        except BrokenExecutor:  # Any of the pages in flight may be to blame: try each alone.
            if shared and self._shared is shared:
                shared.kill()
                self._shared = None
            return await self._analyse_isolated(fetched)
        finally:
            self._waiting -= 1

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        for workers in filter(None, (self._shared, self._isolated)):
            workers.kill()

    def _analyse_here(self, fetched: Fetched) -> Analysis:
        return finish(analysing_safely(self._analyser(), fetched))

    def _configured(self, processes: WorkerProcesses) -> WorkerProcesses:
        processes.configure(self._config)
        return processes

    async def _start_isolated(self) -> WorkerProcesses:
        """If no process starts, the fault is not the page's, and every later page would meet it."""
        self._isolated = self._configured(WorkerProcesses(1))
        if await self._isolated.can_start():
            return self._isolated
        topic = self._config.topic
        cause = (
            "the machine may be short of memory"
            if topic.exists()
            else f"{topic} has been moved or removed"
        )
        raise CrawlError(
            f"Can't start a process to read pages: {cause}. Nothing is lost: resume the crawl."
        )

    async def _analyse_isolated(self, fetched: Fetched) -> Analysis:
        async with self._isolation_lock:
            worker = self._isolated or await self._start_isolated()
            try:
                return await asyncio.wait_for(worker.analyse(fetched), _DEADLINE)
            except (BrokenExecutor, TimeoutError) as error:
                worker.kill()
                self._isolated = None
                cause = "took too long" if isinstance(error, TimeoutError) else "crashed"
                raise Unreadable(Code.UNREADABLE.reason(f"its reader {cause}")) from None


@contextmanager
def started_early(settings: Settings) -> Iterator[WorkerProcesses | None]:
    """Processes for a crawl that is sure to need them, which load while it builds its topic."""
    if settings.ray or _worker_count(settings) == 1 or not _is_sure_to_queue(settings):
        yield None
        return
    processes = WorkerProcesses(_worker_count(settings))
    try:
        yield processes
    finally:
        processes.kill()


def is_risky(fetched: Fetched) -> bool:
    """Whether reading it might crash or hang the process."""
    return len(fetched.body) > _RISKY_SIZE or b"%PDF-" in fetched.body[:1024]


def _is_sure_to_queue(settings: Settings) -> bool:
    """Whether pages will come faster than one thread analyses them, or the user has said so."""
    is_parallel = settings.per_host > 2 or (len(settings.seeds) > _BACKLOG and not settings.replay)
    is_long = (settings.max_pages or _LONG_CRAWL) >= _LONG_CRAWL
    return bool(settings.workers) or (is_parallel and is_long)


def _worker_count(settings: Settings) -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return settings.workers or usable or 1
