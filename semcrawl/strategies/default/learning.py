"""Learns, from what each fetch turned out to be, which traits of a link are good signs."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semcrawl.relevance.naming import Floats
from semcrawl.relevance.traits import BRANCH, TRAITS
from semcrawl.relevance.weights import probability
from semcrawl.strategies.default.records import Records

MOST_TRAITS = 20_000
"""Beyond this many, the weaker half is forgotten."""
_MOST_CERTAIN = 25.0
"""A cap on any weight's precision, so that it can follow a site that changes."""


class Temper(NamedTuple):
    """How outcomes are taken."""

    power: int
    """A fetch's outcome is its relevance to this power."""
    doubt: Mapping[str, float]
    """The precision of each family's prior: the greater, the more fetches it takes to move."""


STRICT = Temper(2, {"siblings": 1.7, "address": 3.5, "words": 2.0})
"""Squared, a run of near misses does not pass for a harvest."""
PATIENT = Temper(1, {"siblings": 4.7, "address": 3.5, "words": 2.0})
"""For when true finds often get a middling relevance, which must not condemn a good list."""


class Lessons:
    """Online logistic regression, with a Newton step for each weight under a Gaussian prior.

    It learns from surprises only: a link that was plainly good says little about its siblings.
    """

    def __init__(self, temper: Temper) -> None:
        self._temper = temper
        self._weights = np.zeros(TRAITS, np.float32)
        self._evidence = np.zeros(TRAITS, np.float32)
        self._known: set[int] = set()
        self._luck = 0.0
        """The error that all links share lately. No trait is blamed for it."""
        self.fetches = 0

    def value(self, records: Records, family: str) -> Floats:
        traits = records[family]
        value: Floats = self._weights[traits].sum(axis=1) * _scale(traits, family)
        return value

    def wear(self, records: Records) -> Floats:
        """About ln(1 + the fetches so far in each URL's branch of its site)."""
        wear: Floats = np.log1p(10 * self._evidence[records["address"][:, BRANCH]])
        return wear

    def learn(self, record: Records, log_odds: float, relevance: float) -> None:
        """A URL with this one record and these log odds turned out so relevant."""
        expected = probability(log_odds + self._luck)
        outcome = relevance**self._temper.power
        error, variance = outcome - expected, max(expected * (1 - expected), 0.1)
        self.fetches += 1
        self._luck += error / min(2 + 0.15 * self.fetches, 10)
        for family, doubt in self._temper.doubt.items():
            scale = _scale(record[family], family)
            traits = record[family][record[family] > 0]
            evidence = np.minimum(self._evidence[traits] + variance * scale**2, _MOST_CERTAIN)
            self._evidence[traits] = evidence
            self._weights[traits] += scale * error / (evidence + doubt)
            self._known.update(traits.tolist())
        if len(self._known) > MOST_TRAITS:
            self._forget()

    def save(self) -> dict[str, Any]:
        traits = sorted(self._known)
        return {
            "fetches": self.fetches,
            "luck": float(self._luck),
            "traits": traits,
            "weights": self._weights[traits].astype(float).round(4).tolist(),
            "evidence": self._evidence[traits].astype(float).round(3).tolist(),
        }

    def restore(self, saved: Mapping[str, Any]) -> None:
        self.fetches, self._luck, self._known = saved["fetches"], saved["luck"], {*saved["traits"]}
        self._weights[saved["traits"]] = saved["weights"]
        self._evidence[saved["traits"]] = saved["evidence"]

    def _forget(self) -> None:
        traits = np.array(sorted(self._known))
        strength = np.abs(self._weights[traits]) * np.sqrt(self._evidence[traits])
        weak = traits[np.argsort(strength, kind="stable")[: len(traits) // 2]]
        self._weights[weak] = self._evidence[weak] = 0
        self._known.difference_update(weak.tolist())


def _scale(traits: NDArray[Any], family: str) -> Any:
    """Evens out URLs with few and with many sources or words."""
    if family == "address":
        return 1.0
    each = 2 if family == "siblings" else 1
    return np.maximum(np.count_nonzero(traits, axis=1) / each, 1) ** -0.5
