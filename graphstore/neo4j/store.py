"""The `Store` on a Neo4j server."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import Any, Self, TypeVar

from neo4j import Transaction

from graphstore import rows, schema
from graphstore.control import ControlledStore
from graphstore.errors import MissingCrawl, StoreError, StoreRefusal, on_error
from graphstore.migrations import check_format
from graphstore.model import (
    FORMAT_VERSION,
    Answer,
    Batch,
    Counts,
    CrawlInfo,
    Entry,
    Head,
    Json,
    Link,
    Lookup,
    Page,
    State,
)
from graphstore.neo4j import memos, statements
from graphstore.neo4j.chunks import Neo4jChunks
from graphstore.neo4j.crawl_node import CONTROL, CrawlNode, Locked, missing
from graphstore.neo4j.indexes import create_indexes
from graphstore.neo4j.items import Neo4jItems
from graphstore.neo4j.keys import Keys
from graphstore.neo4j.pages import Commit, NodeGone, PageCache, StoredPage
from graphstore.neo4j.query import answer
from graphstore.neo4j.server import Server, rows_of
from graphstore.neo4j.writes import Step, replacement_steps
from graphstore.nodes import Edge, GraphNode, NodeSetStore, fields_of, properties_of
from graphstore.registry import CheckNode, RecordNode
from graphstore.schema import EDGE_FIELDS
from graphstore.totals import Totals
from graphstore.values import clean, finite, from_json, to_json

T = TypeVar("T")

CHUNK = 250
"""How many nodes are read at a time."""
ROWS_PER_TRANSACTION = 50_000
"""A row is a node or its edges. More than this may not fit in a small server's heap."""

_COLUMNS = list(schema.COLUMNS["Page"])
_EDITS_AT_EACH_END = 1000


