import csv
import os
import socket
import subprocess
import sys

import pytest

import semcrawl
from tests.support.crawls import BIRDS, EXAMPLES, OWL, QUICK, json_rows, run_command
from tests.support.web import html

EXAMPLE = ("--config", EXAMPLES / "birds.toml")


@pytest.fixture(scope="module")
def birds(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cli") / "birds"
    semcrawl.crawl(out=folder, settings=semcrawl.Settings.from_file(EXAMPLES / "birds.toml"))
    return folder


def test_a_crawl_shows_progress_and_a_summary_and_resumes_to_a_new_total(out):
    done = run_command("crawl", *EXAMPLE, "--max-pages", "4", "--out", out)
    assert done.returncode == 0
    assert "frontier" in done.stderr and "Harvest rate" in done.stdout
    assert f"semcrawl resume {out} --max-pages 8" in done.stdout
    assert run_command("resume", out, "--max-pages", "6").returncode == 0
    assert [row["requests"] for row in json_rows("status", out)] == [6]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--ontology", "missing.owl"), "missing.owl"),
        (("--concept", "curlw"), "curlew"),
        (("ftp://files.example/",), "not a valid http"),
        (("--strategy", "deafult"), "deafult"),
        (("--replay", "missing.warc"), "missing.warc"),
        (("--max-pages", "-1"), "max_pages"),
    ],
)
def test_bad_input_gets_one_message_and_nothing_is_written(tmp_path, flags, message):
    done = run_command("crawl", *EXAMPLE, *flags, "--out", tmp_path / "new" / "crawl")
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_an_unreachable_neo4j_and_a_wrong_password_are_told_apart(out, neo4j_uri):
    with socket.socket() as ours:  # Bound, so that nobody else can be listening there.
        ours.bind(("127.0.0.1", 0))
        nowhere = f"bolt://127.0.0.1:{ours.getsockname()[1]}"
        unreachable = run_command("crawl", *EXAMPLE, "--store", nowhere, "--out", out)
    env = os.environ | {"NEO4J_PASSWORD": "wrong"}
    refused = run_command("crawl", *EXAMPLE, "--store", neo4j_uri, "--out", out, env=env)
    assert unreachable.returncode == 1 and nowhere in unreachable.stderr
    assert refused.returncode == 2 and "NEO4J_PASSWORD" in refused.stderr
    assert not out.exists()


def test_crawl_overwrites_neither_a_crawl_nor_other_files(birds, tmp_path):
    assert "semcrawl resume" in run_command("crawl", *EXAMPLE, "--out", birds).stderr
    (tmp_path / "topic.json").write_text("mine")
    assert run_command("crawl", *EXAMPLE, "--out", tmp_path).returncode == 2
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_query_takes_parameters_and_files(birds, tmp_path):
    file = tmp_path / "q.cypher"
    file.write_text("\ufeffRETURN $n + 1 AS n, $word AS word,\r\n $crawl AS name;\r\n")
    rows = json_rows("query", birds, "--file", file, "--param", "n=1", "--param", "word=it's")
    assert rows == [{"n": 2, "word": "it's", "name": "birds"}]


@pytest.mark.parametrize("cypher", ["MATCH (p RETURN p", "MATCH (p:Page) DETACH DELETE p", "nope"])
def test_bad_cypher_is_bad_input(birds, cypher):
    done = run_command("query", birds, cypher)
    assert (done.returncode, done.stdout) == (2, "")


def test_page_text_stays_text_in_terminals_and_spreadsheets(birds):
    query = ("query", birds, "RETURN $t AS t, -1 AS n", "--param", "t==1+[bold]\x1b[2J")
    assert "=1+[bold]\ufffd[2J" in run_command(*query).stdout
    cells = list(csv.reader(run_command(*query, "--format", "csv").stdout.splitlines()))
    assert cells[1] == ["'=1+[bold]\ufffd[2J", "-1"]
    assert json_rows(*query)[0]["t"] == "=1+[bold]\x1b[2J"


def test_the_summary_says_how_to_reach_what_was_left_out(serve, out):
    other = serve()
    shell = '<div id="root"></div><script src="/app.js"></script>'
    site = serve({"/": html("Owl", OWL, [other.url(), "/app"]), "/app": shell})
    summary = run_command("crawl", site.url(), *QUICK, "--out", out).stdout
    assert "1 × private address (--allow-private" in summary
    assert "1 × script-only page (--render" in summary


def test_delete_asks_first(crawl, serve, out, tmp_path):
    crawl(serve({"/": html("Owl", OWL)}).url(), ontology=BIRDS)
    assert run_command("delete", out).returncode == 1 and out.exists()
    (tmp_path / "yes").write_text("y\n")
    with (tmp_path / "yes").open() as answer:
        assert run_command("delete", out, stdin=answer).returncode == 0
    assert not out.exists()


@pytest.mark.parametrize("command", ["--help", "status", "query"])
def test_quick_commands_import_nothing_heavy(birds, command):
    heavy = {"spacy", "nltk", "rdflib", "sklearn", "scipy", "trafilatura", "onnxruntime", "neo4j"}
    heavy |= {"pyarrow", "pandas", "httpx", "aiohttp", "owlready2", "ray", "numpy"}
    args = {"--help": [], "status": [birds], "query": [birds, "MATCH (p:Page) RETURN count(p)"]}
    semcrawl.Crawl(birds).query("RETURN 1")
    python = [sys.executable, "-X", "importtime", "-m", "semcrawl"]
    done = subprocess.run([*python, command, *args[command]], capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "typer" in imported
    assert not imported & heavy
