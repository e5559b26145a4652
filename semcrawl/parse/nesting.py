"""Keeps markup that would stall an HTML parser away from it.

The standard's tree building looks through all the open elements at many a tag, and opens every
unclosed formatting element again in each new paragraph. It checks each attribute of a tag against
all the others. All three take quadratic time, so they are counted first, without building anything.
"""

import re

from semcrawl.parse import limits

_MAX_FORMATTING = 16
_REACH = 32
_SMALL_PAGE = 100_000
"""Characters in which no run of attributes can take long."""

# A name, a value or a gap. Group 4 of a tag holds those beyond some hundreds of attributes.
_PIECE = r"""(?:[^\s/>=]++|[\s/]++|=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))"""
_TAG = re.compile(
    r"<!--.*?(?:-->|\Z)"
    r"|<(script|style|textarea|title)(?=[\s>]).*?(?:</\1|\Z)"
    rf"|<(/?)([a-z][^\s/>]*+){_PIECE}{{0,1000}}+({_PIECE}++)?>?",
    re.ASCII | re.IGNORECASE | re.DOTALL,
)


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_FORMATTING = _names("b big code em font i s small strike strong tt u")
_FLAT = _names(
    # Void elements, and those that can't be nested in their own kind.
    "area base br col embed frame hr img input link meta param source track wbr "
    "a body form head html nobr option p tbody tfoot thead tr"
)
_SELF_CLOSING = _names("circle ellipse g image line mspace path polygon polyline rect stop use")
_ALIASES = {"th": "td", "dt": "dd"}
_SCOPES = _names("applet marquee object table template")
"""A tag inside one of these closes nothing outside it."""
_BLOCKS = _SCOPES | _names("article blockquote center dd div dl li ol section td ul")
"""Nor does an inline end tag close these."""
_CLOSED_BY_NEXT = {"td": _SCOPES, "li": _BLOCKS - {"div"}, "dd": _BLOCKS - {"div"}}
"""Elements that the next of their kind closes, unless one of the given ones lies between."""


def tame(html: str) -> tuple[str, str | None]:
    """The markup without the tags that go past a limit, and the reason if any did.

    Text and links below the greatest depth are kept, as browsers keep them.
    """
    if html.count("<") <= limits.MAX_DEPTH and len(html) <= _SMALL_PAGE:
        return html, None
    kept: list[str] = []
    position, end, reason = 0, len(html), None
    elements = _OpenElements()
    for count, tag in enumerate(_TAG.finditer(html)):
        if count == limits.MAX_TAGS:
            end, reason = tag.start(), reason or limits.TOO_MANY_TAGS
            break
        if not tag[3]:
            continue
        name = tag[3].lower()
        stand_in = f"<{tag[2]}{name}>" if tag[4] else None
        if tag[2]:
            elements.close(name)
        elif name not in _FLAT and not (name in _SELF_CLOSING and tag[0].endswith("/>")):
            if not elements.open(name):
                stand_in, reason = " ", limits.TOO_DEEP
            elif name in _FORMATTING and not elements.format(name):
                stand_in = ""
        if stand_in is not None:
            kept += html[position : tag.start()], stand_in
            position = tag.end()
    return "".join((*kept, html[position:end])), reason


class _OpenElements:
    """A rough model of the parser's stack of open elements, and of its active formatting."""

    def __init__(self) -> None:
        self._stack: list[str] = []
        self._formatting: list[str] = []

    def open(self, name: str) -> bool:
        """False if there is no room for another level."""
        name = _ALIASES.get(name, name)
        if name in _CLOSED_BY_NEXT:
            self._pop_to(name, _CLOSED_BY_NEXT[name])
        if room := len(self._stack) < limits.MAX_DEPTH:
            self._stack.append(name)
        return room

    def format(self, name: str) -> bool:
        """False if too many formatting elements are unclosed already."""
        if room := len(self._formatting) < _MAX_FORMATTING:
            self._formatting.append(name)
        return room

    def close(self, name: str) -> None:
        if name in self._formatting:
            self._formatting.remove(name)
        if name not in _FLAT:
            name = _ALIASES.get(name, name)
            self._pop_to(name, _SCOPES if name in _BLOCKS else _BLOCKS)

    def _pop_to(self, name: str, barriers: frozenset[str]) -> None:
        stack = self._stack
        # Only so far, lest stray end tags make this quadratic in its turn.
        for index in range(-1, -min(len(stack), _REACH) - 1, -1):
            if stack[index] == name:
                del stack[index:]
                return
            if stack[index] in barriers:
                return
