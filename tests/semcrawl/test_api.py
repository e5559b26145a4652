import asyncio
import json

import pytest

import semcrawl
from semcrawl import Crawl, InputError
from tests.support.crawls import BIRDS, EXAMPLES, OWL, tangled_site
from tests.support.web import html


def example():
    return semcrawl.Settings.from_file(EXAMPLES / "birds.toml")


def test_every_public_name_can_be_imported():
    assert all(getattr(semcrawl, name).__name__ == name for name in semcrawl.__all__)


def test_the_blocking_call_works_inside_a_running_loop_as_in_a_notebook(out):
    async def cell():
        return semcrawl.crawl(out=out, settings=example(), max_pages=3)

    assert asyncio.run(cell()).status().requests == 3


def test_a_cancelled_crawl_keeps_what_it_fetched(serve, out):
    site = serve(tangled_site(50))

    async def cancel_at_three():
        def watch(progress):
            if progress.requests == 3:
                task.cancel()

        settings = {"ontology": BIRDS, "delay": 0, "embeddings": False}
        work = semcrawl.crawl_async(site.url(), out=out, on_progress=watch, **settings)
        await (task := asyncio.create_task(work))

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(cancel_at_three())
    status = Crawl(out).status()
    assert (status.state, status.fetched) == ("interrupted", len(site.paths))
    assert status.fetched < 10


def test_rows_become_a_dataframe_even_when_there_are_none(out):
    done = semcrawl.crawl(out=out, settings=example(), max_pages=2)
    query = "MATCH (p:Page) WHERE p.seq <= $n RETURN p.seq AS seq, p.title AS title ORDER BY seq"
    assert done.query(query, {"n": 2}).to_dataframe()["seq"].tolist() == [1, 2]
    assert list(done.query(query, {"n": 0}).to_dataframe().columns) == ["seq", "title"]


def test_resume_works_after_the_ontology_is_gone(crawl, serve, tmp_path):
    copy = tmp_path / "birds.ttl"
    copy.write_bytes(BIRDS.read_bytes())
    site = serve({"/": html("Home", "", ["/owl"]), "/owl": html("Owl", OWL)})
    done = crawl(site.url(), ontology=copy, max_pages=1)
    copy.unlink()
    assert done.resume(max_pages=2).relevant == 1
    with pytest.raises(InputError, match="topic can't be changed"):
        done.resume(topic="owl")


def test_delete_frees_the_name_and_spares_the_users_files(crawl, serve, out, store_uri):
    site = serve({"/": html("Owl", OWL)})
    done = crawl(site.url(), store=store_uri)
    done.query("MATCH (p:Page) RETURN count(p)")
    done.delete()
    assert not out.exists()
    done = crawl(site.url(), store=store_uri)
    (out / "notes.txt").write_text("mine")
    done.delete()
    assert [file.name for file in out.iterdir()] == ["notes.txt"]


def test_a_name_that_is_taken_in_neo4j_is_refused(crawl, serve, out, tmp_path, neo4j_uri):
    site = serve({"/": html("Owl", OWL)})
    crawl(site.url(), store=neo4j_uri)
    with pytest.raises(InputError, match=out.name):
        crawl(site.url(), store=neo4j_uri, name=out.name, out=tmp_path / "other")
    assert not (tmp_path / "other").exists()


def test_a_crawl_in_a_newer_format_is_refused(out):
    semcrawl.crawl(out=out, settings=example(), max_pages=1)
    manifest = out / "crawl.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format_version": 99}))
    with pytest.raises(InputError, match="Upgrade semcrawl"):
        Crawl(out)
