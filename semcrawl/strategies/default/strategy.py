"""Ranks a link by its anchor and by the pages that link to its target."""

from collections.abc import Mapping

from graphstore.model import Entry
from semcrawl.analysis import Analysis
from semcrawl.strategies.base import Ranking, Strategy, Verdict


class DefaultStrategy(Strategy):
    """Anchors, and the relevance of the pages that link to a URL."""

    def rank(self, page: Analysis, origin: Entry, targets: Mapping[str, Entry]) -> Ranking:
        named = {hit.start: self.topic.weights[hit.concept] * hit.confidence for hit in page.hits}
        anchors: dict[str, float] = {}
        for link in page.document.links:
            best = max((named.get(at, 0.0) for at in range(link.start, link.end)), default=0.0)
            anchors[link.url] = max(best, anchors.get(link.url, 0.0))
        verdicts = {}
        for url, entry in targets.items():
            shares = {
                "anchor": max(anchors.get(url, 0.0) / 2, entry.notes.get("anchor", 0.0)),
                "parents": (entry.inlinks.relevance + page.relevance)
                / (entry.inlinks.pages + 2)
                / 2,
            }
            verdicts[url] = Verdict(sum(shares.values()), shares)
        return Ranking(verdicts)

    def explain(self, entry: Entry) -> Mapping[str, float]:
        return dict(entry.notes)
