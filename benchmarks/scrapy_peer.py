"""What a user would write instead: a Scrapy spider, with trafilatura or with links alone.

python -m benchmarks.scrapy_peer SEED PAGES OUT.jsonl [--trafilatura]
"""

import sys
from urllib.parse import urlsplit

import scrapy
from scrapy.crawler import CrawlerProcess
from scrapy.linkextractors import LinkExtractor

SEED, PAGES, OUT = sys.argv[1:4]
WITH_TEXT = "--trafilatura" in sys.argv
if WITH_TEXT:
    import trafilatura


class Spider(scrapy.Spider):
    name = "peer"
    start_urls = (SEED,)
    links = LinkExtractor(allow_domains=urlsplit(SEED).netloc)

    def parse(self, response):
        yield {"url": response.url, "text": trafilatura.extract(response.text) if WITH_TEXT else ""}
        yield from response.follow_all(self.links.extract_links(response))


if __name__ == "__main__":
    process = CrawlerProcess(
        {
            "CLOSESPIDER_PAGECOUNT": int(PAGES),
            "CONCURRENT_REQUESTS": 16,
            "CONCURRENT_REQUESTS_PER_DOMAIN": 16,
            "DOWNLOAD_DELAY": 0,
            "FEEDS": {OUT: {"format": "jsonlines"}},
            "LOG_LEVEL": "ERROR",
            "ROBOTSTXT_OBEY": True,
            "TELNETCONSOLE_ENABLED": False,
        }
    )
    process.crawl(Spider)
    process.start()
