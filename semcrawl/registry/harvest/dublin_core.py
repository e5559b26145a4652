"""Reads an OAI-PMH record: its header, and its metadata in unqualified Dublin Core."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from graphstore.registry import RecordNode
from semcrawl.base.urls import host_of, normalise
from semcrawl.parse.xml import local_name
from semcrawl.registry.replies import first, plain, text, texts

_ELEMENTS = (
    *("title", "creator", "date", "subject", "description", "type", "publisher", "language"),
    *("rights", "identifier", "relation"),
)
_MAX_VALUES = 100
_MAX_VALUE_CHARS = 1_000
_MAX_DESCRIPTION_CHARS = 4_000
_DOI = re.compile(r"\b10\.\d{4,9}/\S+")
_FILE = re.compile(r"\.(?:pdf|docx?|zip|jpe?g|png|tiff?|mp[34])$|/(?:bitstream|download)s?/", re.I)
_PUBLISHED_DAY = re.compile(r"\d{4}(?:-\d\d){0,2}")


class Header(NamedTuple):
    id: str
    datestamp: str
    is_deleted: bool
    sets: Sequence[str]


def read_header(item: Element) -> Header:
    """The header of a record, or one that stands alone. Its id is empty if it lacks one."""
    header = first(item, "header")
    is_deleted = header is not None and header.get("status") == "deleted"
    # An identifier goes back to the service as it came, so it is not tidied as a text is.
    identifier = first(header, "identifier")
    id = "" if identifier is None else (identifier.text or "").strip()[:_MAX_VALUE_CHARS]
    return Header(id, text(header, "datestamp"), is_deleted, texts(header, "setSpec"))


def read_record(header: Header, item: Element, endpoint: str) -> RecordNode:
    fields = _fields(first(item, "metadata"))

    def one(name: str) -> str | None:
        return next(iter(fields[name]), None)

    doi = _DOI.search(" ".join(fields["identifier"]))
    return RecordNode(
        header.id,
        header.datestamp or None,
        title=one("title"),
        creators=tuple(fields["creator"]),
        date=_publication_date(fields["date"]),
        subjects=tuple(fields["subject"]),
        url=_landing_page(fields, endpoint) or (doi and normalise(f"https://doi.org/{doi[0]}")),
        description="\n".join(fields["description"])[:_MAX_DESCRIPTION_CHARS] or None,
        types=tuple(fields["type"]),
        publisher=one("publisher"),
        language=one("language"),
        rights="; ".join(fields["rights"][:3]) or None,
        doi=doi[0] if doi else None,
        sets=tuple(header.sets),
    )


def _fields(metadata: Element | None) -> dict[str, list[str]]:
    """The distinct values of each element, in their order."""
    fields: dict[str, list[str]] = defaultdict(list)
    for element in () if metadata is None else metadata.iter():
        values = fields[name := local_name(element)]
        limit = _MAX_DESCRIPTION_CHARS if name == "description" else _MAX_VALUE_CHARS
        if name in _ELEMENTS and len(values) < _MAX_VALUES:
            value = plain("".join(element.itertext()), limit)
            if value and value not in values:
                values.append(value)
    return fields


def _publication_date(dates: Sequence[str]) -> str | None:
    """DSpace first gives the times of deposit, to the second, and then the date of the work."""
    return next(filter(_PUBLISHED_DAY.fullmatch, dates), next(iter(dates), None))


def _landing_page(fields: dict[str, list[str]], endpoint: str) -> str | None:
    """Rather a page than a file. EPrints gives its page as a relation, and the file as the id."""
    own = list(filter(None, map(normalise, fields["identifier"])))
    related = filter(None, map(normalise, fields["relation"]))
    urls = [*own, *(url for url in related if host_of(url) == host_of(endpoint))]
    return min(urls, key=lambda url: bool(_FILE.search(url)), default=None)
