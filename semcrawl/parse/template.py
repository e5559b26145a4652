"""A site's template: the lines that it repeats on every page, whatever its markup calls them."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import groupby
from zlib import crc32

from semcrawl.parse.content import outlined
from semcrawl.parse.document import Block, Document
from semcrawl.parse.text import HEADINGS

Template = frozenset[int]
"""The hashes of the lines."""

_MIN_SHARE = 0.8
"""Not quite every page, since a home page often has a design of its own."""
_MIN_PARAGRAPH = 60
_LABELS = frozenset({*HEADINGS, "caption", "dt"})
_MAX_RATIO = 3
"""Repeated prose that outweighs the rest of a page by more than this is the page's article."""


def learn_template(texts: Collection[str]) -> Template:
    """The lines that nearly all of these main texts have."""
    counts = Counter(line for text in texts for line in set(text.split("\n")))
    return frozenset(_hash(line) for line, n in counts.items() if n >= _MIN_SHARE * len(texts))


def without_template(document: Document, template: Template) -> Document:
    """The document with the template's lines marked as boilerplate; itself, if it has none."""
    if not template or document.kind != "html":
        return document
    content = [block for block in document.blocks if not block.boilerplate]
    is_repeated = [_hash(document.text[block.start : block.end]) in template for block in content]
    dropped: set[Block] = set()
    for repeated, group in groupby(range(len(content)), is_repeated.__getitem__):
        if repeated:
            places = list(group)
            dropped.update(_droppable(content, places[0], places[-1] + 1))
    if not dropped or len(dropped) == len(content):
        return document
    if (repeated_prose := _prose(dropped)) > _MAX_RATIO * (_prose(content) - repeated_prose):
        return document
    flags = [block.boilerplate or block in dropped for block in document.blocks]
    return replace(document, blocks=outlined(document.blocks, flags))


def _droppable(blocks: Sequence[Block], start: int, end: int) -> Sequence[Block]:
    """Of a run of repeated lines, those that don't label or belong to the page's own lines.

    Amid a page, a run must hold a paragraph or a menu, and so be more than "Ingredients".
    """
    is_edge = start == 0 or end == len(blocks)
    while 0 < start < end and _belongs(blocks[start], blocks[start - 1]):
        start += 1
    while start < end < len(blocks) and (
        blocks[end - 1].tag in _LABELS or _belongs(blocks[end - 1], blocks[end])
    ):
        end -= 1
    run = blocks[start:end]
    has_paragraph = any(b.end - b.start >= _MIN_PARAGRAPH and b.tag in ("p", "div") for b in run)
    return run if is_edge or has_paragraph or sum(map(_is_link, run)) >= 3 else ()


def _belongs(block: Block, neighbour: Block) -> bool:
    """Whether it is text in the same list, table row or piece of code as its neighbour."""
    if not block.path or _is_link(block):
        return False
    depth = 2 if block.path[0].startswith("table") else 1
    return block.path[:depth] == neighbour.path[:depth]


def _is_link(block: Block) -> bool:
    return 2 * block.linked > block.end - block.start


def _prose(blocks: Collection[Block]) -> int:
    return sum(b.end - b.start - b.linked for b in blocks if b.tag not in HEADINGS)


def _hash(line: str) -> int:
    return crc32(line.encode(errors="replace"))
