"""The `Store` in a crawl's folder."""

import shutil
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from itertools import chain, groupby
from pathlib import Path
from sqlite3 import Connection
from typing import Any, Self

from graphstore import rows
from graphstore.control import CONTROL_MEMO, ControlledStore
from graphstore.embedded import migration, tables
from graphstore.embedded.chunks import EmbeddedChunks
from graphstore.embedded.database import FILE_NAME, Database, placeholders
from graphstore.embedded.items import EmbeddedItems
from graphstore.embedded.pages import CHUNK, ENTRY, read_links, read_pages, write_batch
from graphstore.embedded.query.worker_client import run_query
from graphstore.embedded.tables import CLAIMABLE
from graphstore.errors import MissingCrawl, StoreError, StoreRefusal, on_error
from graphstore.migrations import check_format
from graphstore.model import (
    Answer,
    Batch,
    Counts,
    CrawlInfo,
    Entry,
    Head,
    Link,
    Lookup,
    Page,
    State,
)
from graphstore.nodes import Edge, GraphNode, NodeSetStore, fields_of, properties_of
from graphstore.registry import CheckNode, RecordNode
from graphstore.schema import other_label
from graphstore.totals import Totals
from graphstore.values import clean, finite, from_json, to_json

_OLD_CACHE = "cypher-cache"
"""Where semcrawl 0.1 kept a copy of the graph for queries."""
_SQLITE_FILES = tuple(FILE_NAME + suffix for suffix in ("", "-wal", "-shm", "-journal"))
STORE_FILES = (*_SQLITE_FILES, _OLD_CACHE)

_BEST_FIRST = 'ORDER BY priority DESC, "order" LIMIT ?'
_CLAIMABLE_BY_HOST = f"FROM main.page INDEXED BY page_by_host WHERE {CLAIMABLE} AND host"
# The unary plus rules out the frontier's indexes, which are not in this order.
_CLAIMABLE_AFTER = f'WHERE +{CLAIMABLE} AND "order" > ? ORDER BY "order"'


