"""Builds a crawl's topic, fetching what that takes: examples, and seeds that settle a sense."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress

from semcrawl.errors import InputError
from semcrawl.fetch.model import Fetched, Fetcher
from semcrawl.settings import Settings
from semcrawl.sources import as_example, read_examples
from semcrawl.topic.build import build_topic, needs_context
from semcrawl.topic.model import Topic

_SEEDS_FOR_CONTEXT = 3


class Prefetching:
    """A fetcher that can read a page ahead of the crawl, without its being requested twice."""

    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher
        self._early: dict[str, Fetched] = {}

    async def prefetch(self, url: str) -> Fetched:
        self._early[url] = await self._fetcher.fetch(url)
        return self._early[url]

    async def fetch(
        self, url: str, *, headers: Mapping[str, str] | None = None, any_type: bool = False
    ) -> Fetched:
        early = self._early.pop(url, None)
        return early or await self._fetcher.fetch(url, headers=headers, any_type=any_type)

    async def close(self) -> None:
        await self._fetcher.close()


async def brief(settings: Settings, fetcher: Prefetching) -> Topic:
    examples = await read_examples(fetcher, settings.example)
    context = await _seed_text(settings, fetcher) if needs_context(settings) else ""
    return await asyncio.to_thread(build_topic, settings, examples=examples, context=context)


async def _seed_text(settings: Settings, fetcher: Prefetching) -> str:
    texts = []
    for seed in settings.seeds[: min(_SEEDS_FOR_CONTEXT, settings.max_pages or _SEEDS_FOR_CONTEXT)]:
        fetched = await fetcher.prefetch(seed)
        if fetched.outcome == "ok":
            with suppress(InputError):  # The crawl itself will say what is wrong with it.
                page = as_example(fetched, seed)
                texts += [page.title, page.text]
    return "\n".join(texts)
