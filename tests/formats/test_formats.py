"""A crawl stored by any release opens whole. Never remake or edit the archives here."""

import json
from contextlib import ExitStack
from pathlib import Path
from zipfile import ZipFile

import pytest
from filelock import FileLock

from graphstore.connect import create_store
from graphstore.model import FORMAT_VERSION, CrawlInfo, Lookup
from scripts.keep_format import driver
from semcrawl import Crawl
from semcrawl.folder.manifest import CrawlFolder
from tests.conftest import ROOT
from tests.support.crawls import stored_graph
from tests.support.interrupts import cut_short

ARCHIVE = str(ROOT / "examples/registry/web.warc")
VERSION = "MATCH (c:Crawl {crawl: $crawl}) RETURN c.format_version AS version"


def restore_in_neo4j(folder, uri):
    """Write the nodes and edges just as they were, and point the folder to them."""
    create_store(folder, CrawlInfo(folder.parent.name, "", "", {}), uri).delete()  # The indexes.
    nodes = json.loads((folder / "neo4j.json").read_text())
    with driver(uri) as server:
        server.execute_query(
            "UNWIND $nodes AS node CREATE (n:$(node.labels)) SET n = node.properties", nodes=nodes
        )
        server.execute_query(
            "UNWIND $nodes AS node UNWIND node.edges AS edge "
            "MATCH (a:Semcrawl {_key: node.properties._key}), (b:Semcrawl {_key: edge[2]}) "
            "CREATE (a)-[e:$(edge[0])]->(b) SET e = edge[1]",
            nodes=nodes,
        )
    (folder / "graph.sqlite").unlink()
    manifest = json.loads((folder / "crawl.json").read_text())
    manifest["settings"]["store"] = uri
    (folder / "crawl.json").write_text(json.dumps(manifest))


@pytest.fixture
def version():
    """The format to restore, where a test names no other."""
    return 1


@pytest.fixture
def kept(version, store_uri, out, tmp_path_factory):
    """The kept crawl, restored. Its name is fixed, so test workers take turns with it in Neo4j."""
    with ZipFile(Path(__file__).with_name(f"format-{version}.zip")) as archive:
        archive.extractall(out)
    with ExitStack() as stack:
        if store_uri:
            stack.enter_context(FileLock(tmp_path_factory.getbasetemp().parent / "formats.lock"))
            restore_in_neo4j(out, store_uri)
        yield Crawl(out)
        Crawl(out).delete(graph=True)


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_crawl_gives_the_same_answers_and_resumes(version, kept, out):
    for question, rows in json.loads((out / "answers.json").read_text()).items():
        assert kept.query(question) == rows != []
    assert kept.query(VERSION) == [{"version": version}], "reading changes nothing"
    before = kept.status().requests
    assert kept.resume(max_pages=before + 1, replay=ARCHIVE).requests == before + 1
    assert kept.query(VERSION) == [{"version": FORMAT_VERSION}]


def test_the_migration_from_format_1_finds_the_subjects(kept):
    subjects = """MATCH (p:Page {crawl: $crawl})-[:HAS_SUBJECT]->(c:Concept)
        OPTIONAL MATCH (p)-[m:MENTIONS]->(c) RETURN DISTINCT m.count > 0 AS mentioned"""
    kept.resume(replay=ARCHIVE)
    assert kept.query(subjects) == [{"mentioned": True}]


def test_the_migration_from_format_1_indexes_and_counts_the_pages(kept, out):
    with CrawlFolder.open(out).opened() as store:
        before = store.counts(), store.queued(9)
    kept.resume(replay=ARCHIVE)
    with CrawlFolder.open(out).opened() as store:
        assert (store.counts(), store.queued(9)) == before
        for page in store.pages(["fetched"], text=False):
            assert page in store.find([Lookup("text_key", page.content.content_hash)])


def test_a_killed_migration_loses_nothing_and_is_finished(kept, out):
    before = stored_graph(out)
    cut_short("SIGKILL", "semcrawl.folder.manifest:CrawlFolder.saved", "resume", out)
    assert (kept.status().state, stored_graph(out)) == ("migration unfinished", before)
    assert kept.resume(replay=ARCHIVE).state == "page limit"
    assert json.loads((out / "crawl.json").read_text())["format_version"] == FORMAT_VERSION
