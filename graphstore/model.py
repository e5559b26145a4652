"""The graph model, as the records that go into a store and come out of it.

A node's properties are declared here and nowhere else: see `graphstore.columns`. A new field
needs a default, which is its value in the crawls that were stored without it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Annotated, Any, Literal, NamedTuple, Self, TypeVar

from graphstore.values import fixed_point

FORMAT_VERSION = 2

State = Literal["queued", "fetched", "failed", "skipped", "redirect", "duplicate"]
Json = Mapping[str, Any]

T = TypeVar("T")
Internal = Annotated[T, "internal"]
"""Marks a field of a page that is stored, but is no part of the graph that queries see."""
Indexed = Annotated[T, "internal", "indexed"]
"""Marks an internal field of `Content` by which `Store.find` finds pages."""


@dataclass(frozen=True)
class CrawlInfo:
    """The `Crawl` node."""

    name: str
    id: str
    started_at: str
    """ISO 8601 in UTC, like every time in the model."""
    settings: Json
    ontology_hashes: Sequence[str] = ()
    model: str | None = None
    format_version: int = FORMAT_VERSION


class Reason(str):
    """Why a page is in its state: a `code` to act on, and a `detail` for people to read.

    It is also the text `code: detail`, which is what Cypher and the Python API give.
    """

    code: str
    detail: str | None

    def __new__(cls, code: str, detail: str | None = None) -> Self:
        reason = super().__new__(cls, f"{code}: {detail}" if detail else code)
        reason.code, reason.detail = code, detail
        return reason

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read a reason back from a store or an archive."""
        code, _, detail = text.partition(": ")
        return cls(code, detail or None)


class Inlinks(NamedTuple):
    """Totals over the pages that link to a URL. The store keeps them up to date."""

    pages: int = 0
    relevance: float = 0.0
    """The sum of those pages' relevance."""
    score: float = 0.0
    """The sum of their links' scores."""
    best_score: float = 0.0


@dataclass(slots=True)
class Entry:
    """The part of a `Page` node that the frontier works with.

    Treat it as frozen, and change only a `copy`. It is not declared frozen because several are
    made for every link, and a frozen dataclass takes three times as long to construct.
    """

    url: str
    host: str
    order: Internal[int]
    """The URL's place in the order of discovery. Of equal priorities, the lower goes first."""
    state: State = "queued"
    reason: Reason | None = None
    priority: float = 0.0
    """Without `boost`. The node's property, by which the frontier is ordered, is their sum."""
    depth: int = 0
    parent: str | None = None
    """The page (or sitemap, or feed) on the shortest known path from a seed."""
    via: Internal[tuple[str, ...]] = ()
    """The URLs that redirected, one after another, to this one."""
    pinned: Internal[bool] = False
    """The strategy may not change the priority: a seed, a redirect's target, or a steered URL."""
    notes: Internal[Json] = field(default_factory=dict)
    """What the strategy remembers of this URL."""
    boost: float | None = None
    """The steering query's score for this URL. A pinned one has none."""
    inlinks: Inlinks = field(default=Inlinks())
    """Read from the store, and never written to it."""

    @property
    def code(self) -> str | None:
        """The reason without its detail."""
        return self.reason.code if self.reason else None

    @property
    def boosted_priority(self) -> float:
        return fixed_point(self.priority + self.boost) if self.boost else self.priority

    def copy(self) -> "Entry":
        """A shallow copy. `dataclasses.replace` is too slow to call for every link."""
        return Entry(*_ENTRY_FIELDS(self))


_ENTRY_FIELDS = attrgetter(*(each.name for each in fields(Entry)))


@dataclass(frozen=True, slots=True)
class Content:
    """The part of a `Page` node that a request fills in."""

    seq: int | None = None
    """The page's place in the order of fetching."""
    status: int | None = None
    title: str | None = None
    language: str | None = None
    relevance: float | None = None
    relevant: bool | None = None
    text: str | None = None
    content_type: str | None = None
    content_hash: str | None = None
    simhash: Internal[str | None] = None
    etag: str | None = None
    last_modified: str | None = None
    metadata: Json = field(default_factory=dict)
    leads: Internal[Sequence[Json]] = ()
    """Signs of services, kept for the registry to verify."""
    fetched_at: str | None = None
    changed_at: str | None = None
    structure: Internal[str | None] = None
    """What each line of `text` is: a heading, a list item, a cell. Format 1 did not store it."""
    relevance_signals: Internal[Json] = field(default_factory=dict)
    """Each signal's share of the relevance. Format 1 did not store them."""
    labelled: bool | None = None
    """The user's own verdict."""

    subjects: Internal[Json] = field(default_factory=dict)
    """The `HAS_SUBJECT` edges: weights by concept IRI, highest first. Format 1 had none."""

    # The crawler derives these keys from the rest of the page. Format 1 had none.
    text_key: Indexed[str | None] = None
    min_hash_key: Indexed[str | None] = None
    max_hash_key: Indexed[str | None] = None
    canonical_key: Indexed[str | None] = None
    lattice_key: Indexed[str | None] = None
    retry_key: Indexed[str | None] = None


