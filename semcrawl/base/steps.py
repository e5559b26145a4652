"""Work in steps, so that several pieces of it can take each step together."""

from collections.abc import Generator, Sequence
from typing import TypeVar

T = TypeVar("T")

Steps = Generator[None, None, T]
"""Yields between its steps, and returns its result."""


def in_lockstep(tasks: Sequence[Steps[T]]) -> list[T]:
    """The tasks' results. All take their first step, then all their second, and so on.

    That is quicker than one task after another, since a step's code and tables then stay in the
    processor's cache.
    """
    results: dict[int, T] = {}
    while len(results) < len(tasks):
        for at, task in enumerate(tasks):
            if at not in results:
                try:
                    next(task)
                except StopIteration as end:
                    results[at] = end.value
    return [results[at] for at in range(len(tasks))]


def finish(task: Steps[T]) -> T:
    return in_lockstep([task])[0]
