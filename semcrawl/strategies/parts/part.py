"""What all parts share: a memory that is plain JSON, and the types of their parameters."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from pydantic import Field

Share = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False)]
Amount = Annotated[float, Field(gt=0, le=1e6, allow_inf_nan=False)]
Count = Annotated[int, Field(ge=1, le=100_000)]
Few = Annotated[int, Field(ge=1, le=200)]
Seed = Annotated[int, Field(ge=0)]


class Part:
    """Saves the attributes named in `kept`, each of which is JSON, a part or a list of parts."""

    kept: ClassVar[tuple[str, ...]] = ()

    def save(self) -> dict[str, Any]:
        return {name: _saved(getattr(self, name)) for name in self.kept}

    def load(self, saved: Mapping[str, Any]) -> None:
        for name in saved.keys() & self.kept:
            if isinstance(held := getattr(self, name), Part):
                held.load(saved[name])
            elif _are_parts(held):
                for part, state in zip(held, saved[name], strict=False):
                    part.load(state)
            else:
                setattr(self, name, saved[name])


class Schedule(Part):
    """Comes due after `first` pages, then ever more seldom, so that costly work is amortised."""

    kept = ("pages", "next")

    def __init__(self, first: int, *, growth: float, least: int = 1, most: int = 10**9) -> None:
        self.pages = 0
        self.next = first
        self._gap = lambda: min(max(least, round(self.pages * growth)), most)

    def tick(self) -> None:
        self.pages += 1

    def take(self) -> bool:
        """Whether the work is due. If so it counts as done."""
        if due := self.pages >= self.next:
            self.next = self.pages + self._gap()
        return due


def _are_parts(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], Part)


def _saved(value: Any) -> Any:
    if _are_parts(value):
        return [part.save() for part in value]
    return value.save() if isinstance(value, Part) else value
