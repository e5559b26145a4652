"""Keeps track of the sitemaps and feeds to read, which give links but are no pages."""

from collections.abc import Iterable
from typing import Any

from graphstore.model import Entry
from graphstore.protocol import Store
from semcrawl.engine.frontier import Frontier
from semcrawl.engine.jobs import Job
from semcrawl.scope import Scope
from semcrawl.urls import host_of

_PENDING = "sitemaps"
_MOST_FROM_PAGES = 4
"""On one host. A blog has a comments feed for every post, and they add nothing."""


class Sitemaps:
    """Has each source read once, up to a limit for each host, and remembers that over a resume."""

    def __init__(self, store: Store, frontier: Frontier, scope: Scope, limit: int) -> None:
        self._store = store
        self._frontier = frontier
        self._scope = scope
        self._limit = limit
        self._seen: dict[str, list[str]] = {}
        self._pending: dict[str, int] = store.memo(_PENDING) or {}
        self._changed: set[str] = set()
        self._read: set[str] = set()
        for url, depth in self._pending.items():
            self._send(url, depth)

    def offer(self, urls: Iterable[str], depth: int, *, from_page: bool = False) -> None:
        limit = min(self._limit, _MOST_FROM_PAGES) if from_page else self._limit
        for url in filter(self._scope.covers, urls):
            if self._see(url, limit):
                self._pending[url] = depth
                self._send(url, depth)

    def note_read(self, url: str) -> None:
        """This URL has proved to be a sitemap or a feed, whether it came as one or as a link."""
        self._see(url, self._limit)
        self._read.add(url)

    def was_read(self, url: str) -> bool:
        return url in self._read

    def read_again(self) -> None:
        """Send for every source that was read before."""
        for name, urls in self._store.memos().items():
            if name.startswith(f"{_PENDING} of "):
                for url in urls:
                    if url not in self._pending:
                        self._send(url, 0)

    def done(self, source: Entry) -> None:
        self._pending.pop(source.url, None)
        self._changed.add(source.host)

    def memos(self) -> dict[str, Any]:
        """What has changed since the last call, to commit with the batch."""
        hosts, self._changed = self._changed, set()
        seen = {f"{_PENDING} of {host}": self._seen[host] for host in hosts if host in self._seen}
        return {_PENDING: dict(self._pending), **seen} if hosts else {}

    def _see(self, url: str, limit: int) -> bool:
        """Count the URL among its host's sources. False if it is one already, or one too many."""
        host = host_of(url)
        if host not in self._seen:
            self._seen[host] = self._store.memo(f"{_PENDING} of {host}") or []
        if len(self._seen[host]) >= limit or url in self._seen[host]:
            return False
        self._seen[host].append(url)
        self._changed.add(host)
        return True

    def _send(self, url: str, depth: int) -> None:
        self._frontier.add_errand(Job(Entry(url, host_of(url), 0, depth=depth), "source"))
