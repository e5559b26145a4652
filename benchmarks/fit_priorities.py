"""Fits the weights of the default strategy's signals, on the frontiers of simulated crawls.

What a frontier holds depends on the weights, so crawling and fitting alternate, and each fit uses
the frontiers of all rounds so far: DAgger (Ross, Gordon and Bagnell, 2011). The first round crawls
with the present weights.

A regression does not see that a long list of near misses can hold a crawl, or that one hub decides
it. So the weights are then tuned on the harvest rate itself.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from benchmarks.regression import regress
from benchmarks.simulation import MemoryFrontier, Simulation
from benchmarks.tasks import Task, by_example, document, folds, topics, web, webkb
from benchmarks.tuning import evolve, fitness
from semcrawl.analysis.weights import Table
from semcrawl.strategies.default import DefaultStrategy
from semcrawl.strategies.default.records import unpack
from semcrawl.strategies.default.signals import INPUTS, PriorityModel, kind_of
from semcrawl.text.embeddings import find_model
from semcrawl.text.models import ENGLISH_MODEL, MULTILINGUAL_MODEL

ROUNDS = 2
RECOGNISED = {"concept": 0.3, "example": 0.15}
"""A hub's worth is discounted to this share, since a crawl won't recognise all that it uncovers,
and would have found some of it anyway. Chosen by the harvest rate."""
_SNAPSHOTS = 14
"""Of the frontier, in each crawl. They are closer together at its start."""
_DRAWN = 90
"""URLs from each snapshot: all of the best, and ever fewer of the rest."""
_HEAD = 30
"""A signal's spread is measured over this many of a snapshot's best URLs."""
_MAX_UNCOVERED = 10
_MAX_LOOK_AHEAD = 150
_OUTSIDE_WEIGHT = 0.03
"""Of a URL beyond the archive, as a miss. On the live web some of them would be relevant."""
_WEB_WEIGHTS = {"concept": {"schools": 4}, "example": {"webkb": 4}}
"""These webs count more, since most of the other sites are manuals, and much alike."""
_UNFITTED = {"concept": ("lattice", "brevity"), "example": ("lattice", "context", "background")}
"""These add nothing to the others, and the lattice is costly. A setting can switch them on."""
_GENERATIONS = {"concept": 30, "example": 20}


class Snapshot(NamedTuple):
    """Some URLs of a frontier, the best first."""

    task: Task
    inputs: Any
    relevant: Any
    uncovered: Any
    weights: Any


def priority_models() -> dict[str, dict[str, Any]]:
    models = {kind: priority_model(kind) for kind in ("concept", "example")}
    return {k: {"relevant": m.relevant, "hub": m.hub, "slope": m.slope} for k, m in models.items()}


def priority_model(kind: str) -> PriorityModel:
    crawls = list(map(simulation, tasks_of(kind)))
    model, snapshots = PriorityModel.for_topic(crawls[0].topic), []
    for _ in range(ROUNDS):
        snapshots += [snapshot for crawl in crawls for snapshot in observe(crawl, model)]
        model = fitted(snapshots, kind)
    spreads = np.sqrt(np.mean([s.inputs[:_HEAD].var(axis=0) for s in snapshots], axis=0))
    evolved = evolve(model, crawls, dict(zip(INPUTS, spreads, strict=True)), _GENERATIONS[kind])
    candidates = [model, *(calibrated(candidate, snapshots) for candidate in evolved)]
    tuned = max(candidates, key=lambda candidate: fitness(crawls, candidate))
    _report(kind, crawls, snapshots, model, tuned)
    return tuned


def tasks_of(kind: str) -> list[Task]:
    if kind == "concept":
        return [*topics("schools"), *topics("sites"), *topics("tongues")]
    subjects = [by_example(task, 5) for task in [*topics("schools")[::7], *topics("sites")[::4]]]
    return [*subjects, *(task for draw in range(5) for task in webkb(draw))]


def unseen_tasks_of(kind: str) -> list[Task]:
    """Other topics, or other examples, on a web of the fit."""
    return topics("broad") if kind == "concept" else [*webkb(5), *webkb(6), *webkb(7)]


def simulation(task: Task) -> Simulation:
    """With the model that a crawl would choose."""
    name = ENGLISH_MODEL if task.languages == {"en"} else MULTILINGUAL_MODEL
    return Simulation(task, find_model(name))


def observe(crawl: Simulation, model: PriorityModel) -> list[Snapshot]:
    task, snapshots = crawl.task, []
    times = (np.arange(_SNAPSHOTS) / _SNAPSHOTS) ** 1.6 * task.budget
    due = set(times.astype(int) + len(task.seeds))

    def observer(fetches: int, strategy: DefaultStrategy, frontier: MemoryFrontier) -> None:
        if fetches in due and (queued := frontier.queued(len(frontier.known))):
            ranks = np.unique(np.geomspace(1, len(queued), _DRAWN).astype(int)) - 1
            if entries := [queued[at] for at in ranks if queued[at].url not in task.ignore]:
                urls = [entry.url for entry in entries]
                relevant = np.array([url in task.relevant for url in urls])
                uncovered = np.array([_uncovered(task, url, frontier) for url in urls])
                weights = np.where([url in web(task.web) for url in urls], 1, _OUTSIDE_WEIGHT)
                weights = weights * _WEB_WEIGHTS[kind_of(crawl.topic)].get(task.web, 1)
                inputs = strategy.inputs(unpack(entries))
                snapshots.append(Snapshot(task, inputs, relevant, uncovered, weights))

    crawl.crawl({}, model, observer)
    return snapshots


def _uncovered(task: Task, url: str, frontier: MemoryFrontier) -> float:
    """The relevant pages that only this URL would bring; or half of those one step further."""
    if url in task.relevant:
        return 0
    known = frontier.known

    def finds(page: str) -> int:
        return sum(target not in known for target in task.relevant & _targets(task.web, page))

    new = [target for target in _targets(task.web, url) if target not in known]
    # Every Schools page is two steps from any topic, so there the second step says nothing.
    ahead = new if len(new) <= _MAX_LOOK_AHEAD and task.web != "schools" else []
    return min(max(finds(url), max(map(finds, ahead), default=0) / 2), _MAX_UNCOVERED)


@cache
def _targets(task_web: str, url: str) -> frozenset[str]:
    links = document(task_web, url).links if url in web(task_web) else ()
    return frozenset(link.url for link in links if link.url in web(task_web))


def fitted(snapshots: Sequence[Snapshot], kind: str) -> PriorityModel:
    """A logistic model of relevance, and a Poisson model of hubs."""
    inputs, relevant, uncovered, weights = map(
        np.concatenate, list(zip(*snapshots, strict=True))[1:]
    )
    sizes = [len(snapshot.inputs) for snapshot in snapshots]
    groups = np.repeat(np.arange(len(sizes)), sizes)
    features = {n: inputs[:, at] for at, n in enumerate(INPUTS) if n not in _UNFITTED[kind]}
    as_page = regress(features, relevant, weights, ridge=2e-3, groups=groups, group_ridge=0.3)
    as_hub = regress(
        features,
        uncovered,
        weights * ~relevant,
        ridge=4e-3,
        negative=["rarity"],
        groups=groups,
        group_ridge=30,
        poisson=True,
    )
    as_hub["bias"] += math.log(RECOGNISED[kind])
    return calibrated(PriorityModel(as_page, as_hub, 1.0), snapshots)


def calibrated(model: PriorityModel, snapshots: Sequence[Snapshot]) -> PriorityModel:
    """Platt scaling, on the URLs that are about to be fetched. It leaves their order as it is."""
    inputs, relevant, _, weights = (
        np.concatenate([rows[:5] for rows in column])
        for column in list(zip(*snapshots, strict=True))[1:]
    )
    odds = replace(model, slope=1.0).log_odds(inputs)
    shift, slope = regress({"odds": odds}, relevant, weights, ridge=0).values()
    as_page, as_hub = (
        _nonzero({**table, "bias": round(table["bias"] + shift / slope, 2)})
        for table in (model.relevant, model.hub)
    )
    return PriorityModel(as_page, as_hub, slope)


def _rate(crawls: Iterable[Simulation], model: PriorityModel) -> float:
    return fmean(crawl.crawl({}, model).harvest_rate for crawl in crawls)


def _nonzero(table: Table) -> dict[str, float]:
    return {name: weight for name, weight in table.items() if weight or name == "bias"}


def _report(
    kind: str,
    crawls: Sequence[Simulation],
    snapshots: Sequence[Snapshot],
    regressed: PriorityModel,
    tuned: PriorityModel,
) -> None:
    def row(group: str, held: Sequence[Simulation], *models: PriorityModel) -> None:
        rates = (f"{_rate(held, model):.3f}" for model in models)
        print(f"{group:10}{len(held):3} tasks  ", " | ".join(rates))

    print(f"\nSimulated harvest rate by {kind}: tuned | regression alone | left out of that")
    for group, held, _ in folds(crawls):
        tasks = [crawl.task for crawl in held]
        without = fitted([s for s in snapshots if s.task not in tasks], kind)
        row(group, held, tuned, regressed, without)
    row("unseen", list(map(simulation, unseen_tasks_of(kind))), tuned, regressed)
