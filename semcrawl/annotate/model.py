"""What the annotator finds."""

from typing import NamedTuple


class Hit(NamedTuple):
    """One place where a text names a concept."""

    concept: int
    start: int
    end: int
    confidence: float
    """0 to 1: how surely these words, in this context, mean this concept."""
