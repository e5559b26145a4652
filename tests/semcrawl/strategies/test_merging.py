"""What a URL keeps of the signals of several links to it."""

import numpy as np
import pytest

from semcrawl.analysis.relevance.hashed_features import TRAITS
from semcrawl.strategies.default.merging import merge
from semcrawl.strategies.default.records import RECORD
from semcrawl.strategies.default.signals import OBSERVED


def merged(*links):
    """The record of a URL with these links. All the traits of the first are 1, and so on."""
    records = np.zeros(1, RECORD)
    for number, link in enumerate(links, 1):
        seen = {"anchor": 0.0, "meaning": 0.0, "entry": 0.0} | link
        traits = np.full((1, TRAITS.itemsize // 4), number, np.uint32)
        merge(records, {name: np.array([value]) for name, value in seen.items()}, traits)
    return records[0]


def test_a_first_link_gives_every_signal_its_value():
    values = dict.fromkeys(OBSERVED, 0.5) | {"part": -0.5}
    assert merged(values)["observed"].tolist() == tuple(values.values())


@pytest.mark.parametrize(
    ("signal", "values", "kept"),
    [
        ("company", [1, 0.5, 0], 0.5),
        ("reach", [0.25, 0.75, 0.5], 0.75),
        ("part", [-0.25, -0.75, 0], -0.75),
        ("parents", [0.25, 0.75, 0.5], 0.5),
    ],
)
def test_a_signal_keeps_its_mean_its_extreme_or_its_latest_value(signal, values, kept):
    assert merged(*({signal: value} for value in values))["observed"][signal] == kept


def test_the_best_anchor_and_the_best_entry_each_bring_their_own_signals_and_features():
    record = merged(
        {"anchor": 1, "meaning": 0, "rarity": 0.25, "entry": 0.5, "group": 0.25},
        {"anchor": 0, "meaning": 2, "rarity": 0.5, "entry": 0.25, "group": 0.5},
        {"anchor": 1.5, "meaning": 0, "rarity": 0.75, "entry": 0.75, "group": 0.75},
        {"anchor": 0, "meaning": 0, "rarity": 1, "entry": 0, "group": 1},
    )
    observed, features = record["observed"], record["features"]
    assert [observed[name] for name in ("anchor", "meaning", "rarity")] == [0, 2, 0.5]
    assert [observed[name] for name in ("entry", "group")] == [0.75, 0.75]
    assert (features["words"][0], features["place"]["layout"]) == (2, 3)
    assert (record["links"], features["sources"]["page"].tolist()) == (4, [4, 3, 2])


def test_a_signal_that_a_page_does_not_give_stays_as_it_was():
    assert merged({"crowd": -2.0}, {})["observed"]["crowd"] == -2