class EmbeddedStore(NodeSetStore, ControlledStore):
    """See `graphstore.protocol.Store` for what each method promises."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._inode = database.path.stat().st_ino
        self.chunks = EmbeddedChunks(database, self._writing)
        self.records = EmbeddedItems[RecordNode]("Record", database, self._writing)
        self.checks = EmbeddedItems[CheckNode]("Check", database, self._writing)

    @classmethod
    def create(cls, folder: Path, info: CrawlInfo) -> Self:
        path = folder / FILE_NAME
        try:
            folder.mkdir(parents=True, exist_ok=True)
            path.touch(exist_ok=False)
        except OSError as error:
            if path.exists():
                raise StoreRefusal(
                    f"{folder} already holds a crawl. Resume it, or choose another folder."
                ) from None
            raise StoreError(f"Cannot write in {folder}: {error.strerror}.") from error
        store = cls(Database(path))
        with on_error(store.delete), store._database.outside_transaction() as db:
            db.executescript(f"PRAGMA journal_mode = WAL; BEGIN; {tables.TABLES}")
            _write_info(db, info)
            db.commit()
        return store

    @classmethod
    def open(cls, folder: Path, crawl_id: str) -> Self:
        path = folder / FILE_NAME
        if not path.is_file():
            raise MissingCrawl(
                f"{folder} holds no crawl: {FILE_NAME} is missing. Restore it from a backup or, if "
                "a deletion was cut short, run `semcrawl delete` again."
            )
        store = cls(Database(path))
        with on_error(store.close):
            if not store._select("SELECT 1 FROM sqlite_master WHERE name = 'crawl'"):
                raise MissingCrawl(f"{folder} holds no crawl: {FILE_NAME} is empty.")
            if not (
                versions := store._select("SELECT format_version FROM crawl WHERE format_version")
            ):
                raise StoreError(f"{path} is damaged. Restore it from a backup.")
            check_format(versions[0][0], f"The crawl in {folder}")
            if store.info().id != crawl_id:
                raise MissingCrawl(f"{path} belongs to a different crawl than its folder does.")
        return store

    def snapshot(self) -> AbstractContextManager[None]:
        return self._database.snapshot()

    def info(self) -> CrawlInfo:
        [(version, properties)] = self._select("SELECT format_version, properties FROM crawl")
        return CrawlInfo(**fields_of("Crawl", from_json(properties) | {"format_version": version}))

    def put_info(self, info: CrawlInfo) -> None:
        with self._writing() as db:
            _write_info(db, info)

    def is_outdated(self) -> bool:
        with self._database.reading() as db:
            return migration.is_outdated(db)

    def migrate(self) -> None:
        with self._writing() as db:
            migration.migrate(db)

    def memo(self, name: str) -> Any:
        found = self._select("SELECT value FROM memo WHERE name = ?", [clean(name)])
        return from_json(found[0][0]) if found else None

    def memos(self) -> dict[str, Any]:
        found = self._select("SELECT * FROM memo WHERE name != ? ORDER BY name", [CONTROL_MEMO])
        return {name: from_json(value) for name, value in found}

    def heads(self, hosts: Collection[str] | None = None) -> dict[str, Head]:
        heads = {}
        with self._database.reading() as db:
            for host in _claimable_hosts(db) if hosts is None else sorted(hosts):
                for priority, order, pinned in db.execute(
                    f'SELECT priority, "order", pinned {_CLAIMABLE_BY_HOST} = ? {_BEST_FIRST}',
                    [clean(host), 1],
                ):
                    heads[host] = Head(priority, order, bool(pinned))
        return heads

    def claim(self, wanted: Mapping[str, int]) -> list[Entry]:
        with self._writing() as db:
            found = [
                row
                for host, count in wanted.items()
                for row in db.execute(
                    f"SELECT id, {ENTRY} {_CLAIMABLE_BY_HOST} = ? {_BEST_FIRST}",
                    [clean(host), max(count, 0)],
                )
            ]
            db.executemany("UPDATE page SET claimed = 1 WHERE id = ?", [row[:1] for row in found])
        return [rows.read_entry(row[1:]) for row in found]

    def release(self, urls: Collection[str] | None = None) -> None:
        with self._writing() as db:
            if urls is None:
                db.execute("UPDATE page SET claimed = 0 WHERE claimed = 1")
            db.executemany("UPDATE page SET claimed = 0 WHERE url = ?", zip(map(clean, urls or ())))

    def entries(self, urls: Collection[str]) -> dict[str, Entry]:
        stored = {url: clean(url) for url in urls}
        with self._database.reading() as db:
            found = {
                row[0]: rows.read_entry(row)
                for chunk in rows.chunks(stored.values(), CHUNK)
                for row in db.execute(
                    f"SELECT {ENTRY} FROM page WHERE url IN ({placeholders(chunk)})", chunk
                )
            }
        return {url: found[key] for url, key in stored.items() if key in found}

    def queued(self, limit: int, *, after: int | None = None) -> list[Entry]:
        if after is None:
            sql, values = f"WHERE {CLAIMABLE} {_BEST_FIRST}", [limit]
        else:
            sql, values = f"{_CLAIMABLE_AFTER} LIMIT ?", [after, limit]
        found = self._select(f"SELECT {ENTRY} FROM page {sql}", values)
        return [rows.read_entry(row) for row in found]

    def commit(self, batch: Batch) -> None:
        with self._writing() as db:
            write_batch(db, batch)

    def steer(self, priorities: Mapping[str, float | None]) -> int:
        with self._writing(steering=True) as db:
            changed = db.executemany(
                """UPDATE main.page SET
                    steered = 1, pinned = 1, boost = NULL, priority = coalesce(?2, priority),
                    state = CASE WHEN ?2 IS NULL THEN 'skipped' ELSE 'queued' END,
                    reason = CASE WHEN ?2 IS NULL THEN ?3 ELSE nullif(reason, ?3) END
                WHERE url = ?1
                    AND (state = 'queued' OR steered OR state = 'failed' AND ?2 IS NOT NULL)""",
                [
                    (clean(url), None if priority is None else finite(priority), rows.STEERED_AWAY)
                    for url, priority in priorities.items()
                ],
            ).rowcount
            db.execute(
                """INSERT INTO memo VALUES ('steered', 1)
                ON CONFLICT (name) DO UPDATE SET value = value + 1"""
            )
        return changed

    def steered(self) -> dict[str, float | None]:
        return dict(
            self._select(
                """SELECT url, CASE state WHEN 'queued' THEN priority END
                FROM page WHERE steered ORDER BY "order" """
            )
        )

    def edited_priorities(self) -> dict[str, Any]:
        return {}  # Cypher only reads this store.

    def counts(self) -> Counts:
        return Totals(self._select("SELECT * FROM total")).counts()

    def recount(self) -> None:
        """Cypher only reads this store, so its totals are always right."""

    def find(self, lookups: Collection[Lookup]) -> list[Page]:
        with self._database.reading() as db:
            ids = {
                id_
                for column, prefix, limit in lookups
                for (id_,) in db.execute(
                    f"""SELECT page FROM content WHERE {column} >= ?1 AND {column} < ?1 || char(127)
                    ORDER BY {column} LIMIT ?2""",
                    [prefix, limit],
                )
            }
            found = (read_pages(db, some, text=False) for some in rows.chunks(ids, CHUNK))
            return rows.by_seq(chain.from_iterable(found))

    def page(self, url: str) -> Page | None:
        with self._database.reading() as db:
            found = db.execute("SELECT id FROM page WHERE url = ?", [clean(url)]).fetchone()
            return read_pages(db, found, text=True)[0] if found else None

    def pages(
        self,
        states: Collection[State] | None = None,
        *,
        concepts: Collection[str] | None = None,
        min_relevance: float | None = None,
        since: int = 0,
        text: bool = True,
    ) -> Iterator[Page]:
        conditions: list[str] = []
        values: list[Any] = []
        if states is not None:
            conditions.append(f"state IN ({placeholders(list(states))})")
            values.extend(states)
        if min_relevance is not None:
            conditions.append("relevance >= ?")
            values.append(min_relevance)
        if concepts is not None:
            # The unary plus makes SQLite scan a page's few mentions, not the many concepts.
            conditions.append(
                """EXISTS (SELECT 1 FROM mention WHERE mention.page = page.id AND +concept IN (
                SELECT node.id FROM json_each(?) CROSS JOIN node
                WHERE label = 'Concept' AND name = value))"""
            )
            values.append(to_json(list(map(clean, concepts))))
        for ids in self._scan_pages(" AND ".join(conditions) or "true", values, since):
            with self._database.reading() as db:
                pages = read_pages(db, ids, text=text)
            yield from pages

    def links(self, *, source: str | None = None, target: str | None = None) -> Iterator[Link]:
        ends = {end: clean(url) for end, url in [("s", source), ("t", target)] if url is not None}
        selections: Iterator[tuple[str, Sequence[Any]]]
        if ends:
            condition = " AND ".join(f"{end}.url = ?" for end in ends)
            selections = iter([(condition, list(ends.values()))])
        else:
            sources = self._scan_pages("EXISTS (SELECT 1 FROM link WHERE source = page.id)", [])
            selections = ((f"source IN ({placeholders(ids)})", ids) for ids in sources)
        for condition, values in selections:
            with self._database.reading() as db:
                links = read_links(db, condition, values)
            yield from links

    def query(self, cypher: str, parameters: Mapping[str, Any], timeout: float) -> Answer:
        parameters = {**parameters, "crawl": self.info().name}
        return run_query(self._database.path, cypher, parameters, timeout)

    def delete(self) -> None:
        self.close()
        _unlink_files(self._database.path.parent)

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _writing(self, *, steering: bool = False) -> Iterator[Connection]:
        with self._database.writing() as db:
            self._fence(_control_memo(db), steering=steering)
            yield db

    def _read_control(self) -> tuple[str | None, float]:
        with self._database.reading() as db:
            return _control_memo(db), time.time()

    def _swap_control(self, swap: Callable[[str | None, float], str]) -> None:
        with self._database.writing() as db:
            memo = swap(_control_memo(db), time.time())
            db.execute("REPLACE INTO memo VALUES (?, ?)", [CONTROL_MEMO, memo])

    def _select(self, sql: str, values: Sequence[Any] = ()) -> list[Any]:
        with self._database.reading() as db:
            return db.execute(sql, values).fetchall()

    def _scan_pages(
        self, condition: str, values: Sequence[Any], since: int = 0
    ) -> Iterator[list[int]]:
        """The ids of pages by `seq`, then by `order`, with no transaction open between chunks."""
        for key, part in [("seq", "seq IS NOT NULL"), ('"order"', "seq IS NULL")]:
            last = (since if since and key == "seq" else -(2**63), "")
            while found := self._select(
                f"""SELECT id, {key}, url FROM page
                WHERE {part} AND ({key}, url) > (?, ?) AND {condition}
                ORDER BY {key}, url LIMIT {CHUNK}""",
                [*last, *values],
            ):
                yield [row[0] for row in found]
                last = found[-1][1:]

    def _replace_nodes(self, nodes: Mapping[str, Sequence[GraphNode]]) -> None:
        with self._writing() as db:
            for label, group in nodes.items():
                _write_nodes(db, label, group)
            for group in nodes.values():
                for node in group:
                    _write_edges(db, node)

    def _read_nodes(self, label: str) -> Iterator[GraphNode]:
        with self._database.reading() as db:
            nodes = db.execute(
                "SELECT id, name, properties FROM node WHERE label = ? ORDER BY position", [label]
            ).fetchall()
            edges: dict[int, list[Edge]] = {id_: [] for id_, _, _ in nodes}
            for id_, *edge in db.execute(
                """SELECT id, type, CASE other_label
                    WHEN 'Page' THEN (SELECT url FROM page WHERE id = other)
                    ELSE (SELECT name FROM node WHERE id = other) END, weight
                FROM node JOIN edge ON edge.node = id WHERE label = ? ORDER BY edge.position""",
                [label],
            ):
                edges[id_].append(Edge(*edge))
        return (GraphNode(label, name, from_json(text), edges[id_]) for id_, name, text in nodes)


def delete_files(folder: Path, crawl_id: str) -> None:
    """Delete the store in a folder, however damaged or full, unless it is another crawl's."""
    sql = "SELECT 1 FROM crawl WHERE json_extract(properties, '$.id') != ?"
    with suppress(StoreError), closing(Database(folder / FILE_NAME)) as file, file.reading() as db:
        if db.execute(sql, [crawl_id]).fetchall():
            return
    _unlink_files(folder)


