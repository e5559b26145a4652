"""The signals that make up a priority, and their weights. docs/default-strategy.md defines each."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from semcrawl.analysis.relevance.classifier import is_by_example
from semcrawl.analysis.relevance.links import ListSignals
from semcrawl.analysis.weights import Table
from semcrawl.base.errors import InputError
from semcrawl.topic.model import Topic
from similarity import Floats

OBSERVED = (
    *("anchor", "meaning", "background", "rarity", "brevity"),
    *("agreement", "description", "contrast", "context", "company"),
    *ListSignals._fields,
    *("parents", "warmth", "reach", "away", "form", "part", "crowd", "lattice"),
)
"""The signals that are read off the links to a URL."""
LEARNED = (
    *("siblings", "chapter", "layout", "address", "name", "words"),
    *("harvest", "site", "leads", "signpost", "variety", "novelty"),
)
"""The signals that are learned from the outcomes of similar links."""
INPUTS = (*OBSERVED, *LEARNED)
SIGNALS = (*INPUTS, "hub")
"""`hub` is no input, but what a second model of the inputs adds."""

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
"""Written by `python -m benchmarks.fit`. The inputs mean the same under any embedding model."""


@dataclass(frozen=True)
class PriorityModel:
    """Two linear models of the same signals. A signal that a table lacks has a weight of 0.

    A request for a page with a chance p of being relevant, which otherwise uncovers g relevant
    pages, has odds of p / (1 - p) + g that it and the requests that it leads to are relevant.
    """

    relevant: Table
    """The log odds that a URL is relevant."""
    hub: Table
    """The log of the relevant pages that it is expected to uncover."""
    slope: float
    """Scales the log of the two models' sum, to calibrate the priority."""
    hub_weight: float = 1.0

    @classmethod
    def for_topic(cls, topic: Topic) -> Self:
        return cls(**json.loads(WEIGHTS_FILE.read_bytes())[kind_of(topic)])

    def with_options(self, options: Mapping[str, Any]) -> Self:
        """An option sets a signal's weight in `relevant`. 0 or false switches it off in both."""
        relevant, hub = {**self.relevant, "hub": self.hub_weight}, dict(self.hub)
        for name, value in options.items():
            _check(name, value)
            relevant[name] = (relevant.get(name) or 1.0) if value is True else float(value)
            if not value:
                hub.pop(name, None)
        return replace(self, hub_weight=relevant.pop("hub"), relevant=relevant, hub=hub)

    def uses(self, signal: str) -> bool:
        return bool(self.relevant.get(signal) or self.hub.get(signal))

    def log_odds(self, inputs: Floats) -> Floats:
        """For each row of `INPUTS`, the sum of its `contributions`, at a fraction of the cost."""
        as_page, as_hub = self._linear(inputs)
        return self.slope * (as_page + self._hub_part(as_page, as_hub))

    def contributions(self, inputs: Floats) -> Floats:
        """For each row of `INPUTS`, the parts of its log odds: the bias, and then `SIGNALS`."""
        parts = np.empty((len(inputs), 1 + len(SIGNALS)))
        parts[:, 0], parts[:, 1:-1] = self.relevant["bias"], inputs * self._weights[0]
        parts[:, -1] = self._hub_part(*self._linear(inputs))
        return self.slope * parts

    @cached_property
    def _weights(self) -> Floats:
        return np.array([[t.get(name, 0.0) for name in INPUTS] for t in (self.relevant, self.hub)])

    def _linear(self, inputs: Floats) -> tuple[Floats, Floats]:
        as_page, as_hub = self._weights @ inputs.T
        return as_page + self.relevant["bias"], as_hub + self.hub["bias"]

    def _hub_part(self, as_page: Floats, as_hub: Floats) -> Floats:
        worth = abs(self.hub_weight) * np.exp(np.minimum(as_hub - as_page, 50))
        return np.copysign(np.log1p(worth), self.hub_weight)


def kind_of(topic: Topic) -> str:
    """Examples often show a kind of page and not a subject, so they have weights of their own."""
    return "example" if is_by_example(topic) else "concept"


def _check(name: str, value: Any) -> None:
    if name not in SIGNALS:
        raise InputError(
            f"The default strategy has no signal {name!r}. It has: {', '.join(SIGNALS)}."
        )
    if not isinstance(value, int | float) or not math.isfinite(value) or abs(value) > 100:
        raise InputError(
            f"The default strategy's {name!r} must be a weight from -100 to 100, "
            f"or false to switch it off, not {value!r}."
        )
