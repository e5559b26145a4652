"""How a crawl of a generated web keeps its pace: as it grows, and under default politeness.

python -m benchmarks.scale growth [--neo4j] [--pages 300000] [--runs 3]
python -m benchmarks.scale hosts [--neo4j] [--pages 12000]
"""

import argparse
import itertools
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.generated_web import GeneratedWeb
from benchmarks.processes import Cost, measure
from benchmarks.served_archive import served
from benchmarks.speed import PAGES, TOPICS, run_semcrawl, seeds_of
from graphstore.neo4j.local.jars import fetch_jars
from graphstore.neo4j.local.server import LocalServer
from ontologies.cache import cache_dir
from tests.support.crawls import BIRDS

HEADINGS = ("A page, ms", "Peak memory, MB", "`resume` to its first page, s", "`status`, s")
STARTS = 3
"""How often a run times `resume` and `status` at each size."""


class Store(NamedTuple):
    uri: str
    password: str = ""


EMBEDDED = Store("embedded")


@contextmanager
def own_neo4j() -> Iterator[Store]:
    with tempfile.TemporaryDirectory() as scratch:
        server = LocalServer(Path(scratch))
        server.start(lambda: fetch_jars(cache_dir().absolute() / "jars", lambda *_: None))
        try:
            yield Store(server.uri, server.password)
        finally:
            server.stop()


class GeneratedCrawl:
    """A crawl of a generated web, in a folder that does not exist yet."""

    def __init__(self, web: GeneratedWeb, out: Path, store: Store) -> None:
        self._web, self._out, self._store = web, out, store
        self._pages = 0

    def begin(self, pages: int, *flags: object) -> Cost:
        seeds = self._out.with_suffix(".txt")
        seeds.write_text("\n".join(self._web.seeds))
        flags = (*flags, "--ontology", BIRDS, "--no-embeddings", "--store", self._store.uri)
        return self._fetch(pages, "crawl", "--seeds", seeds, "--out", self._out, *flags)

    def resume(self, pages: int) -> Cost:
        """Fetch so many more."""
        return self._fetch(pages, "resume", self._out)

    def starts(self) -> tuple[float, float]:
        """The seconds that `resume` takes to its first page, and those that `status` takes."""
        began, first = time.monotonic(), len(self._web.page_times)
        self.resume(1)
        return self._web.page_times[first] - began, self._command("status", self._out).seconds

    def megabytes(self) -> float:
        return sum(file.stat().st_size for file in self._out.iterdir() if file.is_file()) / 1e6

    def delete(self) -> None:
        self._command("delete", self._out, "--yes")

    def _fetch(self, pages: int, *arguments: object) -> Cost:
        self._pages += pages
        return self._command(*arguments, "--max-pages", self._pages)

    def _command(self, *arguments: object) -> Cost:
        password = {"NEO4J_PASSWORD": self._store.password} if self._store.password else {}
        return measure([sys.executable, "-m", "semcrawl", *arguments], password)


def growth(scratch: Path, pages: int, runs: int, small_store: Store, large_store: Store) -> None:
    """Crawl all the pages once. Each run then compares a further tenth with a new crawl's tenth.

    The two take turns, since a machine's speed can drift by more than a crawl's does as it grows.
    """
    web, tenth = GeneratedWeb(1000), pages // 10

    def pace_and_peak(*costs: Cost) -> tuple[float, float]:
        """A page's ms, over the second half of the tenth that has just ended, and the most MB."""
        seconds = web.page_times[-1] - web.page_times[-1 - tenth // 2]
        return 1000 * seconds / (tenth // 2), max(cost.megabytes for cost in costs)

    large = GeneratedCrawl(web, scratch / "large", large_store)
    whole = large.begin(pages, "--delay", 0)
    print(f"{pages:,} pages: {whole}, {large.megabytes():,.0f} MB in the folder", flush=True)
    results = []
    for run in range(runs + 1):
        small = GeneratedCrawl(web, scratch / f"small-{run}", small_store)
        early = pace_and_peak(small.begin(tenth, "--delay", 0))
        if run:  # The first only warms up the small crawls' store.
            late = pace_and_peak(whole, large.resume(tenth))
            starts = np.median([[small.starts(), large.starts()] for _ in range(STARTS)], axis=0)
            results.append(np.hstack([[early, late], starts]))
            print(f"run {run}: {results[-1].round(2).tolist()}", flush=True)
        small.delete()
    print(f"| | {tenth:,} pages | {pages:,} pages | Ratio |\n|---|--:|--:|--:|")
    for heading, before, after in zip(HEADINGS, *np.median(results, axis=0), strict=True):
        print(f"| {heading} | {before:,.2f} | {after:,.2f} | {after / before:.2f} |")


def hosts(scratch: Path, pages: int, store: Store) -> None:
    web = GeneratedWeb(500, latency=0.2)
    cost = GeneratedCrawl(web, scratch / "hosts", store).begin(pages)
    print(f"{1000 * cost.cpu / pages:.1f} ms of CPU a page, {cost.megabytes:.0f} MB at most")
    gaps = [b - a for times in web.host_times.values() for a, b in itertools.pairwise(times)]
    print(f"{pages / cost.seconds:.0f} pages a second, start-up included")
    print(f"politeness allows {500 / 1.2:.0f}; the shortest gap on a host was {min(gaps):.3f} s")
    with served("schools") as archive:
        schools = seeds_of("schools", archive), *TOPICS["schools"], "--no-embeddings"
        run_semcrawl(*schools, pages=5)  # Fills the caches.
        fastest = PAGES / run_semcrawl(*schools).seconds
    share = pages / cost.seconds / min(fastest, 500 / 1.2)
    print(f"the Schools web with no delay gives {fastest:.0f}; this is {share:.0%} of the lesser")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("which", choices=("growth", "hosts"))
    parser.add_argument("--pages", type=int)
    parser.add_argument("--neo4j", action="store_true", help="start a server for each crawl's size")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))

        def store() -> Store:
            return stack.enter_context(own_neo4j()) if options.neo4j else EMBEDDED

        if options.which == "growth":
            pages = options.pages or (100_000 if options.neo4j else 300_000)
            growth(scratch, pages, options.runs, store(), store())
        else:
            hosts(scratch, options.pages or 12_000, store())


if __name__ == "__main__":
    main()
