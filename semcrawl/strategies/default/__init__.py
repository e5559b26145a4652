"""The default strategy."""

from semcrawl.strategies.default.strategy import DefaultStrategy

__all__ = ["DefaultStrategy"]
