"""The Taxonomy: what every ontology format, and WordNet, is read into."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

LabelKind = Literal["preferred", "exact", "narrow", "broad", "related", "iri"]


class Label(NamedTuple):
    """One name of a concept."""

    text: str
    language: str = ""
    kind: LabelKind = "preferred"
    prior: float = 1.0
    """How likely these words are to mean this concept, where the source knows (WordNet does)."""


class Concept(NamedTuple):
    """A class, an individual, a SKOS concept, a listed term or a synset."""

    iri: str
    label: str
    """The name to show."""
    labels: tuple[Label, ...]
    """Every name, synonyms included."""
    definition: str = ""
    source: str = ""


@dataclass(frozen=True, eq=False)
class Taxonomy:
    """Concepts and their ties. Everywhere else a concept is its index in `concepts`.

    `parents` has no cycles, and may have several roots.
    """

    concepts: Sequence[Concept]
    parents: Sequence[tuple[int, ...]]
    part_of: Sequence[tuple[int, int]] = ()
    """(part, whole) pairs."""
    related: Sequence[tuple[int, int]] = ()

    def __len__(self) -> int:
        return len(self.concepts)
