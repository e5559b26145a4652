"""The pure middle of a page's trip: bytes and a topic in, one record out."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphstore.model import Json, Mention
from semcrawl.analysis.annotate.model import Hit
from semcrawl.analysis.annotate.rejected import without_rejected
from semcrawl.base.fetched import Fetched
from semcrawl.base.steps import Steps, finish
from semcrawl.parse import parse
from semcrawl.parse.content import excerpt, main_content, split_blocks
from semcrawl.parse.document import Block, Document
from semcrawl.parse.structure import encode_structure
from semcrawl.parse.template import Template, without_template
from semcrawl.parse.text import block_at
from semcrawl.text.lexicon import lexicon
from semcrawl.text.wordings import Rejected
from semcrawl.topic.model import Topic

if TYPE_CHECKING:
    from semcrawl.analysis.relevance.page_view import PageView


@dataclass(frozen=True)
class Analysis:
    """All that is known of a page from the page alone."""

    document: Document
    hits: Sequence[Hit] = ()
    """The concepts named in `document.text`, in text order."""
    relevance: float = 0.0
    relevant: bool = False
    text: str = ""
    """The main text, which is stored."""
    mentions: Sequence[Mention] = ()
    """The concepts named in `text`."""
    content_hash: str = ""
    simhash: str | None = None
    signals: Mapping[str, Any] = field(default_factory=dict)
    """Measures of the page and its links that the default strategy reads."""
    leads: Sequence[Json] = ()
    """Signs of services."""
    structure: str = ""
    """The blocks of `text`, as they are stored."""
    relevance_signals: Mapping[str, float] = field(default_factory=dict)
    """Each signal's share of the relevance."""

    subjects: Mapping[str, float] = field(default_factory=dict)
    """The few concepts that the page is about: weights by IRI, highest first."""


LeadFinder = Callable[[Fetched, Document], Sequence[Json]]
Finder = Callable[[str], Sequence[Hit]]

_CACHED_BOILERPLATE = 16
"""Many pages of a site have the very same menus and footer."""


class Analyser:
    """Parses, annotates and judges pages. The same page always gives the same record."""

    def __init__(
        self,
        topic: Topic,
        threshold: float,
        model: Path | None,
        lead_finders: Sequence[LeadFinder] = (),
    ) -> None:
        # Imported here, since those who only read an `Analysis` should not pay for them.
        from semcrawl.analysis.annotate.annotator import Annotator
        from semcrawl.analysis.relevance.classifier import RelevanceClassifier
        from semcrawl.analysis.subjects import SubjectIndexer

        self._annotator = Annotator(topic)
        self._find_in_boilerplate = lru_cache(_CACHED_BOILERPLATE)(self._annotator.find)
        self._classifier = RelevanceClassifier(topic, self._annotator, model)
        self._indexer = SubjectIndexer(topic.taxonomy)
        self._taxonomy = topic.taxonomy
        self._threshold = threshold
        self._lead_finders = lead_finders

    @staticmethod
    def preload() -> None:
        """Load ahead of time what an analyser of any topic needs."""
        import_module("semcrawl.analysis.relevance.classifier")
        lexicon()

    def analyse(self, fetched: Fetched) -> Analysis:
        """Raises `Unreadable` if the body is not a document."""
        return finish(self.analysing(fetched))

    def analysing(self, fetched: Fetched) -> Steps[Analysis]:
        """`analyse` in steps, for a batch of pages."""
        document = parse(fetched)
        leads = [lead for find in self._lead_finders for lead in find(fetched, document)]
        yield
        analysis = yield from self._scoring(document, fetched.template, fetched.rejected)
        return replace(analysis, leads=leads)

    def score(
        self, document: Document, template: Template = frozenset(), rejected: Rejected = frozenset()
    ) -> Analysis:
        """Annotate and judge a document, be it just parsed or rebuilt from a store.

        The verdict sees only what will be stored, so judging the stored page gives the same.
        """
        return finish(self._scoring(document, template, rejected))

    def _scoring(
        self, document: Document, template: Template, rejected: Rejected
    ) -> Steps[Analysis]:
        from semcrawl.analysis.duplicates import fingerprint
        from semcrawl.analysis.relevance.page_view import view_page

        main = main_content(document)
        # Taken with the template, so that it is the same before and after that has been learnt.
        content_hash, simhash = fingerprint(main.text, main.title)
        if (trimmed := without_template(document, template)) is not document:
            document, main = trimmed, main_content(trimmed)
        yield

        def accepted(find: Finder, text: str) -> Sequence[Hit]:
            return without_rejected(find(text), text, self._taxonomy, rejected)

        page = view_page(main, accepted(self._annotator.find, main.text))
        hits = _all_hits(document, page, partial(accepted, self._find_in_boilerplate))
        whole = replace(page, document=document, hits=hits)
        yield

        if document.noindex or document.is_feed:
            page = view_page(replace(main, text="", blocks=()), ())
        relevance, shares = (0.0, {}) if document.is_feed else self._classifier.relevance(page)
        relevant = not document.is_feed and relevance >= self._threshold
        yield
        links = self._classifier.links(whole, relevance)
        yield
        mentions = tuple(self._annotator.mentions(page.text, page.hits))
        return Analysis(
            document,
            whole.hits,
            relevance,
            relevant,
            page.text,
            mentions,
            content_hash,
            simhash,
            signals={"links": links},
            relevance_signals=shares,
            structure=encode_structure(page.document),
            subjects=self._indexer.subjects(page, mentions),
        )


def _all_hits(document: Document, page: "PageView", find: Finder) -> Sequence[Hit]:
    """The hits of the main text and of the rest, which describes links, in `document.text`."""
    if len(page.text) == len(document.text):
        return page.hits
    content, rest = split_blocks(document)
    text, blocks = excerpt(document.text, rest)
    hits = *_moved(page.hits, page.document.blocks, content), *_moved(find(text), blocks, rest)
    return sorted(hits, key=attrgetter("start"))


def _moved(hits: Sequence[Hit], old: Sequence[Block], new: Sequence[Block]) -> Iterator[Hit]:
    """The hits in an excerpt, at the places that its blocks have in the whole text."""
    for concept, start, end, confidence in hits:
        at = block_at(old, start)
        shift = new[at].start - old[at].start
        yield Hit(concept, start + shift, end + shift, confidence)
