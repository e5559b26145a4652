"""Files a record under the topic's concepts. The result depends on no other record."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from graphstore.registry import RecordNode
from semcrawl.analysis.annotate.annotator import Annotator
from semcrawl.analysis.annotate.model import Hit
from semcrawl.registry.harvest.stored import record_text
from semcrawl.registry.model import max_weights
from semcrawl.registry.subjects import (
    SubjectClassifier,
    eligible_concepts,
    is_subject,
    undo_title_case,
)
from semcrawl.topic.model import Topic

HEADING, TITLE, REPEATED, MENTIONED = 1.0, 0.8, 0.6, 0.5
"""A subject's weight: it is a whole subject heading; it is in the title or within a heading; the
description names it several times; the description names it once, and nothing is stronger."""
_MAX_SUBJECTS = 10


class RecordFiler:
    def __init__(self, topic: Topic) -> None:
        self._taxonomy = topic.taxonomy
        self._eligible = eligible_concepts(topic)
        self._classifier = SubjectClassifier(topic)
        self._annotator = Annotator(topic)

    def filed(self, record: RecordNode) -> RecordNode:
        """The record with its `concepts` and its `mentions`."""
        # Its creators are left out: Jonathan Swift is no bird.
        text = record_text(replace(record, creators=()))
        # In "Diet of the Barn Owl", capitals are no sign of a name.
        hits = self._annotator.find("\n".join(map(undo_title_case, text.split("\n"))))
        weights = max_weights({c: weight} for c, weight in self._evidence(record, text, hits))
        weights = {c: weight for c, weight in weights.items() if c in self._eligible}
        if any(weight > MENTIONED for weight in weights.values()):
            weights = {c: weight for c, weight in weights.items() if weight > MENTIONED}
        best = sorted(weights, key=lambda concept: -weights[concept])[:_MAX_SUBJECTS]
        # What a record is filed under counts as mentioned, so that a search finds it there.
        sure = (hit._replace(confidence=1.0) if hit.concept in best else hit for hit in hits)
        return replace(
            record,
            concepts={self._taxonomy.concepts[c].iri: weights[c] for c in best},
            mentions=tuple(m._asdict() for m in self._annotator.mentions(text, sure)),
        )

    def _evidence(
        self, record: RecordNode, text: str, hits: list[Hit]
    ) -> Iterator[tuple[int, float]]:
        by_iri = self._taxonomy.by_iri
        yield from ((by_iri[heading], HEADING) for heading in record.subjects if heading in by_iri)
        yield from ((c, HEADING) for c in self._classifier.of_headings(record.subjects))
        title_end = len(record.title or "")
        headings_start = len(text) - len("; ".join(record.subjects))
        in_description: Counter[int] = Counter()
        for hit in hits:
            if title_end <= hit.start < headings_start:
                in_description[hit.concept] += self._annotator.counts(hit)
            elif is_subject(text[hit.start : hit.end], hit):
                yield hit.concept, TITLE
        for concept, count in (+in_description).items():
            yield concept, REPEATED if count > 1 else MENTIONED
