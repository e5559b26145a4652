"""The statements that every syntax is read into, before any meaning is given to them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
XSD = "http://www.w3.org/2001/XMLSchema#"
OBO = "http://purl.obolibrary.org/obo/"
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"

TYPE = RDF + "type"
BLANK = "_:"


class Text(NamedTuple):
    """A literal. Any other node is a string: an IRI, or a name that starts with `BLANK`."""

    value: str
    language: str = ""
    datatype: str = ""


Node = str | Text


class Graph:
    """(subject, object) pairs by predicate, which is how they are asked for."""

    def __init__(self) -> None:
        self.pairs: defaultdict[str, list[tuple[str, Node]]] = defaultdict(list)
        self.origins: dict[str, str] = {}
        """The file that first gave each subject a type."""
        self.notices: list[str] = []
        """What the user should be told of how the statements were read."""

    def add(self, subject: str, predicate: str, value: Node) -> None:
        self.pairs[predicate].append((subject, value))

    def absorb(self, other: "Graph", origin: str) -> None:
        for predicate, pairs in other.pairs.items():
            self.pairs[predicate] += pairs
        for subject, _ in other.pairs.get(TYPE, ()):
            self.origins.setdefault(subject, origin)
        self.notices += other.notices

    def links(self, *predicates: str) -> Iterator[tuple[str, str]]:
        """The pairs whose object is not a literal."""
        for predicate in predicates:
            for subject, value in self.pairs.get(predicate, ()):
                if isinstance(value, str):
                    yield subject, value

    def texts(self, *predicates: str) -> Iterator[tuple[str, Text]]:
        """The pairs whose object is a literal."""
        for predicate in predicates:
            for subject, value in self.pairs.get(predicate, ()):
                if not isinstance(value, str):
                    yield subject, value

    def targets(self, *predicates: str) -> dict[str, list[str]]:
        """`links`, grouped by subject."""
        grouped: dict[str, list[str]] = {}
        for subject, value in self.links(*predicates):
            grouped.setdefault(subject, []).append(value)
        return grouped
