"""A document's main content: the one text that is annotated, judged, stored and exported."""

from collections.abc import Iterable, Sequence

from semcrawl.parse.document import Block, Document
from semcrawl.parse.text import HEADINGS


def main_content(document: Document) -> Document:
    """The document without its boilerplate, and with nothing that a store could not give back."""
    text, (blocks, rest) = document.text, split_blocks(document)
    if rest:
        text, blocks = excerpt(text, blocks)
    return Document(
        url=document.url,
        kind=document.kind,
        title=document.title,
        language=document.language,
        text=text,
        blocks=outlined(blocks),
        metadata=document.metadata,
    )


def split_blocks(document: Document) -> tuple[list[Block], list[Block]]:
    """The blocks of the main text, and the rest. What a script-only page shows is no content."""
    if document.script_only:
        return [], list(document.blocks)
    blocks = document.blocks
    return [b for b in blocks if not b.boilerplate], [b for b in blocks if b.boilerplate]


def excerpt(text: str, blocks: Sequence[Block]) -> tuple[str, list[Block]]:
    """The text of these blocks alone, and the blocks at their places in that."""
    moved, position = [], 0
    lines = [text[block.start : block.end] for block in blocks]
    for block, line in zip(blocks, lines, strict=True):
        end = position + len(line)
        moved.append(block if block.start == position else Block(position, end, *block[2:]))
        position = end + 1
    return "\n".join(lines), moved


def outlined(blocks: Sequence[Block], boilerplate: Iterable[bool] | None = None) -> list[Block]:
    """The blocks, marked as boilerplate or not, and each with the heading that it hangs from."""
    # The open headings as (rank, block index): one stack for content, one for boilerplate.
    outlines: tuple[list[tuple[int, int]], ...] = ([], [])
    result: list[Block] = []
    for block, flag in zip(blocks, boilerplate or [False] * len(blocks), strict=True):
        start, end, tag, old_heading, old_flag, linked, path, breaks = block
        outline = outlines[flag]
        rank = HEADINGS.get(tag)
        while rank and outline and outline[-1][0] >= rank:
            outline.pop()
        heading = outline[-1][1] if outline else -1
        if rank:
            outline.append((rank, len(result)))
        if heading != old_heading or flag != old_flag:
            block = Block(start, end, tag, heading, flag, linked, path, breaks)
        result.append(block)
    return result