class Lookup(NamedTuple):
    """Asks for the pages with the lowest keys that start with `prefix`. Keys are ASCII."""

    column: str
    """An `Indexed` field."""
    prefix: str = ""
    limit: int = 2**31 - 1


class Link(NamedTuple):
    """A `LINKS_TO` edge. There is at most one from a page to a URL."""

    source: str
    target: str
    anchor: str
    score: float


class Mention(NamedTuple):
    """A `MENTIONS` edge. `starts` and `ends` index into the page's `text`; `count` is derived."""

    iri: str
    weight: float
    evidence: str
    starts: tuple[int, ...]
    ends: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Page:
    """A whole `Page` node, with all its outgoing edges except `LINKS_TO`."""

    entry: Entry
    content: Content = field(default_factory=Content)
    mentions: Sequence[Mention] = ()
    redirects_to: str | None = None
    duplicate_of: str | None = None


@dataclass(frozen=True, slots=True)
class Chunk:
    """A `Chunk` node: a passage of a page, with the edges that join it to the graph."""

    url: str | None
    title: str | None
    """Its owner's, like `url`, so that a retriever can cite the chunk as it is."""
    heading: str | None
    start: int
    end: int
    text: str
    embedding: Sequence[float] | None
    """A unit vector, stored in single precision."""
    owner_label: Internal[str]
    owner_name: Internal[str]
    concepts: Internal[Json]
    """The `count` of each `MENTIONS` edge, by IRI."""
    terms: Internal[str]
    """What it is found by, with a space between each two."""
    digest: Internal[str]
    """A hash of all that its owner's chunks were made from."""


@dataclass
class Batch:
    """Changes that commit together or not at all. Committing one twice changes nothing more."""

    entries: dict[str, Entry] = field(default_factory=dict)
    """New URLs, and new values for queued or skipped ones. Visited and steered pages ignore it."""
    pages: dict[str, Page] = field(default_factory=dict)
    """Written after `entries`, whatever was there: each replaces its node and ends its claim."""
    links: dict[str, Sequence[Link]] = field(default_factory=dict)
    """By source, in `pages` or stored: each list replaces all the links of that page."""
    memos: dict[str, Any] = field(default_factory=dict)
    """Named JSON values that hold the crawler's state for a resume."""


class Head(NamedTuple):
    """The head of a host's queue: the sort key of its best unclaimed URL."""

    priority: float
    order: int
    pinned: bool


@dataclass(frozen=True)
class ConceptNode:
    """A `Concept` node, with the edges that leave it as IRIs."""

    iri: str
    label: str
    labels: Sequence[str] = ()
    """Preferred names, as `map@en` where they have a language."""
    synonyms: Sequence[str] = ()
    definition: str | None = None
    source: str | None = None
    weight: float = 0.0
    broader: Sequence[str] = ()
    part_of: Sequence[str] = ()
    related: Sequence[str] = ()


@dataclass(frozen=True)
class FormalConcept:
    """A `FormalConcept` node, with the edges that leave it."""

    id: int
    label: str
    support: int
    layer: int | None
    core: bool
    intent: Sequence[str]
    """Concept IRIs."""
    extent: Sequence[str]
    """Page URLs."""
    parents: Sequence[int]
    """The ids of the concepts that cover this one."""


@dataclass(frozen=True)
class Counts:
    """How many pages a crawl holds."""

    states: Mapping[State, int]
    """A state that no page is in is left out."""
    relevant: int
    """Fetched pages that are relevant."""
    reasons: Mapping[tuple[State, str], int]
    """By state and `Reason.code`."""


@dataclass(frozen=True)
class Answer:
    """The result of a query, in plain Python values."""

    columns: Sequence[str]
    rows: Sequence[Mapping[str, Any]]
