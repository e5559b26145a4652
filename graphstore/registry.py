"""The registry's part of the graph model. Its records follow the rules of `graphstore.model`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from graphstore.model import Internal, Json


@dataclass(frozen=True)
class Agent:
    """An `Agent` node."""

    id: str
    name: str | None = None
    country: str | None = None
    contact: str | None = None
    homepage: str | None = None
    ror: str | None = None
    """Its IRI in the Research Organization Registry."""


@dataclass(frozen=True)
class Collection:
    """A `Collection` node, with its `ABOUT` edges and the agents that run it."""

    id: str
    name: str | None = None
    description: str | None = None
    homepage: str | None = None
    languages: Sequence[str] = ()
    type: str | None = None
    software: str | None = None
    licence: str | None = None
    about: Mapping[str, float] = field(default_factory=dict)
    """Weights by concept IRI."""
    run_by: Sequence[str] = ()
    issns: Sequence[str] = ()
    content_types: Sequence[str] = ()
    """The kinds of work that it holds, the commonest first."""
    policies: Json = field(default_factory=dict)
    """The URL or text of each policy, by kind: `metadata`, `data`, `submission` and so on."""


@dataclass(frozen=True)
class Service:
    """A `Service` node, with the edges that leave it."""

    id: str
    protocol: str
    endpoint: str
    status: str
    name: str | None = None
    description: str | None = None
    version: str | None = None
    description_url: str | None = None
    evidence: str | None = None
    first_seen: str | None = None
    checked_at: str | None = None
    decision: str | None = None
    """A curator's decision on it."""
    details: Json = field(default_factory=dict)
    about: Mapping[str, float] = field(default_factory=dict)
    serves: Sequence[str] = ()
    found_on: Sequence[str] = ()
    listed_as: Sequence[str] = ()
    """Its ids in the lists that were imported, such as `opendoar:2`."""
    checks: int = 0
    """How many `Check` nodes it has. The next four fields sum them up."""
    uptime: float | None = None
    """Of the checks in which it was asked, the share that verified it."""
    failing_since: str | None = None
    records: int | None = None
    """How many records it last said that it has."""
    records_change: int | None = None
    """By how many those have grown since it first said."""
    harvested: int = 0
    """How many `Record` nodes it holds."""


@dataclass(frozen=True, slots=True)
class RecordNode:
    """A `Record` node: the Dublin Core description of a work, harvested from a service."""

    id: str
    """Its OAI identifier, unique within its service."""
    datestamp: str | None = None
    title: str | None = None
    creators: Sequence[str] = ()
    date: str | None = None
    subjects: Sequence[str] = ()
    """Its own subject headings."""
    url: str | None = None
    description: str | None = None
    types: Sequence[str] = ()
    publisher: str | None = None
    language: str | None = None
    rights: str | None = None
    doi: str | None = None
    sets: Sequence[str] = ()
    concepts: Internal[Json] = field(default_factory=dict)
    """The `HAS_SUBJECT` edges: weights by concept IRI, highest first."""
    mentions: Internal[Sequence[Json]] = ()
    """The fields of each `Mention` in its text. They are no edges."""


@dataclass(frozen=True, slots=True)
class CheckNode:
    """A `Check` node: the outcome of one attempt to verify a service."""

    id: Internal[str]
    """A service's checks sort by this, from the first to the latest."""
    at: str
    status: str
    records: int | None = None
    """How many records the service said that it has."""
    evidence: str | None = None


@dataclass(frozen=True)
class Registry:
    """All the services of a crawl, with their collections and agents."""

    services: Sequence[Service] = ()
    collections: Sequence[Collection] = ()
    agents: Sequence[Agent] = ()
