"""Reads the response heads that browsers read, and that aiohttp's parser would refuse."""

import re
from typing import Any

from aiohttp.client_proto import ResponseHandler
from aiohttp.http import HttpProcessingError

MAX_HEAD = 256 * 1024
"""Chromium's limit."""

_END = re.compile(rb"\n\r?\n")
_STATUS = re.compile(rb"\s*HTTP(?:/(\d)(?:\.(\d))?)?[ \t]+(\d{3})(?!\d)", re.IGNORECASE)
_FOLD = re.compile(rb"\r?\n[ \t]+")
_FIELD = re.compile(rb"\n([\w!#$%&'*+.^`|~-]+)[ \t]*:([^\r\n]*)")
_CONTROLS = bytes(code for code in (*range(0x20), 0x7F) if code not in b"\t\r\n")


def tidy(head: bytes) -> bytes:
    """The same head by the book: unfolded, without junk lines, and with one way to find its end."""
    status = _STATUS.match(head)
    if status is None:
        return head
    fields = []
    length = None
    chunked = False
    for name, value in _FIELD.findall(_FOLD.sub(b" ", head.translate(None, _CONTROLS))):
        match name.lower():
            case b"content-length":
                number = value.partition(b",")[0].strip()
                length = length or (number if number.isdigit() else None)
            case b"transfer-encoding":
                chunked = chunked or b"chunked" in value.lower()
            case _:
                fields.append(name + b":" + value)
    if chunked:
        fields.append(b"Transfer-Encoding: chunked")
    elif length:
        fields.append(b"Content-Length: " + length)
    # The reason phrase goes: it means nothing, and may be in any encoding.
    version = b"1.1" if status.group(1, 2) == (b"1", b"1") else b"1.0"
    return b"\r\n".join((b"HTTP/%s %s " % (version, status[3]), *fields, b"", b""))


class LenientHandler(ResponseHandler):
    """Holds back each response's head until it is whole, and passes it on tidied."""

    _head: bytes | None = None

    def set_response_params(self, **params: Any) -> None:
        self._head = b""
        super().set_response_params(**params)

    def data_received(self, data: bytes) -> None:
        while self._head is not None and data:
            data = (self._head + data).lstrip()
            if not b"HTTP".startswith(data[:4].upper()):
                self._head = None
                break
            end = _END.search(data, 0, MAX_HEAD)
            if end is None:
                self._head = data
                if len(data) > MAX_HEAD:
                    self.set_exception(HttpProcessingError(message="endless headers"))
                    self.close()
                return
            head, data = tidy(data[: end.end()]), data[end.end() :]
            if head[9:10] == b"1":
                self._head = b""  # An interim response, such as early hints.
            else:
                self._head, data = None, head + data
        if self._head is None:
            super().data_received(data)
