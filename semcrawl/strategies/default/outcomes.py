"""Learns during the crawl what the links with each hashed feature have led to."""

from collections.abc import Mapping
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semcrawl.analysis.relevance.hashed_features import HASH_SIZE
from semcrawl.strategies.default.records import FEATURES
from semcrawl.strategies.default.signals import LEARNED
from similarity import Floats

HashedFeatures = NDArray[np.uint32]

MAX_FEATURES = 10_000
"""Beyond this many, the half that was longest unused is forgotten."""
_MEMORY = 100
"""A feature's tally counts about this many fetches, so that it can follow a site that changes."""
_PSEUDO_COUNT = 0.5
"""Added to a tally, so that one fetch proves little."""
_USUAL_RATE = 0.25
"""The harvest rate that says nothing for a page's links or against them."""

_SCORES = _SURPRISE, _HARVEST, _LEADS, _FRESHNESS = range(4)
"""What the signals need of a tally: see `_scores_of`."""
_COLUMNS = np.arange(FEATURES.itemsize // 4, dtype="<u4").view(FEATURES)[0]
_SOURCES = _COLUMNS["sources"].view("<u4")
_PLACE, _URL, _WORDS = _COLUMNS["place"], _COLUMNS["url"], _COLUMNS["words"]
_SIGNALS = {
    "siblings": (_SURPRISE, _SOURCES),
    "chapter": (_SURPRISE, _PLACE["chapter"]),
    "layout": (_SURPRISE, _PLACE["layout"]),
    "address": (_SURPRISE, _URL["address"]),
    "name": (_SURPRISE, _URL["name"]),
    "words": (_SURPRISE, _WORDS),
    "harvest": (_HARVEST, _SOURCES),
    "site": (_LEADS, _URL["host"]),
    "leads": (_LEADS, _PLACE["layout"]),
    "signpost": (_LEADS, _WORDS[0]),
    "variety": (_FRESHNESS, _URL["branch"]),
    "novelty": (_FRESHNESS, _URL["host"]),
}
"""Each learned signal adds up one score over some columns of a URL's features."""


def _signal_matrices() -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """`_SIGNALS` as two matrices of ones: from all the columns' scores, and from the columns."""
    ones = np.zeros((FEATURES.itemsize // 4, len(_SCORES), len(LEARNED)), np.float32)
    for at, (score, columns) in enumerate(_SIGNALS[name] for name in LEARNED):
        ones[columns, score, at] = 1
    return ones.reshape(-1, len(LEARNED)), ones.sum(axis=1)


_SUMMED, _MEMBERS = _signal_matrices()


class FetchOutcome(NamedTuple):
    """What one request gave. A feature's tally is the sum of its outcomes."""

    relevance: float
    expected: float
    """The relevance that its anchor promised."""
    uncovered: float
    """The relevant pages that the anchors of its new links promise."""
    fetches: int = 1
    """0 for a correction to an earlier outcome."""


class Outcomes:
    """A tally for each hashed feature, as a bandit keeps one for each arm."""

    def __init__(self) -> None:
        self.fetches = 0
        self._tallies: dict[int, Floats] = {}
        """The least recently used first."""
        self._scores = np.zeros((HASH_SIZE, len(_SCORES)), np.float32)
        """By feature. An unseen one has zeros."""

    def values(self, features: HashedFeatures) -> Floats:
        """For each row of features, the value of each signal in `LEARNED`."""
        sums = self._scores.take(features, axis=0).reshape(-1, len(_SUMMED)) @ _SUMMED
        # Over √n, so that having many sources or words is no advantage.
        values: Floats = sums / np.sqrt(np.maximum((features > 0).astype("f4") @ _MEMBERS, 1))
        return values

    def learn(self, features: HashedFeatures, outcome: FetchOutcome) -> None:
        self.fetches += outcome.fetches
        active = sorted(set(features.ravel().tolist()) - {0})
        blank = np.zeros(len(outcome))
        tallies = np.array([self._tallies.pop(feature, blank) for feature in active]) + outcome
        self._put(active, np.maximum(tallies, 0) / np.maximum(tallies[:, -1:] / _MEMORY, 1))
        if len(self._tallies) > MAX_FEATURES:
            unused = list(islice(self._tallies, MAX_FEATURES // 2))
            self._scores[unused] = 0
            for feature in unused:
                del self._tallies[feature]

    def save(self) -> dict[str, Any]:
        """The keys are those of stored crawls, and must not change."""
        tallies = np.array(list(self._tallies.values())).round(3).tolist()
        return {"fetches": self.fetches, "features": list(self._tallies), "tallies": tallies}

    def restore(self, saved: Mapping[str, Any]) -> None:
        self.fetches = saved["fetches"]
        if saved["features"]:
            self._put(saved["features"], np.array(saved["tallies"]))

    def _put(self, features: list[int], tallies: Floats) -> None:
        self._tallies.update(zip(features, tallies, strict=True))
        self._scores[features] = _scores_of(tallies)


def _scores_of(tallies: Floats) -> Floats:
    """The `_SCORES` of each tally."""
    relevance, expected, uncovered, fetches = tallies.T
    found, tries = relevance + _PSEUDO_COUNT, fetches + 1
    surprise = found / (expected + _PSEUDO_COUNT)
    harvest = found / (_USUAL_RATE * fetches + _PSEUDO_COUNT)
    # The mean of a fetch starts at the pseudo-count: optimism, which disappointments wear down.
    leads = (1 + uncovered / _PSEUDO_COUNT) / tries
    return np.log([surprise, harvest, leads, 1 / tries]).T