class Neo4jStore(NodeSetStore, ControlledStore):
    """See `graphstore.protocol.Store` for what each method promises."""

    def __init__(self, server: Server, keys: Keys) -> None:
        self._server = server
        self._keys = keys
        self._crawl = CrawlNode(server, keys)
        self._partition = keys.partition()
        self.chunks = Neo4jChunks(keys, self._rows, self._write)
        self.records = Neo4jItems[RecordNode]("Record", keys, self._rows, self._write)
        self.checks = Neo4jItems[CheckNode]("Check", keys, self._rows, self._write)
        self._generation: int | None = None
        """Within a snapshot, the generation that it began in."""
        self._cache = PageCache(keys)
        self._cached_under: tuple[str | None, str | None] = None, None
        """The lease's token and the count of steerings, with which the cache is valid."""

    @staticmethod
    def check(uri: str, name: str) -> None:
        with closing(Server(uri)) as server:
            if server.run(statements.FIND_CRAWL, **Keys(name).crawl):
                raise _name_taken(uri, name)

    @classmethod
    def create(cls, uri: str, info: CrawlInfo) -> Self:
        keys = Keys(clean(info.name), secrets.token_hex(16))
        properties = {**properties_of("Crawl", info), "crawl": keys.name}
        properties |= {"_columns": _COLUMNS, "_totals": "[]"}
        with on_error((server := Server(uri)).close):
            server.retry(create_indexes)
            [[salt]] = server.run(statements.CREATE_CRAWL, **keys.crawl, properties=properties)
            if salt != keys.salt:
                raise _name_taken(uri, info.name)
            return cls(server, keys)

    @classmethod
    def open(cls, uri: str, name: str, crawl_id: str) -> Self:
        with on_error((server := Server(uri)).close):
            found = server.run(statements.FIND_CRAWL, **Keys(name).crawl)
            if not found:
                raise missing(uri, name)
            [[salt, stored_id, version]] = found
            if stored_id != crawl_id:
                raise MissingCrawl(
                    f"In Neo4j at {uri}, the name {name!r} now belongs to a different crawl. "
                    "This one was deleted there, or is in another database: check NEO4J_DATABASE."
                )
            check_format(version, f"The crawl {name!r} in Neo4j")
            return cls(server, Keys(clean(name), salt))

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        self._generation = self.control().generation
        try:
            yield
        finally:
            self._generation = None

    def info(self) -> CrawlInfo:
        names = list(schema.NODES["Crawl"])
        values = self._crawl.get(*names)
        return CrawlInfo(**fields_of("Crawl", dict(zip(names, values, strict=True))))

    def put_info(self, info: CrawlInfo) -> None:
        self._write(lambda _: None, properties_of("Crawl", info))

    def is_outdated(self) -> bool:
        return bool(self._missing_columns()) or self.info().format_version < FORMAT_VERSION

    def migrate(self) -> None:
        self._server.retry(create_indexes)
        self._run(statements.MIGRATE_FRONTIER, queues=self._keys.queues)
        self.recount()
        # A missing property reads as its default, so a reader sees no difference meanwhile.
        for name in self._missing_columns():
            if (default := schema.COLUMNS["Page"][name].default) is not None:
                self._run(statements.fill_column(name), default=default)
        self._write(lambda _: None, {"format_version": FORMAT_VERSION, "_columns": _COLUMNS})

    def memo(self, name: str) -> Any:
        return self._crawl.memo(name)

    def memos(self) -> dict[str, Any]:
        return self._crawl.memos()

    def heads(self, hosts: Collection[str] | None = None) -> dict[str, Head]:
        queues = {self._keys.queue(h): h for h in sorted(self._hosts() if hosts is None else hosts)}
        [[found]] = self._rows(statements.HEADS, queues=list(queues)) if queues else [[[]]]
        return {queues[key]: Head(*head) for key, *head in found}

    def claim(self, wanted: Mapping[str, int]) -> list[Entry]:
        hosts = [[self._keys.queue(host), count] for host, count in wanted.items() if count > 0]
        claim = self._partition + secrets.token_hex(8)
        tried = False

        def take(transaction: Transaction) -> list[Entry]:
            nonlocal tried
            if tried:  # The last attempt may have committed, with only its reply lost.
                transaction.run(statements.RELEASE_CLAIMS, claim=claim).consume()
            tried = True
            most = max(wanted.values())
            result = transaction.run(statements.CLAIM, wanted=hosts, most=most, claim=claim)
            entries = []
            for row in rows_of(result)[0][0]:
                entries.append((page := StoredPage(*row)).as_entry())
                self._cache.put(entries[-1].url, page)
            return entries

        return self._write(take) if hosts else []

    def release(self, urls: Collection[str] | None = None) -> None:
        if urls is None:
            self._cache.clear()
        self._cache.forget(map(clean, urls or ()))
        statement = statements.RELEASE_CLAIMS if urls is None else statements.RELEASE
        keys = [self._keys.page(url) for url in urls or ()]
        if urls is None or keys:
            self._write(lambda tx: tx.run(statement, claim=self._partition, rows=keys).consume())

    def entries(self, urls: Collection[str]) -> dict[str, Entry]:
        def run(statement: str, values: list[Any]) -> list[list[Any]]:
            return self._rows(statement, rows=values)

        self._check_cache(self._cached_under[1])
        stored = self._cache.load(run, map(clean, urls))
        return {url: page.as_entry() for url in urls if (page := stored[clean(url)])}

    def queued(self, limit: int, *, after: int | None = None) -> list[Entry]:
        if after is not None:
            statement = statements.QUEUED_AFTER
        else:
            statement = statements.BEST if self._crawl.totals() else statements.BEST_IN_FORMAT_1
        [[found]] = self._run(statement, limit=limit, after=after)
        return [rows.read_entry(row) for row in found]

    def commit(self, batch: Batch) -> None:
        def write(transaction: Transaction, totals: Totals) -> None:
            def run(statement: str, values: list[Any]) -> list[list[Any]]:
                return rows_of(transaction.run(statement, rows=values)) if values else []

            Commit(run, self._keys, self._cache, totals).write(batch)

        crawl = memos.as_properties(batch.memos)
        try:
            self._write_pages(write, crawl)
        except NodeGone:  # The cache is empty by now.
            self._write_pages(write, crawl)

    def steer(self, priorities: Mapping[str, float | None]) -> int:
        values = [
            [self._keys.page(url), None if priority is None else finite(priority)]
            for url, priority in priorities.items()
        ]

        def pin(transaction: Transaction, totals: Totals) -> int:
            self._cache.clear()
            transaction.run(statements.COUNT_STEERING, self._keys.crawl).consume()
            result = transaction.run(statements.STEER, rows=values, reason=rows.STEERED_AWAY)
            for before, after in (changed := rows_of(result)):
                totals.add(before, -1)
                totals.add(after, 1)
            return len(changed)

        return self._write_pages(pin, {}, steering=True)

    def steered(self) -> dict[str, float | None]:
        return dict(self._run(statements.STEERED))

    def edited_priorities(self) -> dict[str, Any]:
        return dict(self._run(statements.EDITED, limit=_EDITS_AT_EACH_END))

    def counts(self) -> Counts:
        return (self._crawl.totals() or Totals(self._run(statements.COUNTS))).counts()

    def recount(self) -> None:
        def count(transaction: Transaction) -> None:
            found = rows_of(transaction.run(statements.COUNTS, partition=self._partition))
            self._crawl.set(transaction, {"_totals": to_json(Totals(found).rows())})

        self._write(count)

    def find(self, lookups: Collection[Lookup]) -> list[Page]:
        prefixes = defaultdict(list)
        for column, prefix, limit in sorted(lookups):
            prefixes[column, limit].append(prefix)
        statement = statements.find_pages(prefixes)
        found = self._run(statement, prefixes=list(prefixes.values())) if lookups else []
        keys = rows.chunks((key for (key,) in found), CHUNK)
        return rows.by_seq(page for some in keys for page in self._pages(some, text=False))

    def page(self, url: str) -> Page | None:
        return next(self._pages([self._keys.page(url)], text=True), None)

    def pages(
        self,
        states: Collection[State] | None = None,
        *,
        concepts: Collection[str] | None = None,
        min_relevance: float | None = None,
        since: int = 0,
        text: bool = True,
    ) -> Iterator[Page]:
        for keys in self._scan_pages(
            statements.PAGE_FILTER,
            since,
            states=None if states is None else list(states),
            iris=None if concepts is None else [clean(iri) for iri in concepts],
            relevance=min_relevance,
        ):
            yield from self._pages(keys, text=text)

    def links(self, *, source: str | None = None, target: str | None = None) -> Iterator[Link]:
        if source is None and target is not None:
            found = self._rows(statements.LINKS_TO, key=self._keys.page(target))
            yield from map(Link._make, found)
            return
        sources = (
            self._scan_pages(statements.HAS_LINKS)
            if source is None
            else [[self._keys.page(source)]]
        )
        for keys in sources:
            links = map(Link._make, self._rows(statements.LINKS_FROM, rows=keys))
            yield from (link for link in links if clean(target) in (None, link.target))

    def query(self, cypher: str, parameters: Mapping[str, Any], timeout: float) -> Answer:
        found = answer(self._server, cypher, {**parameters, "crawl": self._keys.name}, timeout)
        self._check_generation()
        return found

    def delete(self) -> None:
        # The `Crawl` node goes last, so that a deletion that is cut short can be run again.
        self.chunks.drop_indexes()
        for label in schema.ITEMS:  # A service has too many edges to lose in one transaction.
            self._run(statements.DELETE_NODES, label)
        for statement in (statements.DELETE_EDGES, statements.DELETE_NODES):
            for label in ("Page", "Chunk", *EDGE_FIELDS):
                self._run(statement, label)
        self._server.run(statements.DELETE_CRAWL, **self._keys.crawl)
        self.close()

    def close(self) -> None:
        self._server.close()

    def _rows(self, statement: str, **parameters: Any) -> list[list[Any]]:
        found = self._server.run(statement, **parameters)
        self._check_generation()
        return found

    def _check_generation(self) -> None:
        if self._generation is not None and self._generation != self.control().generation:
            raise StoreError(
                f"Another command began to rewrite or move the crawl {self._keys.name!r} while it "
                "was being read. Try again when that is done."
            )

    def _read_control(self) -> tuple[str | None, float]:
        return self._crawl.control()

    def _swap_control(self, swap: Callable[[str | None, float], str]) -> None:
        def work(transaction: Transaction, crawl: Locked) -> None:
            self._crawl.set(transaction, {CONTROL: swap(crawl.control, crawl.now)})

        self._crawl.locked(work, {})

    def _hosts(self) -> Iterator[str]:
        """Those with a queue. One seek finds each, and many ranges of keys are searched at once."""
        starts = (f"{self._keys.queues}{digits:02x}" for digits in range(256))
        ranges = [[start, f"{start}~"] for start in starts]
        while ranges:
            found = self._rows(statements.NEXT_QUEUES, ranges=ranges)
            yield from (host for _, _, host in found)
            ranges = [row[:2] for row in found]

    def _run(self, statement: str, label: str = "Page", **parameters: Any) -> list[list[Any]]:
        """Run a statement on this crawl's nodes with one label."""
        return self._rows(statement, partition=self._keys.partition(label), **parameters)

    def _missing_columns(self) -> list[str]:
        [stored] = self._crawl.get("_columns")
        return [name for name in _COLUMNS if name not in (stored or ())]

    def _write(self, work: Callable[[Transaction], T], crawl: Json | None = None) -> T:
        """Set the properties `crawl` on the `Crawl` node and run `work`, if the lease allows."""
        return self._write_pages(lambda transaction, _: work(transaction), crawl or {})

    def _write_pages(
        self, work: Callable[[Transaction, Totals], T], crawl: Json, *, steering: bool = False
    ) -> T:
        """`_write`, for `work` that may change the totals."""
        tried = False

        def fenced(transaction: Transaction, locked: Locked) -> T:
            nonlocal tried
            self._fence(locked.control, steering=steering)
            if tried:  # The cache has the changes of an attempt that may not have committed.
                self._cache.clear()
            tried = True
            self._check_cache(locked.steer_count)
            result = work(transaction, totals := Totals(from_json(locked.totals or "[]")))
            if locked.totals not in (None, text := to_json(totals.rows())):
                self._crawl.set(transaction, {"_totals": text})
            return result

        with on_error(self._cache.clear):
            return self._crawl.locked(fenced, crawl)

    def _check_cache(self, steer_count: str | None) -> None:
        """While we hold the lease, only `steer` can change a page without our knowing."""
        if not self._token or self._cached_under != (self._token, steer_count):
            self._cache.clear()
            self._cached_under = self._token, steer_count

    def _pages(self, keys: Sequence[str], *, text: bool) -> Iterator[Page]:
        for entry, content, mentions, *targets in self._rows(
            statements.PAGES, rows=keys, text=text
        ):
            found = tuple(map(rows.read_mention, mentions))
            yield Page(rows.read_entry(entry), rows.read_content(content), found, *targets)

    def _scan_pages(self, condition: str, since: int = 0, **parameters: Any) -> Iterator[list[str]]:
        """The keys of pages by `seq`, then by `order`, with no transaction open between chunks."""
        for by in ("seq", "_order"):
            statement = statements.scan_pages(by, condition)
            position, url = since if since and by == "seq" else -(2**63), ""
            while found := self._rows(
                statement,
                partition=self._partition,
                position=position,
                url=url,
                limit=CHUNK,
                **parameters,
            ):
                yield [row[0] for row in found]
                _, position, url = found[-1]

    def _replace_nodes(self, nodes: Mapping[str, Sequence[GraphNode]]) -> None:
        def run(steps: Sequence[Step], transaction: Transaction) -> None:
            for statement, values in steps:
                transaction.run(statement, rows=values).consume()

        stored = {key for label in nodes for (key,) in self._run(statements.KEYS, label)}
        steps = replacement_steps(self._keys, nodes, stored)
        fits = sum(len(values) for _, values in steps) <= ROWS_PER_TRANSACTION
        for group in [steps] if fits else [[step] for step in steps]:
            self._write(partial(run, group))

    def _read_nodes(self, label: str) -> Iterator[GraphNode]:
        statement, start = statements.read_nodes(EDGE_FIELDS[label]), 0
        while found := self._run(statement, label, start=start, limit=10 * CHUNK):
            for _, name, properties, edges in found:
                yield GraphNode(label, name, properties, [Edge(*edge) for edge in edges])
            start = found[-1][0] + 1


def _name_taken(uri: str, name: str) -> StoreRefusal:
    return StoreRefusal(
        f"Neo4j at {uri} already holds a crawl named {name!r}. "
        "Choose another --name, or delete that crawl."
    )
