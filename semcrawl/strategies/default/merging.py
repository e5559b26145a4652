"""Merges what a page says of some URLs into what earlier pages have said of them."""

from collections.abc import Mapping
from functools import cache

import numpy as np
from numpy.typing import NDArray

from semcrawl.analysis.relevance.hashed_features import TRAITS
from semcrawl.analysis.relevance.links import ListSignals
from semcrawl.strategies.default.records import FLAT, Records
from semcrawl.strategies.default.signals import OBSERVED
from similarity import Floats

_MAX_LINKS = np.iinfo(np.uint16).max

_OF_BEST_ANCHOR, _OF_BEST_ENTRY, _MEAN, _LATEST = range(4)
_RULES = {
    **dict.fromkeys(("anchor", "meaning", "background", "rarity", "brevity"), _OF_BEST_ANCHOR),
    **dict.fromkeys(ListSignals._fields, _OF_BEST_ENTRY),
    **dict.fromkeys(("agreement", "contrast", "context", "company"), _MEAN),
    **dict.fromkeys(("warmth", "away", "crowd", "lattice"), _MEAN),
    **dict.fromkeys(("parents", "form", "description", "reach", "part"), _LATEST),
}
"""Which value of a signal a URL keeps, of those that its links give."""
_EXTREMES = {"description": np.maximum, "reach": np.maximum, "part": np.minimum}
"""Of these signals, the latest value counts only if it goes beyond the one that is kept."""


def merge(records: Records, seen: Mapping[str, Floats], traits: NDArray[np.uint32]) -> None:
    """Count one more link to each URL, with these values of observed signals, and these traits."""
    kept, links = records["observed"], records["links"]
    is_new = links == 0
    best_anchor = is_new | (seen["anchor"] + seen["meaning"] > kept["anchor"] + kept["meaning"])
    best_entry = is_new | (seen["entry"].astype(np.float16) > kept["entry"])
    _merge_features(records["features"], traits.view(TRAITS)[:, 0], best_anchor, best_entry)

    # All the signals move at once: by a rule's share of the way from the old value to the new.
    shares = np.array([best_anchor, best_entry, 1 / (links + 1.0), np.ones(len(links))])
    new = np.array([_EXTREMES[s](kept[s], v) if s in _EXTREMES else v for s, v in seen.items()])
    columns, rules = _columns_and_rules(tuple(seen))
    table = records.view(FLAT)["observed"].T
    old = table[columns].astype(float)
    table[columns] = old + shares[rules] * (new - old)
    links += links < _MAX_LINKS


@cache
def _columns_and_rules(signals: tuple[str, ...]) -> NDArray[np.intp]:
    return np.array([[OBSERVED.index(s) for s in signals], [_RULES[s] for s in signals]])


def _merge_features(
    features: NDArray[np.void],
    traits: NDArray[np.void],
    best_anchor: NDArray[np.bool_],
    best_entry: NDArray[np.bool_],
) -> None:
    """Keep the words of the best anchor, the place under the best entry, and the latest sources."""
    features["words"][best_anchor] = traits["words"][best_anchor]
    features["place"][best_entry] = traits["place"][best_entry]
    features["url"] = traits["url"]
    sources = features["sources"].view("<u8")
    sources[:, 1:] = sources[:, :-1]
    sources[:, 0] = traits["source"].view("<u8")
