"""Reads the observed signals off a fetched page, for each of the URLs that it links to."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from graphstore.model import Entry
from semcrawl.analysis.analyser import Analysis
from semcrawl.analysis.annotate.model import CONFIDENT
from semcrawl.analysis.relevance.hashed_features import list_key, own_folder, url_form
from semcrawl.analysis.relevance.links import COLUMNS, PRIOR, LinkSignals
from semcrawl.base.urls import host_of
from semcrawl.strategies.base import first_links
from semcrawl.strategies.default.records import Records, unpack
from semcrawl.topic.model import Example
from similarity import Floats

if TYPE_CHECKING:
    from semcrawl.lattice.ranker import LatticeRanker

_HORIZON = 12.0
"""`reach` falls from 1 at a seed to 0 where a random walk has a chance of e⁻¹², 1 in 160,000."""
_MIN_REACH = 0.25
"""A page passes on at least this much, so that its links still differ however deep it lies."""
_FORM_WEIGHTS = np.array([1.0, 0.7, 0.5])
"""The weight of each field of `UrlForm`."""


def of_links(links: LinkSignals, rows: NDArray[np.intp]) -> dict[str, Floats]:
    """The signals that the page's analysis has given, by name."""
    signals = dict(zip(COLUMNS, links.table()[:, rows], strict=True))
    signals["anchor"] -= PRIOR
    return signals


def of_graph(page: Analysis, targets: Sequence[Entry]) -> dict[str, Floats]:
    """`parents` and `warmth`, from the page's relevance, and `away`, from its host."""
    host, totals = host_of(page.document.url), (entry.inlinks for entry in targets)
    return {
        "parents": np.array([(t.relevance + page.relevance) / (t.pages + 2) for t in totals]),
        "warmth": np.full(len(targets), _warmth(page.relevance)),
        "away": np.array([-1.0 * (entry.host != host) for entry in targets]),
    }


def correct_graph(records: Records, targets: Sequence[Entry], before: float, after: float) -> None:
    """Update `parents` and `warmth`, since a page that links to these has a new relevance."""
    observed, sources = records["observed"], np.array([entry.inlinks.pages for entry in targets])
    observed["parents"] += (after - before) / (sources + 1)
    observed["warmth"] += (_warmth(after) - _warmth(before)) / np.maximum(records["links"], 1)


def reach(links: LinkSignals, rows: NDArray[np.intp], origin: Entry) -> Floats:
    """The likeliest walk from a seed, by a surfer who prefers topical anchors."""
    start = 1.0
    if origin.depth and (own := unpack([origin])[0])["links"]:
        start = max(float(own["observed"]["reach"]), _MIN_REACH)
    appeal = (links.anchor + links.meaning) / 2
    reached: Floats = start + (appeal[rows] - np.logaddexp.reduce(appeal)) / _HORIZON
    return reached


def part(page: Analysis, urls: Sequence[str]) -> Floats:
    """A URL in a relevant page's own folder is a sub-page, not a new result."""
    folder = own_folder(page.document.url)
    return np.array([-page.relevance if folder and url.startswith(folder) else 0.0 for url in urls])


def crowd(page: Analysis, urls: Sequence[str]) -> Floats:
    """Penalises each of many similar links, so that no long list holds the crawl.

    The links of a good list soon make up for it, by the `siblings` signal.
    """
    keys = {url: list_key(url, link.anchor) for url, link in first_links(page.document).items()}
    sizes = Counter(keys.values())
    return -np.log([sizes[keys[url]] for url in urls])


def typical_form(examples: Sequence[Example]) -> Floats | None:
    """For each field of `UrlForm`, from −1 if no example's URL has it to 1 if all do."""
    forms = [url_form(example.url) for example in examples if example.url.startswith("http")]
    # The + 1 shrinks the result towards 0, since a few examples may agree by chance.
    return (2 * np.sum(forms, axis=0) - len(forms)) / (len(forms) + 1) if forms else None


def form(urls: Sequence[str], typical: Floats) -> Floats:
    """How much each URL looks like the examples'."""
    likeness: Floats = (np.array([url_form(url) for url in urls]) - 0.5) @ (typical * _FORM_WEIGHTS)
    return likeness


def lattice(page: Analysis, urls: Sequence[str], ranker: "LatticeRanker") -> Floats:
    """How near the concepts in each link's block lie to the lattice's core."""
    hits = [hit for hit in page.hits if hit.confidence >= CONFIDENT]
    starts = [block.start for block in page.document.blocks]
    places = np.searchsorted(starts, [hit.start for hit in hits], "right") - 1
    concepts = defaultdict(set)
    for hit, block in zip(hits, places.tolist(), strict=True):
        concepts[block].add(hit.concept)
    blocks = {link.url: link.block for link in reversed(page.document.links)}
    return np.array([ranker.priority(concepts[blocks[url]]) for url in urls])


def _warmth(relevance: float) -> float:
    """Log odds tell a near miss from a page far off, which guides a crawl that has no find yet."""
    relevance = min(max(relevance, 1e-4), 0.99)
    return 1 + math.log(relevance / (1 - relevance)) / 5
