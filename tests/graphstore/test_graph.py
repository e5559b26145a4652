"""The contract of the graph: what goes in comes out, whole and in order."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from graphstore.model import ConceptNode, Content, Counts, Inlinks, Link, Mention, Page
from graphstore.neo4j.memos import PART
from graphstore.registry import Registry
from tests.support import graph
from tests.support.graph import batch, contents, entry, fetched, fill, mention, url


def as_written(page):
    return replace(page, entry=replace(page.entry, inlinks=Inlinks()))


def names(pages):
    return [page.entry.url.rpartition("/")[2] for page in pages]


def test_pages_come_back_as_written_by_seq_and_then_by_order(sample):
    assert list(map(as_written, sample.pages())) == graph.PAGES + list(map(Page, graph.ENTRIES))
    assert as_written(sample.page(url("sun"))) == graph.PAGES[1]
    assert sample.page(url("unknown")) is None


def test_concepts_lattice_and_registry_come_back_as_written(sample):
    assert list(sample.concepts()) == graph.CONCEPTS
    assert sample.lattice() == graph.LATTICE
    assert sample.registry() == graph.REGISTRY


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"states": ["failed", "skipped"]}, ["gone", "private"]),
        ({"states": []}, []),
        ({"concepts": ["x:moon", "x:dwarf", "x:unknown"]}, ["home", "sun", "sirius"]),
        ({"concepts": []}, []),
        ({"min_relevance": 0.75}, ["sun", "sirius"]),
        ({"concepts": ["x:moon"], "min_relevance": 0.5}, ["sun"]),
    ],
)
def test_pages_are_filtered(sample, filters, expected):
    assert names(sample.pages(**filters)) == expected


def test_text_can_be_left_behind(sample):
    assert {page.content.text for page in sample.pages(text=False)} == {None}


def test_links_come_by_source_and_then_as_committed(sample):
    links = [link for group in batch(links=graph.LINKS).links.values() for link in group]
    assert list(sample.links()) == links
    assert list(sample.links(source=url("sun"))) == links[4:7]
    assert list(sample.links(target=url("vega"))) == [links[2], links[4]]
    assert list(sample.links(source=url("sun"), target=url("vega"))) == [links[4]]
    assert list(sample.links(target=url("unknown"))) == []


def test_counts_group_reasons_without_their_detail(sample):
    assert sample.counts() == Counts(
        {"fetched": 3, "redirect": 1, "duplicate": 1, "failed": 1, "queued": 2, "skipped": 1},
        relevant=2,
        reasons={("failed", "HTTP 404"): 1, ("skipped", "robots.txt"): 1},
    )


def test_writing_everything_twice_changes_nothing_more(store):
    assert contents(fill(store)) == contents(fill(store))


def test_a_page_replaces_its_node_and_edges_but_keeps_its_links(store):
    fill(store)
    pages = [fetched("sun", 2, mentions=[mention("comet")]), fetched("old", 4), fetched("twin", 5)]
    store.commit(batch(*pages))
    assert [as_written(store.page(page.entry.url)) for page in pages] == pages
    assert len(list(store.links(source=url("sun")))) == 3


def test_subjects_are_edges_that_go_with_their_page(store):
    def edges():
        cypher = """MATCH (:Page {crawl: $crawl})-[s:HAS_SUBJECT]->(c:Concept)
            RETURN c.iri AS iri, s.weight AS weight"""
        return {row["iri"]: row["weight"] for row in store.query(cypher, {}, 30).rows}

    store.put_concepts(graph.CONCEPTS)
    page, (first, second, *_) = fetched(1, 1), (concept.iri for concept in graph.CONCEPTS)
    for subjects in ({second: 0.9, first: 0.6}, {first: 0.7}, {}):
        store.commit(batch(replace(page, content=replace(page.content, subjects=subjects))))
        assert list(store.page(url(1)).content.subjects.items()) == list(subjects.items())
        assert edges() == subjects


def test_a_batch_that_fails_leaves_nothing(store):
    with pytest.raises(TypeError):
        store.commit(batch(entry("a", 1), fetched("b", 2), memos={"not JSON": object()}))
    assert store.counts().states == {}


def test_edges_to_unknown_nodes_and_repeated_edges_are_left_out(store):
    store.put_concepts([ConceptNode("x:star", "star", broader=("x:unknown",))])
    changes = batch(fetched("a", 1, mentions=map(mention, ["unknown", "star", "star"])))
    changes.links[url("a")] = [Link(url("a"), url(to), to, 1.0) for to in ("a", "unknown", "a")]
    store.commit(changes)
    assert store.page(url("a")).mentions == (mention("star"),)
    assert list(store.links()) == [Link(url("a"), url("a"), "a", 1.0)]
    assert list(store.concepts()) == [ConceptNode("x:star", "star")]


def test_replacing_concepts_keeps_the_edges_to_those_that_stay(store):
    concepts = [ConceptNode("x:new", "new"), ConceptNode("x:star", "sun", broader=("x:new",))]
    fill(store).put_concepts(concepts)
    assert list(store.concepts()) == concepts
    assert store.page(url("sun")).mentions == (mention("star", times=3),)
    assert [formal.intent for formal in store.lattice()] == [("x:star",), ("x:star",)]
    assert store.registry().collections[0].about == {}


def test_the_lattice_and_the_registry_are_replaced_whole(store):
    lattice = [replace(graph.LATTICE[0], layer=None, extent=(url("home"),))]
    registry = Registry(collections=(replace(graph.REGISTRY.collections[0], run_by=()),))
    fill(store).put_lattice(lattice)
    store.put_registry(registry)
    assert (store.lattice(), store.registry()) == (lattice, registry)


def test_a_long_memo_is_replaced_by_one_of_any_length(store):
    for length in (3 * PART, 2 * PART - 2, PART - 2, 5):  # The quotes take two characters.
        store.commit(batch(memos={"long": (text := "x" * length), "a:long": length}))
        assert (store.memo("long"), store.memos()) == (text, {"a:long": length, "long": text})


def test_memos_keep_any_json(store):
    memos = {"a": [2**64, -0.1, None, "\ud800\0"], "odd `name`.": {"x": float("inf")}, "none": None}
    store.commit(batch(memos={"a": 1}))
    store.commit(batch(memos=memos))
    assert store.memos() == memos
    assert (store.memo("a"), store.memo("unknown")) == (memos["a"], None)


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("x" * 9000, "x" * 9000),
        ("a\0b", "a\0b"),
        ("a\ud800b", "a\ufffdb"),
        ("'\"`}) DELETE n //\\,\r\n$x 🔭", "'\"`}) DELETE n //\\,\r\n$x 🔭"),
    ],
    ids=["long", "NUL", "surrogate", "quotes"],
)
def test_awkward_text_is_kept_wherever_it_stands(store, given, kept):
    def page(text):
        found = entry(text, 1, text, state="fetched", reason=text, notes={given: given})
        content = Content(seq=1, title=text, text=text, etag=text, metadata={"title": given})
        return Page(found, content, (Mention(text, 1.0, text, (0,), (1,)),))

    address = url(given, given)
    store.put_concepts([ConceptNode(given, given, (given,))])
    store.commit(batch(page(given), entry("next", 2, given), links={address: {address: 1.0}}))
    assert as_written(store.page(address)) == page(kept)
    assert store.entries([address])[address].inlinks.pages == 1
    assert len(store.claim({given: 1})) == 1
    answer = store.query(
        "MATCH (p:Page {url: $url})-[m:MENTIONS]->(c) RETURN p.text, m.evidence, c.labels",
        {"url": address},
        30,
    )
    assert [list(row.values()) for row in answer.rows] == [[kept, kept, [kept]]]


def test_a_stream_outlasts_commits_and_ties(store):
    store.commit(batch(*(fetched(n, n // 7) for n in range(600))))
    seen = []
    for page in store.pages():
        seen.append(page.entry.url)
        if len(seen) % 200 == 0:
            store.commit(batch(replace(page, content=replace(page.content, title="new"))))
    assert sorted(seen) == sorted(url(n) for n in range(600))


def test_two_writers_that_meet_the_same_concepts_in_opposite_order_both_finish(store, crawls):
    store.put_concepts(graph.CONCEPTS)
    store.commit(batch(entry("hub", 99)))

    def write(handle, first, words):
        for n in range(first, 30, 2):
            page = fetched(n, n, mentions=map(mention, words))
            handle.commit(batch(page, links={url(n): {url("hub"): 1.0}}))

    with ThreadPoolExecutor() as pool:
        handles = [store, crawls.reopen(store)]
        list(pool.map(write, handles, [0, 1], [["star", "moon"], ["moon", "star"]]))
    assert store.page(url("hub")).entry.inlinks == Inlinks(30, 15.0, 30.0, 1.0)
