"""Time and memory to load generated ontologies: cold, from the cache, and beside rdflib's parse.

Run as `python -m benchmarks.ontology_loading [CONCEPTS]`. It exits with 1 if a target is missed.
"""

import multiprocessing
import os
import random
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from ontologies.load import load

CONCEPTS = 300_000
MAX_MEGABYTES = 2000
MIN_CACHE_GAIN = 10
MAX_GROWTH = 1.5
"""The time for each concept at full size, over that at a tenth of it. Linear time gives 1."""

OBO = "http://purl.obolibrary.org/obo/GEN_"
NAMESPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
}


class Term(NamedTuple):
    number: int
    label: str
    synonym: str
    definition: str
    parents: list[int]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def terms(count: int) -> Iterator[Term]:
    """A random tree in which one term in five has a second parent."""
    rng = random.Random(0)
    words = ["".join(rng.choices("aeioubdgklmnprst", k=7)) for _ in range(20_000)]
    for number in range(count):
        parents = rng.sample(range(number), min(number, 1 + (number % 5 == 0)))
        label, synonym, definition = (" ".join(rng.choices(words, k=k)) for k in (2, 3, 12))
        yield Term(number, label, synonym, definition, parents)


def turtle(count: int) -> Iterator[str]:
    yield f"@prefix : <{OBO}> .\n@prefix skos: <{NAMESPACES['skos']}> .\n"
    for term in terms(count):
        yield f':{term.number} a skos:Concept ; skos:prefLabel "{term.label}"@en ;\n'
        yield from (f"  skos:broader :{parent} ;\n" for parent in term.parents)
        yield f'  skos:altLabel "{term.synonym}"@en ; skos:definition "{term.definition}"@en .\n'


def rdf_xml(count: int) -> Iterator[str]:
    yield "<rdf:RDF" + "".join(f' xmlns:{p}="{iri}"' for p, iri in NAMESPACES.items()) + ">\n"
    for term in terms(count):
        yield f'<owl:Class rdf:about="{OBO}{term.number}"><rdfs:label>{term.label}</rdfs:label>\n'
        yield from (f'<rdfs:subClassOf rdf:resource="{OBO}{p}"/>\n' for p in term.parents)
        yield f"<skos:altLabel>{term.synonym}</skos:altLabel>\n"
        yield f"<skos:definition>{term.definition}</skos:definition></owl:Class>\n"
    yield "</rdf:RDF>\n"


def obo(count: int) -> Iterator[str]:
    yield "format-version: 1.2\n"
    for term in terms(count):
        yield f"\n[Term]\nid: GEN:{term.number}\nname: {term.label}\n"
        yield f'def: "{term.definition}" []\nsynonym: "{term.synonym}" EXACT []\n'
        yield from (f"is_a: GEN:{parent}\n" for parent in term.parents)


def functional(count: int) -> Iterator[str]:
    yield f"Prefix(:=<{OBO}>)\nPrefix(skos:=<{NAMESPACES['skos']}>)\nOntology(\n"
    for term in terms(count):
        yield f"Declaration(Class(:{term.number}))\n"
        yield f'AnnotationAssertion(rdfs:label :{term.number} "{term.label}")\n'
        yield f'AnnotationAssertion(skos:altLabel :{term.number} "{term.synonym}")\n'
        yield f'AnnotationAssertion(skos:definition :{term.number} "{term.definition}")\n'
        yield from (f"SubClassOf(:{term.number} :{parent})\n" for parent in term.parents)
    yield ")\n"


WRITERS = {"Turtle": turtle, "RDF/XML": rdf_xml, "OBO": obo, "functional": functional}


def with_semcrawl(path: Path, count: int) -> object:
    taxonomy = load([str(path)]).taxonomy
    assert len(taxonomy) == count
    return taxonomy


def with_rdflib(path: Path, count: int) -> object:
    import rdflib

    return rdflib.Graph().parse(path, format="turtle")


def measure(loader: Callable[[Path, int], object], path: Path, count: int) -> Cost:
    start = time.process_time()
    loaded = loader(path, count)
    seconds = time.process_time() - start
    del loaded
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return Cost(seconds, peak / (1e6 if sys.platform == "darwin" else 1e3))


def in_new_process(loader: Callable[[Path, int], object], path: Path, count: int) -> Cost:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(measure, loader, path, count).result()


def written(folder: Path, syntax: str, count: int) -> Path:
    path = folder / f"{WRITERS[syntax].__name__}-{count}.owl"
    with path.open("w") as file:
        file.writelines(WRITERS[syntax](count))
    return path


def main(count: int = CONCEPTS) -> int:
    met = True
    tenth = count // 10
    print(f"{count:,} concepts; CPU seconds and peak memory, each load in a new process")
    print("syntax      file MB  cold s  peak MB  growth  cached s  gain")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["SEMCRAWL_CACHE"] = str(folder / "cache")
        small = {}
        for syntax in WRITERS:
            small[syntax] = in_new_process(with_semcrawl, written(folder, syntax, tenth), tenth)
            path = written(folder, syntax, count)
            cold, cached = (in_new_process(with_semcrawl, path, count) for _ in range(2))
            growth, gain = cold.seconds / small[syntax].seconds / 10, cold.seconds / cached.seconds
            print(
                f"{syntax:10} {path.stat().st_size / 1e6:8.0f} {cold.seconds:7.1f}"
                f" {cold.megabytes:8.0f} {growth:7.2f} {cached.seconds:9.2f} {gain:5.1f}"
            )
            met &= cold.megabytes < MAX_MEGABYTES and growth < MAX_GROWTH and gain >= MIN_CACHE_GAIN
        peer = in_new_process(with_rdflib, written(folder, "Turtle", tenth), tenth)
    ratio = peer.seconds / small["Turtle"].seconds
    print(f"At {tenth:,} concepts rdflib takes {ratio:.1f} times as long just to parse the Turtle.")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
