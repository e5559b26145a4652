"""The signals that a page gives of each URL that it links to."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semcrawl.analysis.relevance.hashed_features import hash_features
from semcrawl.analysis.relevance.outline import MAX_LEVELS, Outline
from semcrawl.analysis.relevance.page_view import PageView
from semcrawl.analysis.relevance.phrases import PhraseScorer
from semcrawl.analysis.weights import probability
from semcrawl.text.words import rarity
from similarity import Floats

PRIOR = -3.0
"""The log odds of a link of which nothing is known."""
MAX_EMBEDDED, MAX_EMBEDDED_IN_CONTENTS = 128, 1024
"""Phrases for each page. A new one takes a millisecond or more to embed."""
_MIN_EMBEDDED, _FAR_OFF = 64, 0.05
"""So many are embedded however little they promise, on a contents page or one of more relevance
than that. Before its first find, a crawl steers by the small differences between such links."""
_WINDOW = 150
"""Characters on either side of a link that are its context."""
_NEIGHBOURS = 2

Indexes = NDArray[np.intp]


class ListSignals(NamedTuple):
    """What the first list or table that has a URL says of it. All 0 for a URL that is in none."""

    listed: Floats
    entry: Floats
    """0 to 1: the score of the entry or heading that it stands directly under."""
    outline: Floats
    """The strength of the best of the entries and headings above it."""
    group: Floats
    """0 to 1: the mean score of the links under its entry."""
    nesting: Floats
    """Minus the number of the entries above it that are links."""


class LinkSignals(NamedTuple):
    """One row for each URL. Users' strategies may read these fields.

    A phrase's score is the chance that it names a relevant page. Its strength is about its log
    odds above `PRIOR`, and never under 0, since "Next" says nothing against its target.
    """

    rows: dict[str, int]
    anchor: Floats
    """Log odds that the target is relevant, by the words of its best anchor and of the URL."""
    meaning: Floats
    """What their embedding adds to that."""
    context: Floats
    """ln(1 + the mentions of the topic in the text around the link)."""
    company: Floats
    """0 to 1: the mean score of the page's other links, with more weight on the nearest."""
    traits: NDArray[np.uint32]
    """The link's hashed features: see `hashed_features.TRAITS`."""
    agreement: Floats
    """At most 0: the mean strength of all the page's anchors for the URL, less the best one's."""
    description: Floats
    """What the rest of its row or entry adds to the anchor's strength."""
    contrast: Floats
    """How far the anchor stands out from the page's others, in standard deviations."""
    listing: ListSignals
    rarity: Floats
    """−0.5 to 0.5: how uncommon the rarest word of its best anchor is. 0 if that has none."""
    brevity: Floats
    """−ln(1 + the words of its best anchor)."""
    background: Floats
    """Negative if that anchor's embedding is near a subject outside the topic."""

    def table(self) -> Floats:
        """The signals of `COLUMNS` as one array, with a row for each signal."""
        return np.array([*(getattr(self, name) for name in _OWN_COLUMNS), *self.listing])

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles the table, since an array costs much the same whatever its size."""
        return _from_table, (self.rows, self.traits, self.table())


_OWN_COLUMNS = [name for name in LinkSignals._fields if name not in ("rows", "traits", "listing")]
COLUMNS = (*_OWN_COLUMNS, *ListSignals._fields)


def _from_table(rows: dict[str, int], traits: NDArray[np.uint32], table: Floats) -> LinkSignals:
    own = dict(zip(_OWN_COLUMNS, table, strict=False))
    return LinkSignals(rows, traits=traits, listing=ListSignals(*table[len(own) :]), **own)


def link_signals(
    page: PageView, relevance: float, scorer: PhraseScorer, concepts: frozenset[int]
) -> LinkSignals:
    outline, links = Outline(page.document), page.document.links
    is_contents = outline.is_contents
    least = _MIN_EMBEDDED if is_contents or relevance > _FAR_OFF else 0
    most = MAX_EMBEDDED_IN_CONTENTS if is_contents else MAX_EMBEDDED
    by_words, added, background = scorer.score(page, outline.phrases, least, most)
    odds = by_words + added
    scores, strengths = probability(odds), np.logaddexp(0, odds - PRIOR)

    rows: dict[str, int] = {}
    row_of = np.array([rows.setdefault(link.url, len(rows)) for link in links])
    anchors = slice(len(links))
    best = _best_of_each(row_of, odds[anchors])
    described = strengths[outline.described]
    blocks = page.document.blocks
    in_content = [link.block < 0 or not blocks[link.block].boilerplate for link in links]
    placed = _best_of_each(row_of, np.add(outline.listed, in_content, dtype=float))
    return LinkSignals(
        rows,
        anchor=by_words[best],
        meaning=added[best],
        context=_context_mentions(page, concepts)[best],
        company=_neighbour_scores(scores[anchors])[best],
        traits=hash_features(outline, placed.tolist()),
        agreement=np.bincount(row_of, strengths[anchors]) / np.bincount(row_of) - strengths[best],
        description=np.maximum(described[_best_of_each(row_of, described)] - strengths[best], 0),
        contrast=(odds[best] - odds[best].mean()) / (odds[best].std() + 0.5),
        listing=_listing(outline, scores, strengths, placed),
        rarity=np.array([_rarity(outline.phrases[at].terms) for at in best.tolist()]),
        brevity=-np.log1p([len(links[at].anchor.split()) for at in best.tolist()]),
        background=background[best],
    )


@lru_cache(20_000)
def _rarity(terms: tuple[str, ...]) -> float:
    return max(map(rarity, terms), default=0.5) - 0.5


def _best_of_each(row_of: Indexes, values: Floats) -> Indexes:
    """For each row, the first of its links that has the greatest value."""
    order = np.lexsort((-values, row_of))
    sizes = np.bincount(row_of)
    best: Indexes = order[sizes.cumsum() - sizes]
    return best


def _listing(outline: Outline, scores: Floats, strengths: Floats, chosen: Indexes) -> ListSignals:
    if not any(outline.listed):
        return ListSignals(*np.zeros((len(ListSignals._fields), len(chosen))))
    padding = (-1,) * MAX_LEVELS
    above = np.array([(*entries, *padding)[:MAX_LEVELS] for entries in outline.enclosing])
    members, levels = np.nonzero(above >= 0)
    entries = above[members, levels]
    totals = np.bincount(entries, scores[members], len(scores))
    means = totals / (np.bincount(entries, minlength=len(scores)) + 1)

    above = above[chosen]
    exists = above >= 0
    listed = exists[:, 0].astype(float)
    return ListSignals(
        listed,
        entry=listed * scores[above[:, 0]],
        outline=(exists * strengths[above]).max(axis=1),
        group=listed * means[above[:, 0]],
        nesting=-1.0 * (exists & (above < len(outline.listed))).sum(axis=1),
    )


def _context_mentions(page: PageView, concepts: frozenset[int]) -> Floats:
    links, hit_index = page.document.links, page.hit_index(concepts)
    starts, ends = np.array([[link.start for link in links], [link.end for link in links]])
    around = hit_index.count(starts - _WINDOW, starts) + hit_index.count(ends, ends + _WINDOW)
    return np.log1p(around)


def _neighbour_scores(scores: Floats) -> Floats:
    """The average of two mean probabilities: of each link's neighbours, and of all the links."""
    totals = np.concatenate([[0], scores.cumsum()])
    places = np.arange(len(scores))
    first = np.maximum(places - _NEIGHBOURS, 0)
    last = np.minimum(places + _NEIGHBOURS + 1, len(scores))
    nearest = (totals[last] - totals[first] - scores) / np.maximum(last - first - 1, 1)
    means: Floats = (nearest + totals[-1] / len(scores)) / 2
    return means
