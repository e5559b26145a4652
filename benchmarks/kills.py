"""Kill a crawl at random moments, resume it, and compare it with an unbroken crawl.

python -m benchmarks.kills [--kills 50] [--store bolt://...]
"""

import argparse
import random
import tempfile
import time
import uuid
from pathlib import Path

from semcrawl import Crawl
from tests.support.crawls import QUICK, run_command, start_command, stored_graph, tangled_site
from tests.support.web import Site

AT_ONCE = 4
PAGES_BETWEEN_KILLS = 20


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--store", default="embedded")
    options = parser.parse_args()
    pages = 2 * PAGES_BETWEEN_KILLS * options.kills
    site, chance = Site(tangled_site(pages)), random.Random(0)
    crawl = ("crawl", site.url(), *QUICK, "--per-host", AT_ONCE, "--workers", 1)
    with tempfile.TemporaryDirectory() as scratch:
        unbroken, broken = Path(scratch, "unbroken"), Path(scratch, uuid.uuid4().hex)
        run_command(*crawl, "--out", unbroken).check_returncode()
        site.log.clear()
        start = (*crawl, "--store", options.store, "--out", broken)
        for kill in range(options.kills):
            begun = (broken / "crawl.json").exists()
            process = start_command(*(("resume", broken) if begun else start))
            if kill % 5:
                until = len(site.log) + chance.randint(1, 2 * PAGES_BETWEEN_KILLS)
                while len(site.log) < until and process.poll() is None:
                    time.sleep(0.001)
                time.sleep(chance.uniform(0, 0.02))
            else:  # Some kills fall in the start-up, the first of all among them.
                time.sleep(chance.uniform(0.2, 1.5))
            if process.poll() is not None:
                raise SystemExit(f"The crawl ended before kill {kill + 1}: {process.stderr.read()}")
            process.kill()
            process.communicate()
        run_command("resume", broken).check_returncode()
        same = stored_graph(broken) == stored_graph(unbroken)
        Crawl(broken).delete()
    again = len(site.paths) - pages
    print(f"{options.kills} kills in {pages} pages: {'the same' if same else 'ANOTHER'} graph")
    print(f"{again} pages requested again, of at most {AT_ONCE * options.kills} in flight")
    return int(not same or again > AT_ONCE * options.kills)


if __name__ == "__main__":
    raise SystemExit(main())
