"""Visits URLs on this machine."""

from dataclasses import replace

from semcrawl.engine.jobs import Job, Visit
from semcrawl.engine.pool import AnalysisPool
from semcrawl.fetch.model import Fetcher
from semcrawl.parse.document import Unreadable


class LocalVisitor:
    """Fetches on the event loop, and analyses off it. The fetcher is the caller's to close."""

    def __init__(self, fetcher: Fetcher, pool: AnalysisPool) -> None:
        self._fetcher = fetcher
        self._pool = pool

    async def visit(self, job: Job) -> Visit:
        fetched = await self._fetcher.fetch(
            job.entry.url, headers=job.headers, any_type=job.kind == "source"
        )
        analysis = None
        if fetched.outcome == "ok":
            try:
                analysis = await self._pool.analyse(fetched)
            except Unreadable as error:
                fetched = replace(fetched, outcome="failed", reason=str(error))
        return Visit(job, replace(fetched, body=b""), analysis)

    async def close(self) -> None:
        self._pool.close()
