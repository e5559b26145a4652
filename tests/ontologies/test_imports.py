import gzip
import json

import pytest

from ontologies.errors import OntologyError
from ontologies.load import load
from tests.support.ontology_files import PREFIXES, tree

WEB = "http://web.test/"
ANIMAL = PREFIXES + ":Animal a owl:Class ."
BOTH = {"Animal": [], "Dog": ["Animal"]}
CATALOG = '<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">{}</catalog>'
CONTEXT = {"@context": {"@vocab": "http://www.w3.org/2004/02/skos/core#", "id": "@id"}}


def importing(iri):
    return PREFIXES + f":dogs owl:imports <{iri}> . :Dog rdfs:subClassOf :Animal ."


def using(context):
    return json.dumps({"@context": context, "id": "urn:dog", "@type": "Concept"})


@pytest.mark.parametrize(
    "neighbours",
    [
        {"core.owl": ANIMAL},
        {"imports/Core.ttl.gz": gzip.compress(ANIMAL.encode())},
        {"renamed.ttl": ANIMAL + " <http://example.org/v1/core.owl> a owl:Ontology ."},
        {
            "core.owl": PREFIXES + ":Wrong a owl:Class .",
            "far away/a.ttl": ANIMAL,
            "catalog-v001.xml": CATALOG.format(
                '<group xml:base="far%20away/">'
                '<uri name="http://example.org/v1/core.owl" uri="a.ttl"/></group>'
            ),
        },
        {
            "mirror/v1/core.owl": ANIMAL,
            "catalog-v001.xml": CATALOG.format(
                '<rewriteURI uriStartString="http://example.org/" rewritePrefix="mirror/"/>'
            ),
        },
    ],
    ids=["name", "stem", "own IRI", "catalog", "rewrite"],
)
def test_an_import_is_found_on_disk(files, neighbours, caplog):
    for name, content in neighbours.items():
        files.write(name, content)
    assert tree(files.load(importing("http://example.org/v1/core.owl"))) == BOTH
    assert not caplog.text


def test_an_import_is_fetched_only_on_request(files, caplog):
    web = {WEB + "core": ANIMAL.encode()}
    assert tree(files.load(importing(WEB + "core"), download=web.get)) == {"Dog": []}
    assert WEB + "core" in caplog.text and "--fetch-imports" in caplog.text
    assert tree(files.load(importing(WEB + "core"), download=web.get, fetch_imports=True)) == BOTH


@pytest.mark.parametrize(
    ("content", "cause"), [(ANIMAL + "\n:a :b", "line 2"), ("my\nnotes", "not an ontology")]
)
def test_an_import_that_cannot_be_read_is_reported_and_the_rest_loads(
    files, caplog, content, cause
):
    files.write("core.owl", content)
    assert tree(files.load(importing("core.owl"))) == {"Dog": []}
    assert cause in caplog.text


def test_a_file_from_the_web_cannot_import_a_local_one(files):
    web = {WEB + "dogs": importing("file://" + files.write("core.ttl", ANIMAL)).encode()}
    assert tree(load([WEB + "dogs"], fetch_imports=True, download=web.get).taxonomy) == {"Dog": []}


def test_a_file_from_the_web_imports_relative_to_its_url(files):
    web = {WEB + "dogs": importing("core").encode(), WEB + "core": ANIMAL.encode()}
    assert tree(load([WEB + "dogs"], fetch_imports=True, download=web.get).taxonomy) == BOTH


def test_a_json_ld_context_is_fetched_only_on_request(files):
    web = {
        WEB + "outer": json.dumps({"@context": ["inner", "outer"]}).encode(),
        WEB + "inner": json.dumps(CONTEXT).encode(),
    }
    document = using(WEB + "outer")
    with pytest.raises(OntologyError, match=r"context .*/outer was not found.*--fetch-imports"):
        files.load(document, download=web.get)
    assert tree(files.load(document, download=web.get, fetch_imports=True)) == {"dog": []}


def test_a_json_ld_context_is_found_beside_the_file(files):
    files.write("context.jsonld", json.dumps(CONTEXT))
    assert tree(files.load(using({"@import": "http://example.org/context"}))) == {"dog": []}
