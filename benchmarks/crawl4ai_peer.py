"""Runs Crawl4AI's best-first crawler. `benchmarks.outside_peer` starts this in Crawl4AI's own venv.

Each line of stdin is a JSON job (`start`, `keywords`, `pages`), and is answered on stdout by a
line that lists the URLs fetched, in order.
"""

import asyncio
import json
import os
import sys
from typing import Any

LOOPBACK = "127.0.0.1"


def stay_on_loopback(event: str, arguments: tuple[Any, ...]) -> None:
    """An audit hook: whatever the library tries, this process looks up and reaches nothing else."""
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host != LOOPBACK:
        raise OSError(f"The benchmark may not reach {host}.")


async def crawl(start: str, keywords: list[str], pages: int) -> list[str]:
    from crawl4ai import AsyncWebCrawler, CacheMode, CrawlerRunConfig
    from crawl4ai.async_crawler_strategy import AsyncHTTPCrawlerStrategy
    from crawl4ai.deep_crawling import BestFirstCrawlingStrategy
    from crawl4ai.deep_crawling.scorers import KeywordRelevanceScorer

    best_first = BestFirstCrawlingStrategy(
        max_depth=1000, max_pages=pages, url_scorer=KeywordRelevanceScorer(keywords)
    )
    config = CrawlerRunConfig(
        deep_crawl_strategy=best_first,
        cache_mode=CacheMode.DISABLED,
        mean_delay=0,
        max_range=0,
        verbose=False,
    )
    async with AsyncWebCrawler(crawler_strategy=AsyncHTTPCrawlerStrategy()) as crawler:
        return [result.url for result in await crawler.arun(start, config=config)]


if __name__ == "__main__":
    sys.addaudithook(stay_on_loopback)
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # The library prints as it goes.
    for line in sys.stdin:
        print(json.dumps(asyncio.run(crawl(**json.loads(line)))), file=answers, flush=True)
