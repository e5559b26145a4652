"""Hashed features of links, by which the outcome of one fetch generalises to similar links.

A feature is the hash of a string such as "section <url> 3", and 0 means none. Stored crawls hold
these hashes, so the strings must not change.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from semcrawl.analysis.relevance.outline import Outline
from semcrawl.base.memo import Memo
from semcrawl.parse.document import Place

HASH_SIZE = 1 << 20
"""The size of the hash space."""
SOURCE = np.dtype([("page", "<u4"), ("section", "<u4")])
PLACE = np.dtype([("chapter", "<u4", 2), ("layout", "<u4")])
URL = np.dtype([("address", "<u4", 2), ("name", "<u4", 2), ("branch", "<u4"), ("host", "<u4")])
TRAITS = np.dtype([("source", SOURCE), ("place", PLACE), ("url", URL), ("words", "<u4", 3)])
"""A link's features: the page and the section that it is on; the two entries above it, and its
DOM path; its URL's patterns; and the first terms of its anchor."""

_LETTERS = re.compile(r"[^\W\d]+")
_DIGITS = re.compile(r"\d+")
_WORDS = re.compile(r"[^\W_]+")
_INDEX_PAGES = ("index", "default", "home", "homepage", "welcome")


def hash_features(outline: Outline, chosen: Iterable[int]) -> NDArray[np.uint32]:
    """A row for each of the chosen links, in the layout of `TRAITS`."""
    document = outline.document
    url, links, blocks = document.url, document.links, document.blocks
    site = url[: url.find("/", 8)]

    def place_features(place: tuple[int, tuple[int, ...]]) -> tuple[int, ...]:
        at, entries = place
        section = None if at < 0 else "menu" if blocks[at].boilerplate else blocks[at].heading
        # An entry that is a link goes by its URL, and so is the same on every contents page.
        above = [links[e].url if e < len(links) else f"{url} {e}" for e in entries]
        return (
            _hash(f"page {url}"),
            _hash(f"section {url} {section}"),
            *_padded([_hash(f"under {name}") for name in above], 2),
            _hash(f"layout {site} {document.places.get(at, Place()).path}"),
        )

    places, features = Memo(place_features), list[int]()
    for at in chosen:
        features += places[links[at].block, outline.enclosing[at][:2]]
        features += url_features(links[at].url)
        features += _word_features(outline.phrases[at].terms)
    return np.array(features, np.uint32).reshape(-1, TRAITS.itemsize // 4)


def _padded(features: list[int], width: int) -> tuple[int, ...]:
    return (*features, *[0] * (width - len(features)))


@lru_cache(1024)
def _hash(name: str) -> int:
    return crc32(name.encode(errors="replace")) % (HASH_SIZE - 1) + 1


class UrlForm(NamedTuple):
    """The form of a URL's path, in terms that hold for any site."""

    is_index: bool
    """It is a folder's index page."""
    is_numbered: bool
    is_deep: bool


@lru_cache(20_000)
def url_form(url: str) -> UrlForm:
    segments = url.partition("?")[0].rstrip("/").lower().split("/")[3:]
    stem, dot, _ = "".join(segments[-1:]).rpartition(".")
    is_index = not dot or stem in _INDEX_PAGES or stem in "".join(segments[-2:-1])
    if dot and is_index:
        segments.pop()
    return UrlForm(is_index, bool(_DIGITS.search("".join(segments[-1:]))), len(segments) > 2)


def own_folder(url: str) -> str | None:
    """The folder that this URL is the index page of, if any. A site's root doesn't count."""
    address = url.partition("?")[0]
    parent, _, name = address.rpartition("/")
    folder = f"{parent}/" if "." in name or not name else f"{address}/"
    return folder if url_form(url).is_index and folder.count("/") > 3 else None


@lru_cache(20_000)
def list_key(url: str, anchor: str) -> tuple[str, int, str]:
    """A key that the links of one list share: host, path depth and the anchor's casing."""
    segments = url.rstrip("/").split("/")
    return segments[2], len(segments), " ".join(map(_casing, anchor.split(maxsplit=2)[:2]))


@lru_cache(20_000)
def url_features(url: str) -> tuple[int, ...]:
    """In the layout of `URL`. A name's first words often tell its family, as in `mod_proxy_ftp`."""
    address, _, query = url.partition("?")
    host, *segments = address.rstrip("/").split("/")[2:] or [""]
    folders, words = segments[:-1], _WORDS.findall("".join(segments[-1:]).lower())
    patterns = (
        f"folder {host} {folders}",
        f"shape {host} {_shape('/'.join(segments))} {_shape(query)}",
        f"name {host} {folders} {words[:1]}",
        f"names {host} {folders} {words[:2]}",
        f"branch {host} {folders[:2]} {len(segments)}",
        f"host {host}",
    )
    return tuple(map(_hash, patterns))


def _shape(text: str) -> str:
    return _LETTERS.sub("a", _DIGITS.sub("0", text))


@lru_cache(20_000)
def _word_features(terms: tuple[str, ...]) -> tuple[int, ...]:
    return _padded([_hash(f"word {term}") for term in terms[:3]], 3)


def _casing(word: str) -> str:
    if _DIGITS.search(word):
        return "0"
    return "AA" if word.isupper() else "Aa" if word[0].isupper() else "aa"
