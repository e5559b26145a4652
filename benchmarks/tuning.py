"""Tunes the weights of the priorities on the harvest rate of simulated crawls.

The rate is a step function of the weights, so this is an evolution strategy with mirrored samples
(Salimans et al., 2017). It climbs the mean rate of the weights' neighbourhood, and so keeps away
from weights at which a small change loses a crawl. Each task tries a mutation of its own.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from benchmarks.simulation import Simulation
from semcrawl.strategies.default.signals import PriorityModel
from similarity import Floats

_MUTATION = 0.15
"""A mutation of one weight moves the log odds of the best queued URLs by about this much."""
_MIN_SPREAD = 0.1
"""A signal that seldom varies would otherwise have its weight drift far, on little evidence."""
_LEARNING_RATE = 30.0
_MAX_GAIN = 0.12
"""Gains are clipped to this, so that one lucky crawl does not decide a step."""
_YIELD_EVERY = 5
_WEB_WEIGHTS = {"schools": 5, "tongues": 2, "webkb": 4}
"""What one task of each web counts for, if one of `sites` counts for 1."""
_OUTSIDE_COST = 0.01
"""Of a URL beyond the archive, in relevant pages. On the live web it would take a request."""


def evolve(
    model: PriorityModel,
    crawls: Sequence[Simulation],
    spreads: Mapping[str, float],
    generations: int,
) -> Iterator[PriorityModel]:
    """Every few generations, the mean of the later half of the weights so far.

    `spreads` are the signals' standard deviations. No weight changes its sign.
    """
    names = [*model.relevant, *model.hub]
    start = np.array([*model.relevant.values(), *model.hub.values()])
    steps = _MUTATION / np.maximum([spreads.get(name, 0.5) for name in names], _MIN_SPREAD)
    steps[names.index("bias")] = 0  # Only the difference between the two biases affects the order.
    is_signed = np.array([name != "bias" for name in names])

    def bounded(weights: Floats) -> Floats:
        return np.where(is_signed & (weights * start < 0), 0, weights)

    def with_weights(weights: Floats) -> PriorityModel:
        pairs = list(zip(names, bounded(weights).round(2).tolist(), strict=True))
        split = len(model.relevant)
        return replace(model, relevant=dict(pairs[:split]), hub=dict(pairs[split:]))

    def gain(crawl: Simulation, weights: Floats, mutation: Floats) -> float:
        ahead, behind = (with_weights(weights + sign * mutation) for sign in (1, -1))
        return _reward(crawl, ahead) - _reward(crawl, behind)

    chance, path = np.random.default_rng(0), [start]
    for generation in range(1, generations + 1):
        mutations = steps * chance.standard_normal((len(crawls), len(names)))
        gains = [gain(crawl, path[-1], m) for crawl, m in zip(crawls, mutations, strict=True)]
        gradient = _shares(crawls) * np.clip(gains, -_MAX_GAIN, _MAX_GAIN) @ mutations
        path.append(bounded(path[-1] + _LEARNING_RATE * gradient))
        if generation % _YIELD_EVERY == 0:
            yield with_weights(np.mean(path[len(path) // 2 :], axis=0))


def fitness(crawls: Sequence[Simulation], model: PriorityModel) -> float:
    return float(_shares(crawls) @ [_reward(crawl, model) for crawl in crawls])


def _reward(crawl: Simulation, model: PriorityModel) -> float:
    """Concave in the harvest rate, so that the worst crawls count most."""
    trial = crawl.crawl({}, model)
    outside = _OUTSIDE_COST * trial.outside / crawl.task.budget
    return math.log(trial.harvest_rate + 0.5) - outside


def _shares(crawls: Sequence[Simulation]) -> Floats:
    weights = np.array([_WEB_WEIGHTS.get(crawl.task.web, 1) for crawl in crawls])
    return weights / weights.sum()
