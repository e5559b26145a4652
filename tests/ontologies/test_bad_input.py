import gzip

import pytest

from ontologies import documents
from ontologies.errors import OntologyError
from ontologies.load import load
from ontologies.readers import owl
from tests.support.ontology_files import PREFIXES, SAMPLES

RDF_XML = (
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"'
    ' xmlns:s="http://www.w3.org/2000/01/rdf-schema#">'
    '<s:Class rdf:about="urn:a"><s:label>{}</s:label></s:Class></rdf:RDF>'
)
LAUGHS = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(9))
DEEP = 50_000


@pytest.mark.parametrize(
    ("syntax", "good", "bad"),
    [
        ("ttl", '"tail" ;', '"tail" ; ; ,'),
        ("ttl", ":PET_0005 a", "nowhere:PET_0005 a"),
        ("rdf", "hound</oio:hasExactSynonym>", "hound</oio:other>"),
        ("rdf", 'rdfs:label="tail"', 'rdfs:label="&nothing;"'),
        ("rdf", 'rdfs:label="tail"', 'rdf:nodeID="tail"'),
        ("owx", "<ClassAssertion>", "<ClassAssertion><Class/>"),
        ("ofn", "SubClassOf(:PET_0003 :PET_0002)", "SubClassOf(:PET_0003)"),
        ("ofn", "oio:hasBroadSynonym", "nowhere:hasBroadSynonym"),
        ("omn", "Types: PET_0002", "Types: ?"),
        ("obo", '"canine" BROAD', '"canine BROAD'),
        ("obo", "name: tail", "name tail"),
        ("json", '"lbl": "tail"', '"lbl" "tail"'),
    ],
)
@pytest.mark.parametrize("part_size", [owl.PART_SIZE, 1])
def test_a_syntax_error_names_file_and_line(files, monkeypatch, part_size, syntax, good, bad):
    monkeypatch.setattr(owl, "PART_SIZE", part_size)
    text = (SAMPLES / f"pets.{syntax}").read_text("utf-8")
    line = text[: text.index(good)].count("\n") + 1
    with pytest.raises(OntologyError, match=rf"^test\.owl, line {line}: not valid"):
        files.load(text.replace(good, bad))


def test_a_published_syntax_error_names_its_line(files, data):
    with pytest.raises(OntologyError, match=r"syntax-error\.ttl, line 2064:"):
        load([str(data / "ontologies" / "iaml-instruments-syntax-error.ttl")])


@pytest.mark.parametrize("syntax", ["ttl", "rdf", "owx", "ofn", "json"])
def test_a_file_that_is_cut_short_is_refused(files, syntax):
    with pytest.raises(OntologyError, match="line"):
        files.load((SAMPLES / f"pets.{syntax}").read_bytes()[:-12])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        ("<!DOCTYPE html><html><body>Sign in", "web page"),
        (b"%PDF-1.7\n", "not plain text"),
        (bytes(range(256)) * 9, "not plain text"),
        ("404: Not Found", "no syntax that is known"),
        ("this is not an ontology\n", "no syntax that is known"),
        ('<?xml version="1.0"?><rss/>', "root <rss>"),
        ('{"name": "x"}', "neither JSON-LD"),
        ('{"graphs": [{"nodes": [{"lbl": "x"}]}]}', "lacks 'id'"),
        ('{"graphs": [{"nodes": [{"id": 7}]}]}', "wrong type"),
        (gzip.compress(b"dog\ncat\n" * 99)[:-12], "can't be unpacked"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_what_is_no_ontology_is_named_for_what_it_is(files, content, cause):
    with pytest.raises(OntologyError, match=cause):
        files.load(content)


def test_a_missing_file_suggests_its_neighbour(files):
    path = files.write("pizza.owl", "")
    with pytest.raises(OntologyError, match=r"no ontology file .*Did you mean pizza\.owl"):
        load([path.replace("pizza", "piza")])
    with pytest.raises(OntologyError, match="is a folder"):
        load([str(files.folder)])


def test_an_entity_cannot_read_a_file(files):
    private = files.write("private.txt", "confidential")
    with pytest.raises(OntologyError, match="would read another file"):
        files.load(f'<!DOCTYPE x [<!ENTITY e SYSTEM "file://{private}">]>' + RDF_XML.format("&e;"))


def test_an_external_dtd_is_not_fetched(files, serve):
    site = serve()
    assert len(files.load(f'<!DOCTYPE x SYSTEM "{site.url("/x.dtd")}">' + RDF_XML.format("a"))) == 1
    assert site.paths == []


@pytest.mark.parametrize(
    ("entities", "text"),
    [
        ('<!ENTITY e0 "ha">' + LAUGHS, "&e9;"),
        (f'<!ENTITY e "{"a" * 50_000}">', "&e;" * 50_000),
        ('<!ENTITY a "&b;"><!ENTITY b "&a;">', "&a;"),
    ],
    ids=["nested", "repeated", "circular"],
)
def test_entities_cannot_swell(files, entities, text):
    with pytest.raises(OntologyError, match="entities expand beyond the limit"):
        files.load(f"<!DOCTYPE x [{entities}]>" + RDF_XML.format(text))


@pytest.mark.parametrize(
    "content",
    [
        RDF_XML.format("<s:a>" * DEEP + "</s:a>" * DEEP),
        "Ontology(SubClassOf(:A " + "ObjectComplementOf(" * DEEP + ":B" + ")" * (DEEP + 2),
        "Ontology: Class: A SubClassOf: " + "p some " * DEEP + "B",
        '{"@id": "urn:a", "urn:p":' * 500 + "1" + "}" * 500,
        '{"@id": "urn:a", "urn:p":' * DEEP + "1" + "}" * DEEP,
        PREFIXES + ":a :p " + "<<( :a :p " * DEEP + ":b" + " )>>" * DEEP + " .",
    ],
    ids=["xml", "functional", "manchester", "json", "deeper json", "triple terms"],
)
def test_nesting_past_the_limit_is_refused(files, content):
    with pytest.raises(OntologyError, match="deeper than the limit"):
        files.load(content)


def test_deep_or_circular_class_expressions_end(files):
    nested = "[ owl:intersectionOf ( " * 5000 + ":Top" + " ) ]" * 5000
    taxonomy = files.turtle(f"""
        :Top a owl:Class . :A rdfs:subClassOf {nested}, _:x .
        _:x owl:intersectionOf _:list . _:list rdf:first _:x ; rdf:rest _:list .""")
    assert taxonomy.parents == [(1,), ()]


def test_a_compression_bomb_is_refused(files):
    with pytest.raises(OntologyError, match="unpacks to more than the limit of 64 MiB"):
        files.load(gzip.compress(bytes(1 << 20)) * 100)


def test_a_file_past_the_size_limit_is_refused_unread(files):
    path = files.write("huge.owl", "")
    with (files.folder / "huge.owl").open("wb") as sparse:
        sparse.truncate(documents.MAX_BYTES + 1)
    with pytest.raises(OntologyError, match="more than the limit of 1,024 MiB"):
        load([path])
