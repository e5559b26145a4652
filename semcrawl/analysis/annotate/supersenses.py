"""Estimates a sense's frequency from supersenses, for ontologies that give no frequencies.

A supersense is one of WordNet's coarse noun classes. The table gives each common noun's shares of
them: "organ" is mostly a body part and sometimes an artefact. The labels of neighbouring concepts
vote on which is meant, so "organ" is a safe label beside "liver" and doubtful beside "violin".
"""

import gzip
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

TABLE = Path(__file__).with_name("supersenses.tsv.gz")

_SMOOTHING = 0.04
"""Added to each supersense's share of the votes, so that none is ruled out."""
_OUTLIER_SHARE = 0.1


class WordUsage(NamedTuple):
    """How a word is used in general English."""

    noun_share: float
    supersenses: Mapping[str, float]
    """The share of its uses as a noun that have each supersense."""


@lru_cache(10_000)
def word_usage(word: str) -> WordUsage:
    """Looks up a folded singular. A word not in the table is a noun with no known supersense."""
    noun, _, shares = _table().get(word, "100").partition("\t")
    pairs = (share.split(":") for share in shares.split())
    return WordUsage(int(noun) / 100, {tag: int(percent) / 100 for tag, percent in pairs})


def sense_share(word: str, neighbours: Sequence[str]) -> float:
    """The expected share of a noun's uses that have the supersense its neighbours vote for."""
    shares, votes = word_usage(word).supersenses, _votes(neighbours)
    total = max(1.0, sum(votes.values()))
    posterior = {tag: share * (votes[tag] / total + _SMOOTHING) for tag, share in shares.items()}
    if not (mass := sum(posterior.values())):
        return 1.0
    return sum(posterior[tag] * shares[tag] for tag in shares) / mass


def is_outlier(word: str, neighbours: Sequence[str]) -> bool:
    """Whether a noun has none of the supersenses that its neighbours mostly have."""
    tags, votes = word_usage(word).supersenses, _votes(neighbours)
    return bool(tags) and sum(votes[tag] for tag in tags) < _OUTLIER_SHARE * sum(votes.values())


def _votes(neighbours: Sequence[str]) -> defaultdict[str, float]:
    votes: defaultdict[str, float] = defaultdict(float)
    for neighbour in neighbours:
        for tag, share in word_usage(neighbour).supersenses.items():
            votes[tag] += share
    return votes


@cache
def _table() -> dict[str, str]:
    lines = gzip.decompress(TABLE.read_bytes()).decode().splitlines()
    return dict(line.split("\t", 1) for line in lines if not line.startswith("#"))
