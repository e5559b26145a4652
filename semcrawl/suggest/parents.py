"""Proposes the concept that a new term belongs under."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import sqrt
from typing import NamedTuple

from graphstore.model import Page
from semcrawl.suggest.terms import Place, Term
from semcrawl.suggest.vocabulary import Vocabulary
from semcrawl.topic.model import Topic

_NEAR = 120
"""Characters."""
_MOST_PLACES = 300

# Hearst (1992): what stands between a kind and its broader kind, in either order.
_ADJECTIVES = r"(?:(?!(?:of|in|on|to|for|from|by|with|at|the|that|and)\b)[\w-]+,? ){0,2}"
_BEFORE_BROADER = re.compile(
    rf"(?:(?: is| was) an? (?:(?:kind|type|form|species) of )?|,? (?:and|or) other ){_ADJECTIVES}"
)
_AFTER_BROADER = re.compile(r",? \(?(?:such as|including) (?:the )?")
_PHRASE_END = re.compile(r"[^\w '’-]|$| (?:of|in|on|that|which|with|and|or|from|for|\w+ed)\b")


class Parent(NamedTuple):
    concept: int
    reason: str
    place: Place | None = None
    """Where a page says so."""


class _Mention(NamedTuple):
    start: int
    end: int
    concept: int


class Parents:
    """Asks the term's own words, then what the pages say of it, then the company it keeps."""

    def __init__(self, topic: Topic, vocabulary: Vocabulary, pages: Sequence[Page]) -> None:
        self._topic = topic
        self._vocabulary = vocabulary
        self._texts = [page.content.text or "" for page in pages]
        self._mentions = [sorted(self._mentions_of(page)) for page in pages]
        self._uses = Counter(mention.concept for page in self._mentions for mention in page)

    def of(self, term: Term) -> Parent:
        if (concept := self._vocabulary.ending(term.words)) is not None:
            return Parent(concept, "ends in its label")
        return (
            self._stated(term)
            or self._of_namesakes(term)
            or self._of_neighbours(term)
            or Parent(self._topic.roots[0], "top of the topic")
        )

    def _stated(self, term: Term) -> Parent | None:
        said: dict[int, list[Place]] = defaultdict(list)
        for place, mention in self._near(term):
            text = self._texts[place.page]
            if _AFTER_BROADER.fullmatch(text, mention.end, place.start) or (
                _BEFORE_BROADER.fullmatch(text, place.end, mention.start)
                and _PHRASE_END.match(text, mention.end)
            ):
                said[mention.concept].append(place)
        if not said:
            return None
        concept = max(said, key=lambda concept: len(said[concept]))
        return Parent(concept, "a page says so", said[concept][0])

    def _of_namesakes(self, term: Term) -> Parent | None:
        """Where the "X belt" and the "Y belt" hang, the "Z belt" may too."""
        namesakes = sorted(self._vocabulary.by_head.get(term.words[-1], set()) & self._topic.inside)
        parents = Counter(p for concept in namesakes for p in self._topic.taxonomy.parents[concept])
        if not parents or len(term.words) < 2:
            return None
        concept, children = parents.most_common(1)[0]
        return Parent(concept, "has similar labels under it") if children > 1 else None

    def _of_neighbours(self, term: Term) -> Parent | None:
        """A nearby concept with nothing under it is more likely a sibling than a parent."""
        taxonomy = self._topic.taxonomy
        votes: dict[int, float] = defaultdict(float)
        for _, (_, _, concept) in self._near(term):
            is_leaf = taxonomy.parents[concept] and not taxonomy.children[concept]
            for choice in taxonomy.parents[concept] if is_leaf else [concept]:
                if choice in self._topic.inside:
                    votes[choice] += 1 / sqrt(self._uses[concept])
        return Parent(max(votes, key=votes.__getitem__), "occurs near it") if votes else None

    def _near(self, term: Term) -> Iterator[tuple[Place, _Mention]]:
        for place in term.places[:: 1 + len(term.places) // _MOST_PLACES]:
            mentions = self._mentions[place.page]
            first = bisect_left(mentions, (place.start - _NEAR,))
            for mention in mentions[first : bisect_left(mentions, (place.end + _NEAR,))]:
                if mention.end <= place.start or mention.start >= place.end:
                    yield place, mention

    def _mentions_of(self, page: Page) -> Iterator[_Mention]:
        for mention in page.mentions:
            if (concept := self._topic.taxonomy.by_iri.get(mention.iri)) is not None:
                for start, end in zip(mention.starts, mention.ends, strict=True):
                    yield _Mention(start, end, concept)
