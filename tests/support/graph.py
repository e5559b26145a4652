"""A small crawl, written out record by record, that uses every part of the graph model."""

import uuid

from graphstore.model import (
    Batch,
    ConceptNode,
    Content,
    CrawlInfo,
    Entry,
    FormalConcept,
    Link,
    Mention,
    Page,
)
from graphstore.registry import Agent, CheckNode, Collection, RecordNode, Registry, Service

NOON = "2025-01-01T12:00:00+00:00"


def crawl_info(name=None, **fields):
    """By default with a name that no other test uses."""
    unique = uuid.uuid4().hex
    return CrawlInfo(name or f"test-{unique}", unique, NOON, {"max_pages": 10}, **fields)


def url(name, host="a.test"):
    return f"http://{host}/{name}"


def entry(name, order, host="a.test", **fields):
    return Entry(url(name, host), host, order, **fields)


def fetched(name, seq, relevance=0.5, mentions=(), host="a.test", **fields):
    content = Content(seq=seq, status=200, relevance=relevance, relevant=relevance >= 0.5, **fields)
    return Page(entry(name, seq, host, state="fetched"), content, tuple(mentions))


def batch(*records, links=None, memos=None):
    """Entries and pages; `links` maps a source's URL to its targets' scores by URL."""
    return Batch(
        {record.url: record for record in records if isinstance(record, Entry)},
        {record.entry.url: record for record in records if isinstance(record, Page)},
        {
            source: [Link(source, to, to.rpartition("/")[2], score) for to, score in scores.items()]
            for source, scores in (links or {}).items()
        },
        memos or {},
    )


def mention(word, weight=1.0, times=1):
    starts = tuple(range(0, 10 * times, 10))
    return Mention(f"x:{word}", weight, f"a {word}", starts, tuple(at + 4 for at in starts))


CONCEPTS = [
    ConceptNode(
        "x:body", "body", ("body@en", "Körper@de"), ("object",), "A thing.", "sky.ttl", 0.5
    ),
    ConceptNode("x:star", "star", weight=1.0, broader=("x:body",), related=("x:moon", "x:comet")),
    ConceptNode("x:dwarf", "dwarf", weight=0.75, broader=("x:star",)),
    ConceptNode("x:moon", "moon", weight=0.25, broader=("x:body",), part_of=("x:star",)),
    ConceptNode("x:comet", "comet", weight=0.125, broader=("x:body",)),
]
PAGES = [
    fetched("home", 1, 0.25, [mention("moon", 0.25)], title="Home"),
    fetched(
        "sun",
        2,
        1.0,
        [mention("star", times=3), mention("moon", 0.25)],
        title="The Sun",
        language="en",
        text="The Sun is a star.",
        content_type="text/html",
        content_hash="abc",
        simhash=f"{2**63:x}",
        etag='"1"',
        last_modified="Wed, 01 Jan 2025 00:00:00 GMT",
        metadata={"creator": ["Zoë"]},
        leads=({"protocol": "sru"},),
        fetched_at=NOON,
        changed_at=NOON,
    ),
    fetched("sirius", 3, 0.75, [mention("dwarf", 0.75, 2), mention("star")], "b.test", title="B"),
    Page(entry("old", 4, state="redirect"), Content(seq=4, status=301), redirects_to=url("sun")),
    Page(entry("twin", 5, state="duplicate"), Content(seq=5, status=200), duplicate_of=url("sun")),
    Page(entry("gone", 6, state="failed", reason="HTTP 404"), Content(seq=6, status=404)),
]
ENTRIES = [
    entry("vega", 7, priority=0.75, depth=2, parent=url("sun"), notes={"anchor": 0.5}),
    entry("shop", 8, "b.test", priority=0.125, via=(url("buy"),), pinned=True),
    entry("private", 9, state="skipped", reason="robots.txt: Disallow /private"),
]
LINKS = {
    url("home"): {url("sun"): 0.5, url("gone"): 0.25, url("vega"): 0.25, url("private"): 0.0},
    url("sun"): {url("vega"): 0.75, url("sirius", "b.test"): 1.0, url("home"): 0.125},
    url("sirius", "b.test"): {url("sun"): 1.0, url("shop", "b.test"): 0.125},
}
LATTICE = [
    FormalConcept(0, "star", 2, 0, True, ("x:star",), (url("sun"), url("sirius", "b.test")), ()),
    FormalConcept(1, "star, moon", 1, None, False, ("x:star", "x:moon"), (url("sun"),), (0,)),
]
REGISTRY = Registry(
    (
        Service(
            "s1",
            "oai-pmh",
            url("oai"),
            "verified",
            name="Plates",
            checked_at=NOON,
            details={"formats": ["oai_dc"]},
            about={"x:star": 0.5},
            serves=("c1",),
            found_on=(url("sun"), url("home")),
        ),
        Service("s2", "sru", url("sru"), "candidate"),
    ),
    (
        Collection(
            "c1", "Plate archive", languages=("en",), about={"x:moon": 1.0}, run_by=("a2", "a1")
        ),
    ),
    (Agent("a1", "Observatory", "CL"), Agent("a2")),
)
RECORDS = [
    RecordNode(
        "oai:plates:1",
        "2025-01-01",
        "A white dwarf",
        ("Zoë",),
        subjects=("Dwarfs",),
        concepts={"x:dwarf": 1.0, "x:moon": 0.5},
    ),
    RecordNode("oai:plates:2"),
]
CHECKS = [CheckNode("1", NOON, "verified", 2)]


def fill(store):
    """Put the whole crawl into an empty store."""
    store.put_concepts(CONCEPTS)
    store.commit(batch(*ENTRIES, *PAGES, links=LINKS, memos={"strategy": {"seen": 6}}))
    store.put_lattice(LATTICE)
    store.put_registry(REGISTRY)
    store.records.put("s1", RECORDS)
    store.checks.put("s1", CHECKS)
    return store


def contents(store):
    """Everything that a store holds but its `Crawl` node."""
    return {
        "pages": list(store.pages()),
        "links": list(store.links()),
        "concepts": list(store.concepts()),
        "lattice": store.lattice(),
        "registry": store.registry(),
        "records": {id: list(store.records.of(id)) for id in store.records.counts()},
        "checks": {id: list(store.checks.of(id)) for id in store.checks.counts()},
        "memos": store.memos(),
        "steered": store.steered(),
        "heads": store.heads(),
        "counts": store.counts(),
    }
