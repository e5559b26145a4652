"""Finds a strategy by name."""

from semcrawl.errors import InputError
from semcrawl.settings import Settings
from semcrawl.strategies.base import Strategy
from semcrawl.topic.model import Topic


def make_strategy(settings: Settings, topic: Topic) -> Strategy:
    from semcrawl.strategies.default import DefaultStrategy

    if settings.strategy != "default":
        raise InputError(f"There is no strategy {settings.strategy!r}.")
    return DefaultStrategy(topic, settings.strategies.get(settings.strategy, {}))
