"""Makes XML safe to hand to any parser: well formed, in UTF-8, and without a DTD.

Ontologies use DTD entities to shorten namespaces, so those are expanded here, within limits.
No parser after this one sees an entity, and so none can be made to read a file or to swell.
"""

import re
from collections import Counter
from contextlib import suppress
from xml.parsers import expat

from lxml import etree

from ontologies.errors import OntologyError, syntax_error, too_deep
from ontologies.text import to_utf8

MAX_DEPTH = 2048
"""libxml2's own limit."""
MAX_ENTITY_BYTES = 1 << 16
MAX_ENTITY_DEPTH = 32
MAX_GROWTH = 10
MIN_ALLOWANCE = 8 << 20

_DECLARATION = re.compile(rb"\s*<\?xml\s[^>]*\?>")
_ENCODING = re.compile(rb"""\s*<\?xml\s[^>]*encoding\s*=\s*["']([\w.-]+)""")
_REFERENCE = re.compile(rb"&([^\s&;#<>]+);")
_REFERENCE_IN_MARKUP = re.compile(rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|&([^\s&;#<>]+);", re.DOTALL)


def plain_xml(data: bytes, name: str) -> bytes:
    """The same document, with every line where it was."""
    data = _in_utf8(data)
    if declaration := _DECLARATION.match(data):
        data = _blanked(data, declaration.end())
    entities, root = _prolog(data, name)
    data = _blanked(data, root)
    if entities:
        data = _expanded(data, entities, name)
    _check(data, name)
    return data


def _in_utf8(data: bytes) -> bytes:
    declared = _ENCODING.match(data)
    if declared and not declared[1].lower().startswith(b"utf"):
        with suppress(LookupError, UnicodeError):
            return data.decode(declared[1].decode()).encode()
    return to_utf8(data)


def _blanked(data: bytes, end: int) -> bytes:
    return b"".join([b"\n" * data.count(b"\n", 0, end), memoryview(data)[end:]])


class _PrologEnds(Exception):
    pass


def _prolog(data: bytes, name: str) -> tuple[dict[bytes, bytes], int]:
    """The entities that the DTD declares, and where the DTD ends: 0 if there is none."""
    parser = expat.ParserCreate("utf-8")
    entities: dict[bytes, bytes] = {}
    end = 0

    def declare(entity: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if value is None:
            raise OntologyError(
                f"{name}, line {parser.CurrentLineNumber}: the XML entity {entity!r} would read"
                " another file, which is not allowed. Put its text in its place."
            )
        if not is_parameter:
            entities[entity.encode()] = value.encode()

    def end_dtd() -> None:
        nonlocal end
        end = parser.CurrentByteIndex + 1
        raise _PrologEnds

    def start_root(*_: object) -> None:
        raise _PrologEnds

    parser.EntityDeclHandler = declare
    parser.EndDoctypeDeclHandler = end_dtd
    parser.StartElementHandler = start_root
    try:
        with suppress(_PrologEnds):
            parser.Parse(data, True)
    except expat.ExpatError as error:
        raise syntax_error(name, error.lineno, "XML", expat.ErrorString(error.code)) from None
    return entities, end


def _expanded(data: bytes, entities: dict[bytes, bytes], name: str) -> bytes:
    swollen = OntologyError(
        f"{name}: its XML entities expand beyond the limit ({MAX_ENTITY_BYTES >> 10} KiB each, and"
        f" {MAX_GROWTH} times the file's size in all). Save it without entities."
    )
    values: dict[bytes, bytes] = {}

    def substitute(text: bytes, limit: int, depth: int) -> bytes:
        uses = Counter(entity for entity in _REFERENCE.findall(text) if entity in entities)
        if len(text) + sum(len(value(e, depth)) * count for e, count in uses.items()) > limit:
            raise swollen
        return _REFERENCE_IN_MARKUP.sub(lambda match: values.get(match[1], match[0]), text)

    def value(entity: bytes, depth: int) -> bytes:
        if depth > MAX_ENTITY_DEPTH:
            raise swollen
        if entity not in values:
            text = substitute(entities[entity], MAX_ENTITY_BYTES, depth + 1)
            if b"<" not in text:
                # It may land inside an attribute.
                text = text.replace(b'"', b"&quot;").replace(b"'", b"&apos;")
            values[entity] = text.replace(b"\n", b" ")
        return values[entity]

    return substitute(data, max(MIN_ALLOWANCE, MAX_GROWTH * len(data)), 0)


class _Discard:
    """A parser target that asks for no events, so that no tree is built."""

    def close(self) -> None:
        pass


def _check(data: bytes, name: str) -> None:
    """The RDF parser would take a file that is cut short, and gives no line for an error."""
    parser = etree.XMLParser(target=_Discard(), huge_tree=True, resolve_entities=False)
    try:
        etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        reason = re.sub(r", line \d+, column \d+$", "", error.msg)
        if "depth" in reason:
            raise too_deep(name, MAX_DEPTH) from None
        raise syntax_error(name, error.lineno, "XML", reason) from None
