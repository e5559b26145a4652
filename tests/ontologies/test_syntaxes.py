import bz2
import gzip
import io
import lzma
import zipfile

import pytest
import rdflib

from ontologies.load import load
from ontologies.readers import owl
from tests.support.ontology_files import SAMPLES, named, names, tree

WRITTEN = ["ttl", "rdf", "owx", "ofn", "omn", "obo", "json"]
CONVERTED = ["nt", "nquads", "trig", "json-ld", "pretty-xml"]


def sample(syntax):
    if syntax in WRITTEN:
        return (SAMPLES / f"pets.{syntax}").read_text("utf-8")
    dataset = rdflib.Dataset()
    graph = dataset.graph(rdflib.URIRef("urn:pets")).parse(SAMPLES / "pets.ttl")
    return (dataset if syntax in ("nquads", "trig") else graph).serialize(format=syntax)


def zipped(data):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr("pets/README.md", "Pets")
        file.writestr("pets/pets.ttl", data)
    return archive.getvalue()


def test_the_sample_means_what_it_says(files):
    pets = files.load(sample("ttl"))
    assert tree(pets) == {
        "animal": [],
        "dog": ["animal"],
        "Pražský krysařík": ["dog"],
        "tail": [],
        "Laika": ["dog"],
    }
    assert names(pets, "PET:0002") == {"dog": "preferred", "hound": "exact", "canine": "broad"}
    assert pets.concepts[1].definition == 'A "tame" wolf.'
    assert named(pets, pets.part_of) == [("tail", "dog")]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("syntax", WRITTEN + CONVERTED)
def test_every_syntax_named_owl_loads_to_one_taxonomy(files, syntax, caplog):
    assert files.load(sample(syntax)).to_data() == files.load(sample("ttl")).to_data()
    assert not caplog.text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("syntax", WRITTEN)
def test_windows_encodings_and_line_ends_change_nothing(files, syntax, encoding):
    saved = ("\n" + sample(syntax)).replace("\n", "\r\n").encode(encoding)
    assert files.load(saved).to_data() == files.load(sample(syntax)).to_data()


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, zipped])
def test_compression_is_told_by_content(files, pack):
    assert files.load(pack(sample("ttl").encode())).to_data() == files.load(sample("ttl")).to_data()


def test_xml_is_read_in_the_encoding_that_it_declares(files):
    saved = sample("rdf").replace("UTF-8", "ISO-8859-2").encode("iso-8859-2")
    assert "Pražský krysařík" in tree(files.load(saved))


def test_turtle_that_only_rdflib_accepts_is_read_with_a_warning(files, caplog):
    taxonomy = files.turtle(':a a owl:Class ;\n rdfs:label "bell\\a" .')
    assert len(taxonomy) == 1
    assert "line 2" in caplog.text


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("pizza.owl", 99 + 5),
        ("pizza.ofn", 99 + 5),
        ("pizza.owx", 101 + 5),
        ("symp.owl", 895),
        ("symp.obo", 895),
        ("symp.json", 895),
        ("DO_infectious_disease_slim.owl", 536),
        ("UAT.rdf", 2275),
        ("unesco-thesaurus.ttl", 4414),
        ("yso-archaeology.ttl", 130),
        ("iaml-instruments.ttl", 419),
        ("eu-publicservice-themes-skosxl.ttl", 31),
        ("periodic-elements.owl", 1 + 214),
        # Its 1,009 classes include rdfs:Class and rdf:Property; 520 are members of enumerations.
        ("schemaorg-29.4.jsonld", 1009 - 2 + 520),
        ("bbc-wildlife.nt", 31),
    ],
)
def test_published_ontologies_have_as_many_concepts_as_they_declare(files, data, name, count):
    assert len(load([str(data / "ontologies" / name)]).taxonomy) == count


def test_three_releases_of_one_ontology_agree(files, data):
    rdf, obo, json = (
        load([str(data / "ontologies" / f"symp.{syntax}")]).taxonomy
        for syntax in ("owl", "obo", "json")
    )
    assert tree(rdf) == tree(obo) == tree(json)
    for taxonomy in (obo, json):
        assert [(c.iri, c.definition, {n.text for n in c.labels}) for c in taxonomy.concepts] == [
            (c.iri, c.definition, {n.text for n in c.labels}) for c in rdf.concepts
        ]


@pytest.mark.parametrize(
    ("name", "imported", "label"),
    [
        ("wine.rdf", "food.rdf", "Shellfish"),
        ("food.rdf", "wine.rdf", "Bordeaux"),
        ("oeo-physical.omn", "oeo-shared.omn", "wind energy"),
    ],
)
def test_published_ontologies_find_their_imports(files, data, name, imported, label):
    taxonomy, hashes = load([str(data / "ontologies" / name)])
    assert list(hashes) == [name, imported]
    assert taxonomy.find(label)


@pytest.mark.parametrize("name", ["pizza.owx", "pizza.ofn", "oeo-shared.omn"])
def test_a_file_read_in_parts_is_the_same_as_one_read_whole(files, data, monkeypatch, name):
    content = (data / "ontologies" / name).read_bytes()
    whole = files.load(content, f"whole/{name}")
    monkeypatch.setattr(owl, "PART_SIZE", 2000)
    assert files.load(content, f"parts/{name}").to_data() == whole.to_data()
