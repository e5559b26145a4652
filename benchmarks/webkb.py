"""Harvest rates on WebKB, by example: 10 pages from other universities, and 300 requests.

    python -m benchmarks.webkb [DRAWS]

Each rate is the mean over some random draws of the examples. The archive is replayed.
"""

import sys
from statistics import fmean

from benchmarks.harvest import harvest
from benchmarks.tasks import print_rates, webkb


def main(draws: int = 3) -> None:
    rows = []
    # The weights were chosen on draws 0 to 9, 20, 21 and 30 to 35.
    for tasks in zip(*map(webkb, range(10, 10 + draws)), strict=True):
        rates = [harvest(task) for task in tasks]
        row = {"default": fmean(rates), "worst draw": min(rates)}
        row["no embeddings"] = harvest(tasks[0], embeddings=False)
        row["breadth-first"] = harvest(tasks[0], strategy="breadth-first", embeddings=False)
        rows.append((tasks[0], row))
    print_rates(rows)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
