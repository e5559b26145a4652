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
        "base": -16.26,
        "named": 1.56,
        "title": 2.0,
        "lead": 2.91,
        "breadth": 1.79,
        "related": 0.83,
        "vocabulary": 3.38,
        "commonness": -0.37,
        "excluded": -8.0,
    },
    embedded={
        "base": -10.99,
        "named": 1.58,
        "title": 1.65,
        "lead": 0.69,
        "breadth": 0.98,
        "related": 0.66,
        "vocabulary": 1.39,
        "commonness": -0.31,
        "centre": 2.48,
        "name": 7.71,
        "members": 2.13,
        "rival": -7.05,
        "excluded": -8.0,
    },
)
CONCEPT_LINKS = Models(
    words={"base": -3.77, "named": 2.87, "whole": 1.73, "vocabulary": 1.19, "excluded": -5.0},
    embedded={
        "base": -2.32,
        "named": 0.68,
        "whole": 2.63,
        "vocabulary": 0.41,
        "centre": 6.94,
        "name": 4.26,
        "members": 0.52,
        "rival": -9.9,
        "excluded": -5.0,
    },
)
EXAMPLE_PAGES = Models(
    words={"base": -2.36, "overlap": 7.13, "few": 3.68},
    embedded={
        "base": -3.5,
        "overlap": 4.91,
        "few": 4.24,
        "centre": 5.56,
        "name": 2.93,
        "members": 1.63,
        "rival": -4.09,
    },
)
EXAMPLE_LINKS = Models(
    words={"base": -3.0, "label": 4.2, "vocabulary": 3.18},
    embedded={
        "base": -4.28,
        "label": -0.95,
        "vocabulary": 1.2,
        "centre": 6.73,
        "name": 6.46,
        "members": -2.9,
        "rival": -2.75,
    },
)
