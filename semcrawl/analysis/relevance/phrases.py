"""Scores a short phrase, such as an anchor, by the odds that it names a relevant page."""

from collections.abc import Container, Mapping, Sequence
from functools import reduce
from itertools import accumulate, compress, islice
from typing import NamedTuple, Protocol

import numpy as np

from semcrawl.analysis.annotate.annotator import Annotator
from semcrawl.analysis.relevance.embedding import CentredEmbeddings, TopicEmbedding
from semcrawl.analysis.relevance.hit_index import HitIndex
from semcrawl.analysis.relevance.page_view import AnchorFeatures, PageView
from semcrawl.analysis.weights import NO_MODEL, load_weights, log_odds
from similarity import Floats

_PROMISING = -4.25
"""A phrase with lower estimated log odds is seldom worth the network."""
_USUAL_BACKGROUND = 0.25
"""About the cosine of an ordinary anchor with its nearest background subject."""

ProfileFeatures = Sequence[Mapping[str, Floats]]
"""The phrases' features, for each profile."""


class LinkProfile(Protocol):
    """What scoring a phrase needs of the topic's concepts, or of its examples."""

    kind: str
    """Its tables of weights are `<kind>_pages` and `<kind>_links`."""
    embedding: TopicEmbedding | None

    def link_features(
        self, page: PageView, anchors: Sequence[AnchorFeatures]
    ) -> Mapping[str, Floats]: ...


class PhraseScores(NamedTuple):
    by_words: Floats
    """Each phrase's log odds by its words."""
    added: Floats
    """What its embedding adds to them."""
    background: Floats
    """How much further than usual it lies from the nearest subject outside the topic."""


class PhraseScorer(NamedTuple):
    """Gives a phrase the better of its scores by the topic's concepts and by its examples."""

    profiles: Sequence[LinkProfile]
    encoder: CentredEmbeddings | None

    def score(
        self, page: PageView, phrases: Sequence[AnchorFeatures], least: int, most: int
    ) -> PhraseScores:
        """Token vectors give a first estimate, and the network then embeds the promising phrases.

        It embeds at `least` and at `most` so many of the best. A model without token vectors embeds
        the `most` whose words are best, and the rest get the median of their scores.
        """
        features = [profile.link_features(page, phrases) for profile in self.profiles]
        texts = [phrase.text for phrase in phrases]
        by_words = self._log_odds(features)
        if not (self.encoder and any(texts)):
            return PhraseScores(by_words, *np.zeros((2, len(phrases))))

        estimates = self.encoder.can_estimate
        found = self._with_cosines(features, texts, embedded=()) if estimates else features
        odds = self._log_odds(found)
        ranked = (texts[at] for at in np.argsort(-odds, kind="stable").tolist())
        promising = set(compress(texts, odds > _PROMISING)) - {""}
        count = min(max(len(promising), least), most) if estimates else most
        if embedded := set(islice(dict.fromkeys(filter(None, ranked)), count)):
            found = self._with_cosines(features, texts, embedded)
            odds = self._log_odds(found)
        nearest = found[0].get("background", np.full(len(texts), _USUAL_BACKGROUND))
        scores = np.array([odds - by_words, _USUAL_BACKGROUND - nearest])
        known = np.array([bool(text) if estimates else text in embedded for text in texts])
        if not known.all():
            scores[:, ~known] = np.median(scores[:, known], axis=1, keepdims=True)
        return PhraseScores(by_words, *scores)

    def _with_cosines(
        self, features: ProfileFeatures, texts: Sequence[str], embedded: Container[str]
    ) -> ProfileFeatures:
        return [
            {**found, **p.embedding.phrase_cosines(texts, embedded)} if p.embedding else found
            for p, found in zip(self.profiles, features, strict=True)
        ]

    def _log_odds(self, features: ProfileFeatures) -> Floats:
        """A profile whose features have no cosines goes by the words alone."""
        each: list[Floats] = []
        for profile, found in zip(self.profiles, features, strict=True):
            weights = load_weights(NO_MODEL)
            if self.encoder and "background" in found:
                weights = self.encoder.weights
            each.append(log_odds(weights[f"{profile.kind}_links"], found))
        return reduce(np.maximum, each)


def phrase_mentions(
    page: PageView,
    phrases: Sequence[AnchorFeatures],
    concepts: frozenset[int],
    annotator: Annotator,
) -> tuple[Floats, Floats]:
    """For each phrase: how surely it mentions a concept, and how much of it the mentions cover."""
    spans = np.array([[phrase.start for phrase in phrases], [phrase.end for phrase in phrases]])
    hit_index = page.hit_index(concepts)
    count, coverage = hit_index.count(*spans), hit_index.coverage(*spans)

    # Alt texts and URL words are not in the page's text, so annotate them here, in one batch.
    unannotated = [phrase.text if phrase.start == phrase.end else phrase.slug for phrase in phrases]
    if any(unannotated):
        starts = np.array([0, *accumulate(len(words) + 2 for words in unannotated)])
        hit_index = HitIndex(annotator.find(".\n".join(unannotated)), concepts)
        count = np.maximum(count, hit_index.count(starts[:-1], starts[1:] - 2))
        coverage = np.maximum(coverage, hit_index.coverage(starts[:-1], starts[1:] - 2))
    return np.minimum(count, 1), coverage
