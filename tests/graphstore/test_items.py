"""A service's records and checks."""

from dataclasses import replace

from graphstore.registry import RecordNode
from tests.support.graph import CHECKS, RECORDS, REGISTRY, fill

FILED = """MATCH (s:Service {crawl: $crawl})-[:HOLDS]->(r:Record)
OPTIONAL MATCH (r)-[e:HAS_SUBJECT]->(c)
RETURN s.id, r.id, c.label, e.weight ORDER BY r.id, c.label"""


def ask(store, cypher):
    return [tuple(row.values()) for row in store.query(cypher, {}, 60).rows]


def test_a_crawl_without_items_has_none(store):
    assert (store.records.counts(), list(store.checks.of("s1")), ask(store, FILED)) == ({}, [], [])


def test_items_and_their_edges_outlast_a_new_registry(store):
    fill(store).put_registry(REGISTRY)
    assert (list(store.records.of("s1")), list(store.checks.of("s1"))) == (RECORDS, CHECKS)
    assert ask(store, FILED) == [
        ("s1", "oai:plates:1", "dwarf", 1.0),
        ("s1", "oai:plates:1", "moon", 0.5),
        ("s1", "oai:plates:2", None, None),
    ]
    checked = "MATCH (c:Check {crawl: $crawl})<-[:CHECKED]-(s) RETURN s.id, c.status, c.records"
    assert ask(store, checked) == [("s1", "verified", 2)]


def test_a_record_is_replaced_whole_and_only_in_its_own_service(store):
    changed = replace(RECORDS[0], title=None, concepts={"x:star": 0.75})
    fill(store).records.put("s2", RECORDS[1:])
    store.records.put("s1", [RECORDS[0], changed])
    store.records.remove("s1", ["oai:plates:2", "unknown"])
    assert store.records.get("s1", ["oai:plates:1", "oai:plates:2"]) == {changed.id: changed}
    assert ask(store, FILED) == [
        ("s1", "oai:plates:1", "star", 0.75),
        ("s2", "oai:plates:2", None, None),
    ]


def test_more_records_than_one_read_takes_come_by_id(store):
    records = [RecordNode(f"oai:{number}") for number in range(1100)]
    fill(store).records.put("s2", records)
    assert list(store.records.of("s2")) == sorted(records, key=lambda record: record.id)
    assert store.records.counts() == {"s1": 2, "s2": 1100}
