import shutil

import pytest

from ontologies.errors import OntologyError
from ontologies.load import load
from tests.conftest import unavailable
from tests.support.ontology_files import tree


@pytest.fixture
def java():
    if not shutil.which("java"):
        unavailable("no Java")


def test_a_defined_class_finds_its_members(files, data, java):
    def vegetarian(**options):
        pizza = load([str(data / "ontologies" / "pizza.owx")], **options).taxonomy
        (top,) = pizza.find("VegetarianPizza")
        return {pizza.concepts[c].iri.partition("#")[2] for c in pizza.descendants(top)}

    assert vegetarian() == {"VegetarianPizza"}
    members = vegetarian(reason=True)
    assert {"Margherita", "Soho", "Fiorentina"} <= members
    assert not {"American", "Napoletana", "IceCream"} & members


def test_reasoning_survives_punning_and_dates_and_stays_off_the_network(files, serve, java):
    site = serve()
    taxonomy = files.turtle(
        f"""@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
        :o a owl:Ontology ; owl:imports <{site.url("/other.owl")}> .
        :eats a owl:ObjectProperty . :born a owl:DatatypeProperty ; rdfs:range xsd:date .
        :Meat a owl:Class, owl:AnnotationProperty .
        :Carnivore a owl:Class ; owl:equivalentClass
            [ a owl:Restriction ; owl:onProperty :eats ; owl:someValuesFrom :Meat ] .
        :steak a :Meat .
        :Rex a owl:NamedIndividual ; :eats :steak ; :born "2020-02-02"^^xsd:date .""",
        reason=True,
    )
    assert tree(taxonomy)["Rex"] == ["Carnivore"]
    assert site.paths == []


def test_an_inconsistent_ontology_is_named_as_such(files, java):
    with pytest.raises(OntologyError, match="is inconsistent"):
        files.turtle(
            ":A a owl:Class ; owl:disjointWith :B . :B a owl:Class . :x a :A, :B .", reason=True
        )


def test_without_java_the_error_says_what_to_install(files, monkeypatch):
    monkeypatch.setenv("PATH", str(files.folder))
    with pytest.raises(OntologyError, match="needs Java"):
        files.turtle(":A a owl:Class .", reason=True)