def _unlink_files(folder: Path) -> None:
    shutil.rmtree(folder / _OLD_CACHE, ignore_errors=True)
    try:
        # The database goes first: without its log, it would pass for an earlier state.
        for name in _SQLITE_FILES:
            (folder / name).unlink(missing_ok=True)
    except OSError as error:
        raise StoreError(f"Cannot delete {error.filename}: {error.strerror}.") from error


def _control_memo(db: Connection) -> str | None:
    found = db.execute("SELECT value FROM memo WHERE name = ?", [CONTROL_MEMO]).fetchall()
    return found[0][0] if found else None


def _write_info(db: Connection, info: CrawlInfo) -> None:
    db.execute(
        "REPLACE INTO crawl (rowid, format_version, properties) VALUES (1, ?, ?)",
        [info.format_version, to_json(properties_of("Crawl", info))],
    )


def _claimable_hosts(db: Connection) -> Iterator[str]:
    """One index seek for each host, where DISTINCT would read the whole frontier."""
    seek = f"SELECT host {_CLAIMABLE_BY_HOST} %s ? ORDER BY host LIMIT 1"
    found = db.execute(seek % ">=", [""]).fetchone()
    while found:
        yield found[0]
        found = db.execute(seek % ">", found).fetchone()


def _write_nodes(db: Connection, label: str, nodes: Sequence[GraphNode]) -> None:
    """Replace a label's nodes. One that stays keeps its id, and so its incoming edges."""
    db.execute("DELETE FROM edge WHERE node IN (SELECT id FROM node WHERE label = ?)", [label])
    db.execute("UPDATE node SET position = NULL WHERE label = ?", [label])
    db.executemany(
        """INSERT INTO node (label, name, position, properties) VALUES (?1, ?2, ?3, ?4)
        ON CONFLICT (label, name) DO UPDATE SET position = ?3, properties = ?4""",
        [(label, node.name, at, to_json(node.properties)) for at, node in enumerate(nodes)],
    )
    gone = db.execute("DELETE FROM node WHERE label = ? AND position IS NULL", [label]).rowcount
    if gone:
        db.execute(
            "DELETE FROM edge WHERE other_label = ? AND other NOT IN (SELECT id FROM node)", [label]
        )
    if gone and label == "Concept":
        db.execute("DELETE FROM mention WHERE concept NOT IN (SELECT id FROM node)")


def _write_edges(db: Connection, node: GraphNode) -> None:
    [(id_,)] = db.execute("SELECT id FROM node WHERE label = ? AND name = ?", node[:2])
    for edge_type, group in groupby(enumerate(node.edges), lambda placed: placed[1].type):
        label = other_label(edge_type)
        other = "page WHERE url = ?5" if label == "Page" else "node WHERE label = ?4 AND name = ?5"
        db.executemany(
            f"INSERT INTO edge SELECT ?1, ?2, ?3, ?4, id, ?6 FROM {other}",
            [(id_, at, edge_type, label, edge.other, edge.weight) for at, edge in group],
        )
