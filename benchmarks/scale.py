"""How a crawl of a generated web keeps its pace: as it grows, and under default politeness.

python -m benchmarks.scale growth [--pages 100000] [--store bolt://...]
python -m benchmarks.scale hosts [--pages 12000]
"""

import argparse
import itertools
import sys
import tempfile
import uuid
from pathlib import Path

import semcrawl
from benchmarks.generated_web import GeneratedWeb
from benchmarks.processes import Cost, measure
from benchmarks.speed import PAGES, run_semcrawl, schools
from tests.support.crawls import BIRDS


def crawl(web: GeneratedWeb, pages: int, *flags: object) -> tuple[Cost, semcrawl.Status]:
    with tempfile.TemporaryDirectory() as scratch:
        seeds, out = Path(scratch, "seeds.txt"), Path(scratch, uuid.uuid4().hex)
        seeds.write_text("\n".join(web.seeds))
        command = [sys.executable, "-m", "semcrawl", "crawl", "--seeds", seeds, "--out", out]
        command += ["--ontology", BIRDS, "--no-embeddings", "--max-pages", pages]
        cost = measure([*command, *flags])
        status = semcrawl.Crawl(out).status()
        size = sum(file.stat().st_size for file in out.iterdir() if file.is_file())
        semcrawl.Crawl(out).delete()
    print(f"{status.requests:,} pages, {status.relevant:,} relevant, {status.queued:,} queued")
    print(f"{cost.seconds:.0f} s, {1000 * cost.cpu / pages:.1f} ms of CPU a page")
    print(f"peak memory {cost.megabytes:.0f} MB, folder {size / 1e6:.0f} MB")
    return cost, status


def growth(pages: int, store: str) -> None:
    web = GeneratedWeb(1000)
    crawl(web, pages, "--delay", 0, "--store", store)
    times, window = web.page_times, pages // 20
    ends = range(pages // 10, pages + 1, pages // 10)
    costs = [1000 * (times[end - 1] - times[end - 1 - window]) / window for end in ends]
    for end, cost in zip(ends, costs, strict=True):
        print(f"the {window:,} pages up to {end:,}: {cost:.2f} ms a page")
    print(f"last to first: {costs[-1] / costs[0]:.2f}")


def hosts(pages: int, store: str) -> None:
    web = GeneratedWeb(500, latency=0.2)
    cost, _ = crawl(web, pages, "--store", store)
    gaps = [b - a for times in web.host_times.values() for a, b in itertools.pairwise(times)]
    print(f"{pages / cost.seconds:.0f} pages a second, start-up included")
    print(f"politeness allows {500 / 1.2:.0f}; the shortest gap on a host was {min(gaps):.3f} s")
    with schools() as seed:
        run_semcrawl(seed, "--no-embeddings", pages=5)  # Fills the caches.
        fastest = PAGES / run_semcrawl(seed, "--no-embeddings").seconds
    share = pages / cost.seconds / min(fastest, 500 / 1.2)
    print(f"the Schools web with no delay gives {fastest:.0f}; this is {share:.0%} of the lesser")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("which", choices=("growth", "hosts"))
    parser.add_argument("--pages", type=int)
    parser.add_argument("--store", default="embedded")
    options = parser.parse_args()
    if options.which == "growth":
        growth(options.pages or 100_000, options.store)
    else:
        hosts(options.pages or 12_000, options.store)


if __name__ == "__main__":
    main()
