"""The tables of the record."""

import sqlite3
from collections.abc import Callable

from graphstore.values import UNIT

WAITING = "state = 'queued' AND NOT claimed"
"""SQLite uses a partial index only for a query that repeats its condition."""


def _units(number: str) -> str:
    return f"CAST(coalesce({number}, 0) * {UNIT} + 0.5 AS INTEGER)"


TABLES = f"""
-- One row. Every format keeps `format_version` here. `revision` changes whenever the graph does.
CREATE TABLE crawl (
    format_version INTEGER NOT NULL,
    properties TEXT NOT NULL,
    revision INTEGER NOT NULL DEFAULT (random())
);
CREATE TABLE memo (name TEXT PRIMARY KEY, value TEXT NOT NULL);

-- Rewritten for every link that is found to it, so its long values are kept in `content`.
CREATE TABLE page (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL UNIQUE,
    host TEXT NOT NULL,
    "order" INTEGER NOT NULL,
    state TEXT NOT NULL,
    reason TEXT,
    priority REAL NOT NULL,
    depth INTEGER NOT NULL,
    parent TEXT,
    via TEXT,
    pinned INTEGER NOT NULL,
    notes TEXT,
    claimed INTEGER NOT NULL DEFAULT 0,
    steered INTEGER NOT NULL DEFAULT 0,
    in_pages INTEGER NOT NULL DEFAULT 0,
    in_relevance INTEGER NOT NULL DEFAULT 0,
    in_score INTEGER NOT NULL DEFAULT 0,
    in_best REAL NOT NULL DEFAULT 0,
    seq INTEGER,
    relevance REAL,
    relevant INTEGER
);
CREATE INDEX page_by_host ON page (host, priority DESC, "order") WHERE {WAITING};
CREATE INDEX page_by_priority ON page (priority DESC, "order") WHERE {WAITING};
CREATE INDEX page_by_order ON page ("order");
CREATE INDEX page_by_seq ON page (seq) WHERE seq IS NOT NULL;
CREATE INDEX page_claimed ON page (claimed) WHERE claimed = 1;

CREATE TABLE content (
    page INTEGER PRIMARY KEY,
    redirects_to INTEGER,
    duplicate_of INTEGER,
    status INTEGER,
    title TEXT,
    language TEXT,
    content_type TEXT,
    content_hash TEXT,
    simhash TEXT,
    etag TEXT,
    last_modified TEXT,
    metadata TEXT,
    leads TEXT,
    fetched_at TEXT,
    changed_at TEXT,
    text TEXT
);

CREATE TABLE link (
    source INTEGER,
    position INTEGER,
    target INTEGER NOT NULL,
    anchor TEXT NOT NULL,
    score REAL NOT NULL,
    PRIMARY KEY (source, position)
) WITHOUT ROWID;
CREATE INDEX link_by_target ON link (target, score);

CREATE TABLE mention (
    page INTEGER,
    position INTEGER,
    concept INTEGER NOT NULL,
    weight REAL NOT NULL,
    evidence TEXT NOT NULL,
    starts TEXT NOT NULL,
    ends TEXT NOT NULL,
    PRIMARY KEY (page, position)
) WITHOUT ROWID;

-- Concepts, the lattice and the registry. `other` is a page if `other_label` is 'Page'.
CREATE TABLE node (
    id INTEGER PRIMARY KEY,
    label TEXT NOT NULL,
    name TEXT NOT NULL,
    position INTEGER,
    properties TEXT NOT NULL,
    UNIQUE (label, name)
);
CREATE INDEX node_by_position ON node (label, position);
CREATE TABLE edge (
    node INTEGER,
    position INTEGER,
    type TEXT NOT NULL,
    other_label TEXT NOT NULL,
    other INTEGER NOT NULL,
    weight REAL,
    PRIMARY KEY (node, position)
) WITHOUT ROWID;

-- These three keep each page's in-link evidence true to the links and to their sources.
CREATE TRIGGER link_added AFTER INSERT ON link BEGIN
    UPDATE page SET
        in_pages = in_pages + 1,
        in_relevance = in_relevance
            + (SELECT {_units("relevance")} FROM page WHERE id = new.source),
        in_score = in_score + {_units("new.score")},
        in_best = max(in_best, new.score)
    WHERE id = new.target;
END;
CREATE TRIGGER link_removed AFTER DELETE ON link BEGIN
    UPDATE page SET
        in_pages = in_pages - 1,
        in_relevance = in_relevance
            - (SELECT {_units("relevance")} FROM page WHERE id = old.source),
        in_score = in_score - {_units("old.score")},
        in_best = max(0, coalesce((SELECT max(score) FROM link WHERE target = old.target), 0))
    WHERE id = old.target;
END;
CREATE TRIGGER relevance_changed AFTER UPDATE OF relevance ON page
WHEN new.relevance IS NOT old.relevance BEGIN
    UPDATE page
    SET in_relevance = in_relevance + {_units("new.relevance")} - {_units("old.relevance")}
    WHERE id IN (SELECT target FROM link WHERE source = new.id);
END;
"""

MIGRATIONS: dict[int, Callable[[sqlite3.Connection], None]] = {}
"""By the format that each one reads. See `graphstore.migrations`."""
