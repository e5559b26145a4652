"""Bytes to text as a browser does it: byte order mark, then header, then markup, then a guess."""

import codecs
import re
from urllib.parse import quote_from_bytes

import webencodings

_BOMS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16le", codecs.BOM_UTF16_BE: "utf-16be"}
# What the web means by these names is wider than Python's codec of the same name.
_CODECS = {"shift_jis": "cp932", "euc-kr": "cp949", "gbk": "gb18030", "big5": "big5hkscs"}
_GUESSES = {
    **{f"cp{page}": f"windows-{page}" for page in (1251, 1252, 1253, 1255, 1256)},
    "koi8_r": "koi8-r",
    "cp874": "windows-874",
    "euc_jp": "euc-jp",
    "big5": "big5",
    "cp932": "shift_jis",
    "cp949": "euc-kr",
    "gb18030": "gb18030",
}

_PRESCAN_BYTES = 65_536
"""The standard asks for 1,024, but browsers start again when they meet a later declaration."""
_ATTRIBUTE = rb"""([^\s/>][^\s/>=]*+)(?:\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?|([^\s>]*+)))?"""
_ATTRIBUTES = re.compile(_ATTRIBUTE)
_MARKUP = re.compile(
    rb"<!(?=--).*?(?:-->|\Z)"
    rb"|<(?:(?P<meta>meta)(?=[\s/])|/?[a-z][^\s>]*+)"
    rb"(?P<attributes>(?:[\s/]|[^\s/>][^\s/>=]*+"
    rb"""(?:\s*+=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+))?)*+)(?P<closed>>)?"""
    rb"|<[!/?][^>]*+",
    re.IGNORECASE | re.DOTALL,
)
_CHARSET = re.compile(r"""charset\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s;"'][^\s;,]*))""", re.I)
_XML_DECLARATION = re.compile(rb"""<\?xml[^>]*?encoding\s*=\s*["']([\w-]+)["']""")
_HIGH_BYTES = bytes(range(128, 256))
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


def decode(body: bytes, content_type: str = "", *, markup: bool = True) -> tuple[str, str]:
    """The text, and the WHATWG name of the encoding that it was read in."""
    for bom, name in _BOMS.items():
        if body.startswith(bom):
            return body[len(bom) :].decode(name, "replace"), name
    encoding = _charset(content_type) or (markup and _declared(body)) or _guess(body)
    return _codec(encoding).decode(body, "replace")[0], encoding


def encode_query(href: str, encoding: str) -> str:
    """Percent-encode a link's query in its page's encoding, which is what the server expects."""
    if href.isascii() or encoding.startswith("utf-"):
        return href
    path, mark, query = href.partition("#")[0].partition("?")

    def escape(match: re.Match[str]) -> str:
        encoded = _codec(encoding).encode(match[0], "xmlcharrefreplace")[0]
        return quote_from_bytes(encoded, safe="!$()*+,/:=?@[\\]^`{|}")

    return path + mark + _NOT_ASCII.sub(escape, query)


def _codec(name: str) -> codecs.CodecInfo:
    codec: codecs.CodecInfo = webencodings.lookup(name).codec_info
    return codecs.lookup(_CODECS[name]) if name in _CODECS else codec


def _named(label: str) -> str | None:
    encoding = webencodings.lookup(label) if label.isascii() else None
    return encoding.name if encoding and encoding.name != "replacement" else None


def _charset(content_type: str) -> str | None:
    match = _CHARSET.search(content_type)
    return _named(match[1] or match[2] or match[3] or "") if match else None


def _declared(body: bytes) -> str | None:
    """The HTML standard's prescan for a `<meta>` that names the encoding."""
    head = body[:_PRESCAN_BYTES].lower()
    last = head.rfind(b"charset")
    name = None
    for tag in _MARKUP.finditer(head):
        if tag.start() > last:
            break
        if tag["meta"] and tag["closed"] and (name := _meta_charset(tag["attributes"])):
            break
    if not name and (declaration := _XML_DECLARATION.match(head)):
        name = _named(declaration[1].decode())
    if name and name.startswith("utf-16"):
        return "utf-8"  # The declaration could be read as ASCII, so it is wrong.
    return "windows-1252" if name == "x-user-defined" else name


def _meta_charset(source: bytes) -> str | None:
    # Reversed, because the first of two attributes with one name counts.
    pairs = reversed(_ATTRIBUTES.findall(source))
    attributes = {name: b"".join(values).decode("latin-1") for name, *values in pairs}
    if b"charset" in attributes:
        return _named(attributes[b"charset"])
    if attributes.get(b"http-equiv") == "content-type":
        return _charset(attributes.get(b"content", ""))
    return None


def _guess(body: bytes) -> str:
    if body.isascii():
        return "iso-2022-jp" if b"\x1b$B" in body else "windows-1252"
    high = len(body) - len(body.translate(None, _HIGH_BYTES))
    # Legacy text is almost never valid UTF-8, so a few stray bytes don't count against it.
    if body.decode("utf-8", "replace").count("\ufffd") <= high // 20:
        return "utf-8"
    # Accents come singly, other scripts in runs. A detector only does harm on the former.
    runs = re.findall(rb"(?:[\x80-\xff][\x40-\x7e]?){4,}", body[: 4 * _PRESCAN_BYTES])
    sample = b" ".join(runs)
    if len(sample) < max(16, min(high, _PRESCAN_BYTES) // 2):
        return "windows-1252"

    from charset_normalizer import from_bytes

    best = from_bytes(sample[:_PRESCAN_BYTES], cp_isolation=list(_GUESSES)).best()
    return _GUESSES.get(best.encoding, "windows-1252") if best else "windows-1252"
