"""The graph's labels, properties and edges, with their types."""

from typing import NamedTuple

from graphstore import model, registry
from graphstore.columns import FLOAT, INTEGER, INTEGERS, TEXT, Columns, columns_of

OWN_LABEL = "Semcrawl"
"""The second label of every node, which tells ours from a user's in a shared database."""

NODE_SETS: dict[str, type] = {
    "Concept": model.ConceptNode,
    "FormalConcept": model.FormalConcept,
    "Service": registry.Service,
    "Collection": registry.Collection,
    "Agent": registry.Agent,
}
"""The record of each label whose nodes are replaced as a set. See `graphstore.nodes`."""
EDGE_FIELDS: dict[str, dict[str, str]] = {
    "Concept": {"BROADER": "broader", "PART_OF": "part_of", "RELATED": "related"},
    "FormalConcept": {"HAS_INTENT": "intent", "HAS_EXTENT": "extent", "SUBCONCEPT_OF": "parents"},
    "Service": {"ABOUT": "about", "SERVES": "serves", "FOUND_ON": "found_on"},
    "Collection": {"ABOUT": "about", "RUNS": "run_by"},
    "Agent": {},
}
"""The fields of a record that are stored as edges, by label and then by type of edge."""
INCOMING = "RUNS"
"""The one type of edge that is a field of its target's record. The others are their source's."""

ITEMS: dict[str, type] = {"Record": registry.RecordNode, "Check": registry.CheckNode}
"""The record of each label whose nodes belong to one service. See `graphstore.items`."""
ITEM_EDGES = {"Record": "HOLDS", "Check": "CHECKED"}
"""The type of the edge from the service."""

ENTRY = columns_of(model.Entry, without=["inlinks"])
CONTENT = columns_of(model.Content)
INDEXED = tuple(name for name, column in CONTENT.items() if column.indexed)
COLUMNS: dict[str, Columns] = {
    "Crawl": columns_of(model.CrawlInfo),
    "Page": ENTRY | CONTENT,
    "Chunk": columns_of(model.Chunk),
    **{label: columns_of(item) for label, item in ITEMS.items()},
    **{
        label: columns_of(NODE_SETS[label], without=EDGE_FIELDS[label].values())
        for label in NODE_SETS
    },
}
NODES = {
    label: {name: column.type for name, column in columns.items() if not column.internal}
    for label, columns in COLUMNS.items()
}
"""The type of each property that a query sees, by label. Every node also has `crawl`."""


class EdgeType(NamedTuple):
    sources: tuple[str, ...]
    target: str
    properties: tuple[tuple[str, str], ...] = ()


_MENTION = {"weight": FLOAT, "evidence": TEXT, "starts": INTEGERS, "ends": INTEGERS}
EDGES: dict[str, EdgeType] = {
    "LINKS_TO": EdgeType(("Page",), "Page", (("anchor", TEXT), ("score", FLOAT))),
    "REDIRECTS_TO": EdgeType(("Page",), "Page"),
    "DUPLICATE_OF": EdgeType(("Page",), "Page"),
    "HAS_SUBJECT": EdgeType(("Page", "Record"), "Concept", (("weight", FLOAT),)),
    "HAS_CHUNK": EdgeType(("Page", "Record"), "Chunk"),
    "MENTIONS": EdgeType(("Page", "Chunk"), "Concept", (("count", INTEGER), *_MENTION.items())),
    "BROADER": EdgeType(("Concept",), "Concept"),
    "PART_OF": EdgeType(("Concept",), "Concept"),
    "RELATED": EdgeType(("Concept",), "Concept"),
    "SUBCONCEPT_OF": EdgeType(("FormalConcept",), "FormalConcept"),
    "HAS_INTENT": EdgeType(("FormalConcept",), "Concept"),
    "HAS_EXTENT": EdgeType(("FormalConcept",), "Page"),
    "SERVES": EdgeType(("Service",), "Collection"),
    "RUNS": EdgeType(("Agent",), "Collection"),
    "FOUND_ON": EdgeType(("Service",), "Page"),
    "HOLDS": EdgeType(("Service",), "Record"),
    "CHECKED": EdgeType(("Service",), "Check"),
    "ABOUT": EdgeType(("Service", "Collection"), "Concept", (("weight", FLOAT),)),
}


def other_label(edge_type: str) -> str:
    """The label of the nodes that a field in `EDGE_FIELDS` refers to."""
    return EDGES[edge_type].sources[0] if edge_type == INCOMING else EDGES[edge_type].target
