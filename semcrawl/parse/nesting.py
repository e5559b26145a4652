"""Keeps markup that would stall an HTML parser away from it.

The standard's tree building looks through all the open elements at many a tag, and opens every
unclosed formatting element again in each new paragraph. Both take quadratic time, and the second
quadratic memory. So open elements are counted first, without building anything.
"""

import re

from semcrawl.parse import limits

_MAX_FORMATTING = 16

_TAG = re.compile(
    r"<!--.*?(?:-->|\Z)"
    r"|<(script|style|textarea|title)(?=[\s>]).*?(?:</\1|\Z)"
    r"""|<(/?)([a-z][^\s/>]*+)(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?)*+>?""",
    re.ASCII | re.IGNORECASE | re.DOTALL,
)
_FORMATTING = frozenset({"b", "big", "code", "em", "font", "i", "s", "small", "strike", "strong"})
_FORMATTING |= {"tt", "u"}
# Void elements, and those that the next of their kind closes.
_FLAT = frozenset({"area", "base", "br", "col", "embed", "frame", "hr", "img", "input", "link"})
_FLAT |= {"meta", "param", "source", "track", "wbr", "html", "head", "body", "a", "nobr", "form"}
_FLAT |= {"p", "li", "dd", "dt", "option", "tr", "td", "th", "tbody", "thead", "tfoot"}
# An end tag inside one of these closes nothing outside it.
_SCOPES = frozenset({"table", "object", "marquee", "applet", "template"})
# And an inline end tag does not close these.
_BLOCKS = _SCOPES | {"div", "section", "article", "ul", "ol", "dl", "blockquote", "center"}
_SELF_CLOSING = frozenset({"path", "circle", "rect", "line", "polygon", "polyline", "ellipse"})
_SELF_CLOSING |= {"use", "stop", "g", "image", "mspace"}


def tame(html: str) -> tuple[str, str | None]:
    """The markup without the tags that go past a limit, and the reason if any did.

    Text and links below the greatest depth are kept, as browsers keep them.
    """
    if html.count("<") <= limits.MAX_DEPTH:
        return html, None
    kept: list[str] = []
    position, end, reason = 0, len(html), None
    stack: list[str] = []
    formatting: list[str] = []
    for count, tag in enumerate(_TAG.finditer(html)):
        if count == limits.MAX_TAGS:
            end, reason = tag.start(), reason or limits.TOO_MANY_TAGS
            break
        if not tag[3] or (name := tag[3].lower()) in _FLAT:
            continue
        if tag[2]:
            if name in formatting:
                formatting.remove(name)
            _close(stack, name)
            continue
        if name in _SELF_CLOSING and tag[0].endswith("/>"):
            continue
        if len(stack) >= limits.MAX_DEPTH:
            kept += html[position : tag.start()], " "
            position, reason = tag.end(), limits.TOO_DEEP
            continue
        stack.append(name)
        if name in _FORMATTING:
            if len(formatting) < _MAX_FORMATTING:
                formatting.append(name)
            else:
                kept.append(html[position : tag.start()])
                position = tag.end()
    return "".join((*kept, html[position:end])), reason


def _close(stack: list[str], name: str) -> None:
    if stack and stack[-1] == name:
        stack.pop()
        return
    barriers = _SCOPES if name in _BLOCKS else _BLOCKS
    # Only a table looks far, so that stray end tags can't make this quadratic in its turn.
    reach = len(stack) if name == "table" and name in stack else min(len(stack), 16)
    for index in range(-1, -reach - 1, -1):
        if stack[index] == name:
            del stack[index:]
            return
        if stack[index] in barriers:
            return
