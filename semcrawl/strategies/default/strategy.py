"""Estimates what a URL is worth, from its links and from the outcomes of similar ones."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from graphstore.model import Entry
from semcrawl.analysis.analyser import Analysis
from semcrawl.analysis.relevance.hashed_features import url_features
from semcrawl.analysis.relevance.links import PRIOR, LinkSignals
from semcrawl.analysis.weights import probability
from semcrawl.strategies.base import CrawlView, Ranking, Strategy, Verdict
from semcrawl.strategies.default import observed
from semcrawl.strategies.default.merging import merge
from semcrawl.strategies.default.outcomes import FetchOutcome, Outcomes
from semcrawl.strategies.default.records import FLAT, Records, pack, unpack
from semcrawl.strategies.default.shortlist import Shortlist
from semcrawl.strategies.default.signals import SIGNALS, PriorityModel
from semcrawl.topic.model import Topic
from similarity import Floats

if TYPE_CHECKING:
    from semcrawl.lattice.ranker import LatticeRanker

_MAX_REVIEW_INTERVAL = 32
"""The most fetches between two reviews. The interval starts at 1, while the model changes fast."""
_SCAN_EVERY = 128
"""Fetches between two scans of the part of the frontier that is not on the shortlist."""
_MAX_UNCOVERED = 5.0
"""A page is credited with no more, so that one rich list doesn't vouch for a whole site."""


