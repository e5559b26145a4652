"""A dictionary that works out what it lacks."""

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")

LIMIT = 200_000


class Memo(dict[K, V]):
    """Remembers a pure function's results, and starts afresh when it holds `LIMIT` of them.

    It is asked for every match on every page, where a plain look-up beats `functools.lru_cache`.
    """

    def __init__(self, function: Callable[[K], V]) -> None:
        self._function = function

    def __missing__(self, key: K) -> V:
        if len(self) >= LIMIT:
            self.clear()
        value = self[key] = self._function(key)
        return value
