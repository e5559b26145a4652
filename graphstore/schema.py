"""The labels, edges and properties that a query sees, with their types."""

from typing import NamedTuple

TEXT, INTEGER, FLOAT, BOOLEAN = "STRING", "INT64", "DOUBLE", "BOOLEAN"
TEXTS, INTEGERS = "STRING[]", "INT64[]"


def _texts(*names: str) -> dict[str, str]:
    return dict.fromkeys(names, TEXT)


NODES: dict[str, dict[str, str]] = {
    "Crawl": {
        **_texts("name", "id", "started_at", "settings"),
        "ontology_hashes": TEXTS,
        "model": TEXT,
        "format_version": INTEGER,
    },
    "Page": {
        **_texts("url", "host", "state", "reason"),
        "priority": FLOAT,
        "depth": INTEGER,
        "parent": TEXT,
        "seq": INTEGER,
        "status": INTEGER,
        **_texts("title", "language"),
        "relevance": FLOAT,
        "relevant": BOOLEAN,
        **_texts("text", "content_type", "content_hash", "etag", "last_modified", "metadata"),
        **_texts("fetched_at", "changed_at"),
    },
    "Concept": {
        **_texts("iri", "label"),
        "labels": TEXTS,
        "synonyms": TEXTS,
        **_texts("definition", "source"),
        "weight": FLOAT,
    },
    "FormalConcept": {
        "id": INTEGER,
        "label": TEXT,
        "support": INTEGER,
        "layer": INTEGER,
        "core": BOOLEAN,
    },
    "Service": _texts(
        *("id", "protocol", "endpoint", "status", "name", "description", "version"),
        *("description_url", "evidence", "first_seen", "checked_at", "decision", "details"),
    ),
    "Collection": {
        **_texts("id", "name", "description", "homepage"),
        "languages": TEXTS,
        **_texts("type", "software", "licence"),
    },
    "Agent": _texts("id", "name", "country", "contact", "homepage"),
}
"""Every node has `crawl` besides."""

JSON_PROPERTIES = frozenset({"settings", "metadata", "details"})


class EdgeType(NamedTuple):
    sources: tuple[str, ...]
    target: str
    properties: tuple[tuple[str, str], ...] = ()


EDGES: dict[str, EdgeType] = {
    "LINKS_TO": EdgeType(("Page",), "Page", (("anchor", TEXT), ("score", FLOAT))),
    "REDIRECTS_TO": EdgeType(("Page",), "Page"),
    "DUPLICATE_OF": EdgeType(("Page",), "Page"),
    "MENTIONS": EdgeType(
        ("Page",),
        "Concept",
        (
            ("count", INTEGER),
            ("weight", FLOAT),
            ("evidence", TEXT),
            ("starts", INTEGERS),
            ("ends", INTEGERS),
        ),
    ),
    "BROADER": EdgeType(("Concept",), "Concept"),
    "PART_OF": EdgeType(("Concept",), "Concept"),
    "RELATED": EdgeType(("Concept",), "Concept"),
    "SUBCONCEPT_OF": EdgeType(("FormalConcept",), "FormalConcept"),
    "HAS_INTENT": EdgeType(("FormalConcept",), "Concept"),
    "HAS_EXTENT": EdgeType(("FormalConcept",), "Page"),
    "SERVES": EdgeType(("Service",), "Collection"),
    "RUNS": EdgeType(("Agent",), "Collection"),
    "FOUND_ON": EdgeType(("Service",), "Page"),
    "ABOUT": EdgeType(("Service", "Collection"), "Concept", (("weight", FLOAT),)),
}