class DefaultStrategy(Strategy):
    """A priority is the chance that a URL is relevant, raised by its worth as a hub."""

    def __init__(
        self, topic: Topic, options: Mapping[str, Any], model: PriorityModel | None = None
    ) -> None:
        super().__init__(topic, options)
        self._model = (model or PriorityModel.for_topic(topic)).with_options(options)
        self.uses_lattice = self.reads_text = self._model.uses("lattice")
        self._form = observed.typical_form(topic.examples)
        self._outcomes = Outcomes()
        self._shortlist = Shortlist()
        self._reviewed_at = 0
        self._scan_cursor = 0
        self._ranker: LatticeRanker | None = None

    def rank(self, page: Analysis, origin: Entry, targets: Mapping[str, Entry]) -> Ranking:
        links: LinkSignals | None = page.signals.get("links")
        urls = [url for url in targets if url in links.rows] if links else []
        if links is None or not urls:
            if not page.document.is_feed:
                self._learn(origin, page.relevance)
            return Ranking({})
        rows = np.array([links.rows[url] for url in urls])
        entries = [targets[url] for url in urls]
        records = unpack(entries)
        scores = probability(links.anchor[rows] + links.meaning[rows])
        if not page.document.is_feed:
            self._learn(origin, page.relevance, scores[records["links"] == 0].sum())
        seen = observed.of_links(links, rows) | observed.of_graph(page, entries)
        seen["reach"] = observed.reach(links, rows, origin)
        if self._form is not None:
            seen["form"] = observed.form(urls, self._form)
        # A seed's sub-pages are what the user pointed at, so they get no penalty.
        if self._model.uses("part") and origin.depth:
            seen["part"] = observed.part(page, urls)
        if self._model.uses("crowd"):
            seen["crowd"] = observed.crowd(page, urls)
        if self._ranker and self._ranker.ready:
            seen["lattice"] = observed.lattice(page, urls, self._ranker)
        merge(records, seen, links.traits[rows])
        return Ranking(self._verdicts(urls, records), dict(zip(urls, scores.tolist(), strict=True)))

    def miss(self, origin: Entry) -> None:
        self._learn(origin, 0.0)

    def correct(
        self, origin: Entry, before: float, after: float, targets: Mapping[str, Entry]
    ) -> Mapping[str, Verdict]:
        correction = FetchOutcome(after - before, expected=0, uncovered=0, fetches=0)
        self._outcomes.learn(_record_of(origin).view(FLAT)["features"], correction)
        self._reviewed_at = -_MAX_REVIEW_INTERVAL  # The next review is due at once.
        entries = list(filter(_can_rescore, targets.values()))
        observed.correct_graph(records := unpack(entries), entries, before, after)
        return self._verdicts([entry.url for entry in entries], records) if entries else {}

    def review(self, crawl: CrawlView) -> Mapping[str, Verdict]:
        fetches = self._outcomes.fetches
        recent = fetches - self._reviewed_at
        if recent < min(1 + fetches // 150, _MAX_REVIEW_INTERVAL):
            return {}
        self._reviewed_at = fetches
        if self.uses_lattice:
            from semcrawl.lattice.ranker import LatticeRanker

            self._ranker = LatticeRanker(self.topic, crawl.lattice())
        if self._shortlist.is_partial and fetches % _SCAN_EVERY < recent:
            self._scan(crawl)

        fresh = self._model.log_odds(self.inputs(self._shortlist.records))
        urls = self._shortlist.stale(fresh, 40 + 2 * recent)
        # Check with the store, since a URL may have been fetched, steered or ranked elsewhere.
        found = crawl.entries(urls) if urls else {}
        entries = [found[url] for url in urls if url in found and _can_rescore(found[url])]
        self._shortlist.drop(sorted({*urls} - {entry.url for entry in entries}))
        return self._verdicts([entry.url for entry in entries], unpack(entries))

    def explain(self, entry: Entry) -> Mapping[str, float]:
        """Split the priority above `base` in proportion to the signals' contributions.

        `base` is the probability of the bias alone, plus any rounding. A share may be negative.
        """
        record = unpack([entry])[0]
        if not record["links"]:
            return {}
        bias, *contributions = record["contributions"].tolist()
        total = sum(contributions)
        slope = (probability(bias + total) - probability(bias)) / total if total else 0.0
        shares = {s: float(slope * c) for s, c in zip(SIGNALS, contributions, strict=True) if c}
        return {"base": entry.priority - sum(shares.values()), **shares}

    def save(self) -> Any:
        return {"outcomes": self._outcomes.save()}

    def restore(self, saved: Any, crawl: CrawlView) -> None:
        if isinstance(saved, Mapping) and "outcomes" in saved:
            self._outcomes.restore(saved["outcomes"])
        self._reviewed_at = self._outcomes.fetches
        self._add_to_shortlist(crawl.queued(self._shortlist.capacity // 2))
        self._shortlist.is_partial = True

    def inputs(self, records: Records) -> Floats:
        """For each record, the present value of each signal in `INPUTS`."""
        flat = records.view(FLAT)
        return np.hstack([flat["observed"], self._outcomes.values(flat["features"])])

    def _verdicts(self, urls: Sequence[str], records: Records) -> dict[str, Verdict]:
        records["contributions"] = self._model.contributions(self.inputs(records))
        log_odds = _stored_log_odds(records)
        self._shortlist.put(urls, records, log_odds)
        verdicts = map(Verdict, probability(log_odds).tolist(), pack(records))
        return dict(zip(urls, verdicts, strict=True))

    def _learn(self, origin: Entry, relevance: float, uncovered: float = 0.0) -> None:
        self._shortlist.drop([origin.url, *origin.via])
        record = _record_of(origin)
        signals = record["observed"][0]
        expected = probability(PRIOR + float(signals["anchor"]) + float(signals["meaning"]))
        outcome = FetchOutcome(relevance, expected, min(uncovered, _MAX_UNCOVERED))
        self._outcomes.learn(record.view(FLAT)["features"], outcome)

    def _scan(self, crawl: CrawlView) -> None:
        """Shortlist the frontier's best URLs, and the next batch of a scan through all of it."""
        batch = crawl.queued(2 * _SCAN_EVERY, after=self._scan_cursor)
        self._scan_cursor = batch[-1].order if batch else 0
        self._add_to_shortlist([*crawl.queued(2 * _SCAN_EVERY), *batch])

    def _add_to_shortlist(self, entries: Sequence[Entry]) -> None:
        by_url = {entry.url: entry for entry in entries if _can_rescore(entry)}
        records = unpack(by_url.values())
        self._shortlist.put(list(by_url), records, _stored_log_odds(records))


def _record_of(origin: Entry) -> Records:
    record = unpack([origin])
    if not record["features"]["url"]["host"][0]:  # A seed, or a URL that format 1 queued.
        record["features"]["url"].view("<u4")[:] = url_features(origin.url)
    return record


def _can_rescore(entry: Entry) -> bool:
    return entry.state == "queued" and not entry.pinned and bool(entry.notes)


def _stored_log_odds(records: Records) -> Floats:
    log_odds: Floats = records["contributions"].sum(axis=1, dtype=float)
    return log_odds
