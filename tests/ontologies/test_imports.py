import gzip
import hashlib
import json

import pytest

from ontologies import documents
from ontologies.errors import OntologyError
from ontologies.load import load
from tests.support.ontology_files import PREFIXES, tree
from tests.support.web import Reply, redirect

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


def test_an_import_is_fetched_only_on_request(files, serve, caplog):
    site = serve({"/core": ANIMAL})
    assert tree(files.load(importing(site.url("/core")))) == {"Dog": []}
    assert site.url("/core") in caplog.text and "--fetch-imports" in caplog.text
    assert site.paths == []
    assert tree(files.load(importing(site.url("/core")), fetch_imports=True)) == BOTH
    assert site.paths == ["/core"]


@pytest.mark.parametrize(
    ("content", "cause"), [(ANIMAL + "\n:a :b", "line 2"), ("my\nnotes", "not an ontology")]
)
def test_an_import_that_cannot_be_read_is_reported_and_the_rest_loads(
    files, caplog, content, cause
):
    files.write("core.owl", content)
    assert tree(files.load(importing("core.owl"))) == {"Dog": []}
    assert cause in caplog.text


def test_a_file_from_the_web_cannot_import_a_local_one(files, serve):
    site = serve({"/dogs": importing("file://" + files.write("core.ttl", ANIMAL))})
    assert tree(load([site.url("/dogs")], fetch_imports=True).taxonomy) == {"Dog": []}


def test_a_url_is_followed_unpacked_and_hashed(files, serve):
    body = gzip.compress(ANIMAL.encode())
    site = serve(
        {"/a.ttl": redirect("/b"), "/b": Reply(body, headers={"Content-Encoding": "gzip"})}
    )
    taxonomy, hashes = load([site.url("/a.ttl")])
    assert tree(taxonomy) == {"Animal": []}
    assert hashes == {"a.ttl": hashlib.sha256(body).hexdigest()}


def test_a_download_has_limits_and_names_its_failure(files, serve, monkeypatch):
    site = serve({"/big": ANIMAL})
    with pytest.raises(OntologyError, match="HTTP 404"):
        load([site.url("/gone")])
    monkeypatch.setattr(documents, "MAX_DOWNLOAD_SECONDS", -1)
    with pytest.raises(OntologyError, match="takes over"):
        load([site.url("/big")])
    monkeypatch.setattr(documents, "MAX_BYTES", 100)
    with pytest.raises(OntologyError, match="more than the limit"):
        load([site.url("/big")])


def test_the_caller_may_do_the_downloading(files, serve):
    site = serve()
    web = {site.url("/dogs"): importing("core").encode(), site.url("/core"): ANIMAL.encode()}
    assert tree(load([site.url("/dogs")], fetch_imports=True, download=web.get).taxonomy) == BOTH
    assert site.paths == []


def test_a_json_ld_context_is_fetched_only_on_request(files, serve):
    site = serve(
        {"/outer": json.dumps({"@context": ["inner", "outer"]}), "/inner": json.dumps(CONTEXT)}
    )
    with pytest.raises(OntologyError, match=r"context .*/outer was not found.*--fetch-imports"):
        files.load(using(site.url("/outer")))
    assert site.paths == []
    assert tree(files.load(using(site.url("/outer")), fetch_imports=True)) == {"dog": []}


def test_a_json_ld_context_is_found_beside_the_file(files):
    files.write("context.jsonld", json.dumps(CONTEXT))
    assert tree(files.load(using({"@import": "http://example.org/context"}))) == {"dog": []}
