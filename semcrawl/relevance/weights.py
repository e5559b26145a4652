"""The weights of the logistic models that judge pages and anchors. See docs/strategy.md."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

Weights = Mapping[str, float]


class Models(NamedTuple):
    """Two models of one thing: by its words alone, and with its embedding too."""

    words: Weights
    embedded: Weights


def log_odds(weights: Weights, measures: Mapping[str, Any]) -> Any:
    """For one set of measures, or for arrays of them."""
    return weights["base"] + sum(
        w * measures[name] for name, w in weights.items() if name != "base"
    )


def probability(log_odds: Any) -> Any:
    return (1 + np.tanh(log_odds / 2)) / 2


CONCEPT_PAGES = Models(
    words={
        "base": -16.8,
        "named": 2.03,
        "title": 2.07,
        "lead": 2.75,
        "breadth": 2.15,
        "related": 1.28,
        "vocabulary": 2.23,
        "commonness": -0.68,
        "excluded": -8.0,
    },
    embedded={
        "base": -11.51,
        "named": 1.99,
        "title": 1.56,
        "lead": 0.52,
        "breadth": 1.1,
        "related": 1.06,
        "vocabulary": 0.72,
        "commonness": -0.48,
        "centre": 2.1,
        "name": 7.5,
        "members": 3.39,
        "rival": -7.07,
        "excluded": -8.0,
    },
)
CONCEPT_LINKS = Models(
    words={"base": -3.75, "whole": 1.64, "named": 2.72, "vocabulary": 1.36, "excluded": -5.0},
    embedded={
        "base": -2.93,
        "whole": 2.69,
        "named": 0.44,
        "vocabulary": 0.52,
        "centre": 3.85,
        "name": 5.57,
        "members": 2.97,
        "rival": -8.97,
        "excluded": -5.0,
    },
)
EXAMPLE_PAGES = Models(
    words={"base": -2.18, "overlap": 6.62, "few": 3.6},
    embedded={
        "base": -3.57,
        "overlap": 4.84,
        "few": 3.94,
        "centre": 4.09,
        "name": 5.52,
        "members": 0.53,
        "rival": -3.36,
    },
)
EXAMPLE_LINKS = Models(
    words={"base": -2.7, "label": 4.58, "vocabulary": 0.89},
    embedded={
        "base": -4.35,
        "label": 0.14,
        "vocabulary": 0.19,
        "centre": 4.11,
        "name": 8.18,
        "members": -1.47,
        "rival": -1.8,
    },
)
