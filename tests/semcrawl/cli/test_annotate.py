"""`semcrawl annotate`, run as a user runs it."""

import json
import subprocess
import sys

import pytest

ONTOLOGY = """
@prefix : <http://example.org/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:Bird a owl:Class .
:Goose a owl:Class ; rdfs:subClassOf :Bird ; rdfs:label "goose"@en , "Gans"@de .
:Crane a owl:Class ; rdfs:subClassOf :Bird ; rdfs:label "crane"@en .
"""


@pytest.fixture
def annotate(tmp_path):
    (tmp_path / "birds.ttl").write_text(ONTOLOGY)

    def run(*arguments):
        command = [sys.executable, "-m", "semcrawl", "annotate", *map(str, arguments)]
        return subprocess.run(
            [*command, "--ontology", tmp_path / "birds.ttl", "--format", "json"],
            capture_output=True,
            text=True,
        )

    return run


def test_offsets_index_a_text_file_as_it_is(annotate, tmp_path):
    text = "Notes\n\n\n   Two   geese  flew by the café, and one   goose stayed.\n"
    (tmp_path / "notes.txt").write_text(text, "utf-8")
    rows = json.loads(annotate(tmp_path / "notes.txt").stdout)
    assert [(row["iri"], row["label"]) for row in rows] == [
        ("http://example.org/Goose", "goose")
    ] * 2
    assert [text[row["start"] : row["end"]] for row in rows] == ["geese", "goose"]
    assert [row["text"] for row in rows] == ["geese", "goose"]


def test_a_url_is_fetched_and_its_markup_is_not_annotated(annotate, serve):
    site = serve({"/": "<p class='goose'>Wir sahen die <b>Gänse</b> auf dem Feld.</p>"})
    rows = json.loads(annotate(site.url("/")).stdout)
    assert [(row["label"], row["text"]) for row in rows] == [("goose", "Gänse")]


def test_doubtful_matches_are_listed_only_on_request(annotate, tmp_path):
    (tmp_path / "site.txt").write_text("The crane lifted the steel beams.")
    run = annotate(tmp_path / "site.txt")
    assert (json.loads(run.stdout), run.returncode) == ([], 0)
    assert "--all" in run.stderr
    (row,) = json.loads(annotate(tmp_path / "site.txt", "--all").stdout)
    assert (row["text"], row["counts"]) == ("crane", False)


def test_a_missing_file_is_bad_input(annotate, tmp_path):
    run = annotate(tmp_path / "absent.html")
    assert run.returncode == 2
    assert "absent.html" in run.stderr
    assert "Traceback" not in run.stderr


def test_example_pages_alone_make_the_topic(tmp_path):
    page = tmp_path / "notes.txt"
    page.write_text("Sourdough needs rye flour. Bake the sourdough slowly.")
    command = [sys.executable, "-m", "semcrawl", "annotate", page, "--example", page]
    run = subprocess.run([*command, "--format", "json"], capture_output=True, text=True)
    assert "rye flour" in [row["text"] for row in json.loads(run.stdout)]
