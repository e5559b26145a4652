"""semcrawl beside Scrapy: whole processes that make 3,000 requests to a web on loopback.

python -m benchmarks.speed [--web schools|sites] [--runs 3] [--only WORD] [--store bolt://HOST:PORT]
"""

import argparse
import statistics
import sys
import tempfile
import uuid
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import semcrawl
from benchmarks.processes import Cost, measure
from benchmarks.served_archive import ServedArchive, served
from benchmarks.tasks import DATA, document
from semcrawl.text.vector_cache import cache_file

PAGES = 3000
PEER = "Scrapy with trafilatura"
TOPICS = {
    "schools": ("--ontology", DATA / "ontologies/UAT.rdf"),
    "sites": ("--ontology", DATA / "vocabularies/authentication.csv"),
}


def seeds_of(web: str, archive: ServedArchive) -> list[str]:
    """For `sites`, the home pages of all its hosts, which its page of bookmarks lists."""
    if web == "schools":
        return [archive.url("http://schools.test/wiki/Science")]
    return [archive.url(link.url) for link in document(web, "http://portal.test/").links]


def run_scrapy(seeds: Sequence[str], *flags: object) -> Cost:
    with tempfile.NamedTemporaryFile() as out:
        peer = [sys.executable, "-m", "benchmarks.scrapy_peer", *seeds]
        return measure([*peer, "--pages", PAGES, "--out", out.name, *flags])


def run_semcrawl(seeds: Sequence[str], *flags: object, pages: int = PAGES) -> Cost:
    cache_file().unlink(missing_ok=True)  # Or it would hold the embeddings of the run before.
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, uuid.uuid4().hex)
        command = [sys.executable, "-m", "semcrawl", "crawl", *seeds, "--out", out, *flags]
        cost = measure(
            [*command, "--max-pages", pages, "--delay", 0, "--per-host", 16, "--scope", "host"]
        )
        assert semcrawl.Crawl(out).status().requests == pages
        semcrawl.Crawl(out).delete()
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--web", choices=TOPICS, default="schools")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", default="", help="the set-ups with this in their name")
    parser.add_argument("--store", help="a Neo4j server to write crawls to, to time both stores")
    options = parser.parse_args()
    with served(options.web) as archive:
        seeds = seeds_of(options.web, archive)
        crawl = partial(run_semcrawl, seeds, *TOPICS[options.web])
        setups = {
            PEER: partial(run_scrapy, seeds, "--trafilatura"),
            "Scrapy, links alone": partial(run_scrapy, seeds),
            "semcrawl": crawl,
            "semcrawl, `--no-embeddings`": partial(crawl, "--no-embeddings"),
        }
        crawl(pages=len(seeds) + 5)  # Fills the caches: the model, the ontology, the lexicon.
        if options.store:
            setups["semcrawl on Neo4j"] = on_neo4j = partial(crawl, "--store", options.store)
            # A server that has just started must first compile its own code.
            print(f"Neo4j's first crawl: {on_neo4j()}", file=sys.stderr)
        archive.take_count()
        costs = {name: [] for name in setups if name == PEER or options.only in name}
        for _ in range(options.runs):
            for name, runs in costs.items():
                cost, pages = setups[name](), archive.take_count()
                print(f"{name}: {pages} pages, {cost}", file=sys.stderr)
                runs.append(Cost(cost.seconds / pages, cost.cpu / pages, cost.megabytes))
    medians = {
        name: Cost(*map(statistics.median, zip(*runs, strict=True))) for name, runs in costs.items()
    }
    print("| | Pages a second | Times as fast | CPU a page | Peak memory |\n|---|--:|--:|--:|--:|")
    for name, page in medians.items():
        print(
            f"| {name} | {1 / page.seconds:.0f} | {medians[PEER].seconds / page.seconds:.2f} "
            f"| {1000 * page.cpu:.1f} ms | {page.megabytes:.0f} MB |"
        )


if __name__ == "__main__":
    main()
