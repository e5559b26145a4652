import os
import resource
import signal
import subprocess
from collections import Counter

import httpx
import pytest
from neo4j import GraphDatabase

from semcrawl import Crawl, InputError
from semcrawl.analysis.analyser import Analyser
from tests.conftest import ROOT
from tests.support.crawls import (
    OWL,
    QUICK,
    run_command,
    start_command,
    stored_graph,
    tangled_site,
    wait_until,
)
from tests.support.web import html


def unbroken(crawl, site, tmp_path):
    graph = stored_graph(crawl(site.url(), out=tmp_path / "unbroken").folder)
    site.log.clear()
    return graph


def test_kills_lose_nothing_and_repeat_only_what_was_in_flight(
    crawl, serve, out, tmp_path, store_uri
):
    site = serve(tangled_site(80))
    expected = unbroken(crawl, site, tmp_path)
    store = ("--store", store_uri) if store_uri else ()
    command = ("crawl", site.url(), *QUICK, "--per-host", "3", "--out", out, *store)
    for requests in (7, 30, 55):
        process = start_command(*command)
        wait_until(lambda requests=requests: len(site.paths) >= requests)
        process.kill()
        process.communicate()
        command = ("resume", out)
    Crawl(out).resume()
    assert stored_graph(out) == expected
    assert len(site.paths) <= 80 + 3 * 3


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_stops_cleanly_and_no_page_is_fetched_twice(serve, out, how):
    site = serve(tangled_site(40))
    process = start_command("crawl", site.url(), *QUICK, "--delay", "0.1", "--out", out)
    # The first pages load dictionaries, which on a busy machine outlasts an interrupt's grace.
    wait_until(lambda: len(site.paths) >= 5)
    with pytest.raises(InputError, match="already running"):
        Crawl(out).resume()
    process.send_signal(how)
    stdout, stderr = process.communicate()
    assert process.returncode == 130 and "Traceback" not in stderr
    assert "interrupted" in stdout and "semcrawl resume" in stdout
    Crawl(out).resume(delay=0)
    assert Counter(site.paths) == Counter(site.routes.keys())


def test_a_full_disk_is_named_and_resume_goes_on(crawl, serve, out, tmp_path):
    site = serve(tangled_site(80))
    expected = unbroken(crawl, site, tmp_path)

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))

    done = run_command("crawl", site.url(), *QUICK, "--out", out, preexec_fn=small_disk)
    assert done.returncode == 1 and "disk" in done.stderr
    assert 0 < Crawl(out).status().fetched < 80
    Crawl(out).resume()
    assert stored_graph(out) == expected


def test_a_crawl_outlives_a_crash_and_restart_of_neo4j(crawl, serve, out, tmp_path, neo4j_uri):
    """On a server of its own, since the other tests are using theirs."""
    site = serve(tangled_site(40))
    expected = unbroken(crawl, site, tmp_path)
    env = os.environ | {"NEO4J_RUN_DIR": str(tmp_path / "neo4j")}

    def server(verb):
        script = [ROOT / "scripts" / "neo4j", verb]
        return subprocess.run(script, env=env, stdout=subprocess.PIPE, text=True, check=True).stdout

    def crash():
        os.kill(int((tmp_path / "neo4j" / "pid").read_text()), signal.SIGKILL)

    try:
        exports = (line.removeprefix("export ").split("=") for line in server("start").splitlines())
        env |= {name: value.strip("'") for name, value in exports}
        flags = ("--delay", "0.2", "--store", env["NEO4J_URI"], "--out", out)
        process = start_command("crawl", site.url(), *QUICK, *flags, env=env)
        wait_until(lambda: len(site.paths) >= 5)
        crash()
        assert f"NEO4J_URI={env['NEO4J_URI']}\n" in server("restart")
        assert "Traceback" not in process.communicate()[1]
        assert run_command("resume", out, "--delay", "0", env=env).returncode == 0
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("NEO4J_PASSWORD", env["NEO4J_PASSWORD"])
            assert stored_graph(out) == expected
        browser = server("status").partition("Browser: ")[2].strip()
        assert "Neo4j Browser" in httpx.get(browser, trust_env=False).text
        with GraphDatabase.driver(
            env["NEO4J_URI"], auth=("neo4j", env["NEO4J_PASSWORD"])
        ) as driver:
            assert "Page" in driver.execute_query("CALL apoc.meta.schema()").records[0]["value"]
    finally:
        server("stop")
    assert run_command("neo4j", "status", env=env).returncode == 1
    assert len(site.paths) <= 41


def test_a_start_that_was_killed_before_its_store_was_made_can_be_resumed(crawl, serve, out):
    crawl(serve({"/": html("Owl", OWL)}).url())
    for file in out.glob("*.sqlite*"):
        file.unlink()
    with pytest.raises(InputError):
        Crawl(out).resume()
    (out / "starting").touch()
    assert Crawl(out).resume().relevant == 1


def test_a_page_that_breaks_the_analysis_fails_alone(crawl, serve, monkeypatch):
    steps = Analyser.analysing
    monkeypatch.setattr(
        Analyser, "analysing", lambda self, page: 1 / 0 if "bad" in page.url else steps(self, page)
    )
    site = serve({"/": html("Home", "", ["/bad", "/owl"]), "*": html("Owl", OWL)})
    status = crawl(site.url(), workers=1).status()
    assert (status.fetched, status.reasons["failed"]) == (2, {"analysis error": 1})
