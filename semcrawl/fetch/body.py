"""A response's bytes: undoing their content coding within a limit, and telling their type."""

import re
import zlib

import brotli

from semcrawl.parse.media import GZIP_MAGIC, essence

ACCEPT_ENCODING = "gzip, deflate, br"

_MAX_CODINGS = 3
_MAX_GZIP_MEMBERS = 100
_SIGNATURES = (
    (b"%PDF-", "application/pdf"),
    (b"%!PS", "application/postscript"),
    (b"{\\rtf", "application/rtf"),
    (b"\x89PNG", "image/png"),
    (b"\xff\xd8\xff", "image/jpeg"),
    (b"GIF8", "image/gif"),
    (b"PK\x03\x04", "application/zip"),
    (GZIP_MAGIC, "application/gzip"),
)
_HTML = re.compile(
    rb"<(?:!doctype html|html|head|body|title|meta|script|frameset|h1|div|table|p|a|br)[\s>/]",
    re.IGNORECASE,
)
_XML = re.compile(rb"\s*<(?:\?xml|rss|feed|urlset|sitemapindex|rdf:RDF)\b")
_BINARY = re.compile(rb"[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f]")
_SNIFFED_BYTES = 1445
"""The "resource header" of the WHATWG MIME Sniffing standard."""


class CodingError(Exception):
    """The body is not in the coding that its header names."""


def decode(raw: bytes, codings: str, limit: int) -> bytes:
    """Undo a Content-Encoding. The result is longer than `limit` only if the whole would be.

    Like browsers, this reads a stream that lacks its end, and ignores a label that is no coding.
    """
    for coding in codings.lower().split(",")[::-1][:_MAX_CODINGS]:
        try:
            raw = _undo(raw, coding.strip(), limit)
        except (zlib.error, brotli.error) as error:
            raise CodingError(f"broken {coding.strip()} data") from error
        if len(raw) > limit:
            break
    return raw


def _undo(raw: bytes, coding: str, limit: int) -> bytes:
    match coding:
        case "gzip" | "x-gzip" if raw.startswith(GZIP_MAGIC):
            return _gunzip(raw, limit)
        case "deflate":
            # The RFC means zlib's format, but many servers leave out its header.
            wrapped = raw[:1] and raw[0] & 0x0F == 8 and int.from_bytes(raw[:2]) % 31 == 0
            return zlib.decompressobj(15 if wrapped else -15).decompress(raw, limit + 1)
        case "br":
            return bytes(brotli.Decompressor().process(raw, output_buffer_limit=limit + 1))
        case "zstd" | "compress":
            raise CodingError(f"{coding} was not asked for")
    return raw


def _gunzip(raw: bytes, limit: int) -> bytes:
    body = b""
    for _ in range(_MAX_GZIP_MEMBERS):
        member = zlib.decompressobj(31)
        body += member.decompress(raw, limit + 1 - len(body))
        raw = member.unused_data
        if len(body) > limit or not raw.startswith(GZIP_MAGIC):
            return body
    raise CodingError("gzip data in too many parts")


def says_nothing(content_type: str) -> bool:
    """Whether this is what servers send when they don't know the type."""
    kind = essence(content_type)
    return "/" not in kind or kind.endswith(("/octet-stream", "/unknown", "/*", "download"))


def sniff(body: bytes) -> str:
    """The media type that a body's first bytes suggest."""
    start = body[:_SNIFFED_BYTES].removeprefix(b"\xef\xbb\xbf")
    for signature, kind in _SIGNATURES:
        if start.startswith(signature):
            return kind
    if start.startswith((b"\xff\xfe", b"\xfe\xff")):
        start = start.decode("utf-16", "ignore").encode()
    if _XML.match(start) and b"<html" not in start:
        return "application/xml"
    if _BINARY.search(start):
        return "application/octet-stream"
    return "text/html" if _HTML.search(start) else "text/plain"
