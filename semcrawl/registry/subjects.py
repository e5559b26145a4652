"""Files texts under concepts, by ECBR and hybrid matching (Dong & Hussain 2011, 2014)."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from semcrawl.annotate.annotator import Annotator
from semcrawl.annotate.model import Hit
from semcrawl.annotate.words import rarity, terms
from semcrawl.registry.model import heaviest
from semcrawl.topic.model import Topic
from similarity.cooccurrence import Cooccurrence
from similarity.descriptions import ecbr, hybrid_match
from similarity.measures import Similarity
from similarity.terms import word_matrix

Subjects = dict[int, float]
"""Weights by concept."""

THRESHOLD = 0.6
_OVERLAP = 0.5
"""The ECBR score from which hybrid matching may make up the rest."""
_SHORTEST_DEFINITION = 4
_CLAUSE = re.compile(r"[.;:!?|]\s")
_CONNECTIVES = frozenset({"of", "the", "and", "in", "for", "on", "a"})
_ON_TOPIC_SHARE, _STRAY_SHARE = 0.1, 0.2
"""The share of a sample that a subject needs: if most records are on the topic, and if not."""


class _Description(NamedTuple):
    concept: int
    terms: tuple[str, ...]


class Classifier:
    """A concept's descriptions are its labels and its definition.

    A whole label is left to the annotator, which knows a crane from a crane. A description of
    several terms may also be matched in part, or in another order, around its rarest term.
    """

    def __init__(self, topic: Topic) -> None:
        self._topic = topic
        self._annotator = Annotator(topic)
        self._resnik = Similarity(topic.taxonomy, "resnik")
        self._accepted: Cooccurrence[str] = Cooccurrence()
        self._senses: dict[str, list[int]] = defaultdict(list)
        self._by_key: dict[str, list[_Description]] = defaultdict(list)
        for concept in sorted(topic.inside):
            for words in self._descriptions(concept):
                if len(words) == 1:
                    self._senses[words[0]].append(concept)
                else:
                    self._by_key[max(words, key=rarity)].append(_Description(concept, words))

    def subjects(self, statements: Iterable[str], sample: Sequence[str] = ()) -> Subjects:
        """What something is about, from all that it says of itself and enough of what it holds."""
        said = list(dict.fromkeys(filter(None, statements)))
        matches = self._match([*said, *sample])
        return self.closed(heaviest([*matches[: len(said)], self._common(matches[len(said) :])]))

    def closed(self, subjects: Mapping[int, float]) -> Subjects:
        """With the ancestors, each as heavy as the heaviest concept under it."""
        ancestors = self._topic.taxonomy.ancestors
        return heaviest(dict.fromkeys(ancestors(c), weight) for c, weight in subjects.items())

    def _common(self, records: Sequence[Subjects]) -> Subjects:
        """One stray record does not make a subject."""
        support = Counter(c for record in records for c in self.closed(record))
        if 2 * sum(map(bool, records)) >= len(records):
            needed = _ON_TOPIC_SHARE * len(records)
        else:
            needed = max(2, _STRAY_SHARE * len(records))
        return {
            concept: THRESHOLD + (1 - THRESHOLD) * count / len(records)
            for concept, count in support.items()
            if count >= needed and concept in self._topic.inside
        }

    def _match(self, texts: Sequence[str]) -> list[Subjects]:
        """Each text's concepts. They are annotated together, as each is the others' context."""
        starts = list(accumulate((len(text) + 1 for text in texts), initial=0))
        hits: list[list[Hit]] = [[] for _ in texts]
        for hit in self._annotator.find("\n".join(texts)):
            at = bisect_right(starts, hit.start) - 1
            hits[at].append(hit._replace(start=hit.start - starts[at], end=hit.end - starts[at]))
        return list(map(self._match_one, texts, hits))

    def _match_one(self, text: str, hits: Sequence[Hit]) -> Subjects:
        named = {hit.concept for hit in hits}
        sure = {hit.concept for hit in hits if self._annotator.counts(hit)}
        found = dict.fromkeys(sorted(sure & self._topic.inside), 1.0)
        for clause in _CLAUSE.split(_without_phrases(text, hits)):
            for concept, score in self._partial(terms(clause)):
                if concept not in named:
                    found[concept] = max(score, found.get(concept, 0.0))
        if found:
            self._accepted.add(terms(text))
        return found

    def _partial(self, words: Sequence[str]) -> Iterator[tuple[int, float]]:
        for at, word in enumerate(words):
            for concept, wanted in self._by_key.get(word, ()):
                near = words[max(0, at - len(wanted)) : at + len(wanted) + 1]
                score = ecbr([wanted], set(near))
                # Half of a two-word name is no sign at all: a tawny owl is not a barn owl.
                if _OVERLAP <= score < THRESHOLD and len(wanted) > 2:
                    alike = word_matrix(
                        self._resnik, wanted, near, lambda w: self._senses.get(w, ())
                    )
                    score = hybrid_match(alike, self._accepted.conditional(wanted, near))
                if score >= THRESHOLD:
                    yield concept, score

    def _descriptions(self, concept: int) -> list[tuple[str, ...]]:
        known = self._topic.taxonomy.concepts[concept]
        found = []
        for label in known.labels:
            words = terms(label.text)
            spelt = [word for word in label.text.lower().split() if word not in _CONNECTIVES]
            # "First World War" is not described by what is left without its stop word.
            if len(words) >= len(spelt) and label.kind in ("preferred", "exact", "iri"):
                found.append(words)
        if len(words := terms(known.definition)) >= _SHORTEST_DEFINITION:
            found.append(words)
        return list(dict.fromkeys(tuple(dict.fromkeys(words)) for words in found if words))


def _without_phrases(text: str, hits: Iterable[Hit]) -> str:
    """The words of one concept's name are not there to be borrowed for its sibling's."""
    for hit in hits:
        if " " in text[hit.start : hit.end]:
            text = text[: hit.start] + " " * (hit.end - hit.start) + text[hit.end :]
    return text
