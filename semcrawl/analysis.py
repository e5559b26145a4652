"""The pure middle of a page's trip: bytes and a topic in, one record out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from graphstore.model import Json, Mention
from semcrawl.annotate.model import Hit
from semcrawl.parse.document import Document


@dataclass(frozen=True, slots=True)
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
