"""Pack the pages in site/ into site.warc, so that they can be crawled with no server."""

import uuid
from collections.abc import Iterable
from io import BytesIO
from pathlib import Path

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import BufferWARCWriter

HERE = Path(__file__).parent
SITE = "http://estuary.example/"
HTML = "text/html; charset=utf-8"


def packed() -> bytes:
    return archive(
        (SITE + page.name.replace("index.html", ""), "200 OK", HTML, page.read_bytes())
        for page in sorted((HERE / "site").glob("*.html"))
    )


def archive(responses: Iterable[tuple[str, str, str, bytes]]) -> bytes:
    """A WARC file of these URLs, each with its status, content type and body."""
    writer = BufferWARCWriter(gzip=False)
    for url, status, content_type, body in responses:
        headers = [("Content-Type", content_type), ("Content-Length", str(len(body)))]
        record = writer.create_warc_record(
            url,
            "response",
            payload=BytesIO(body),
            length=len(body),
            http_headers=StatusAndHeaders(status, headers, protocol="HTTP/1.1"),
            # Fixed, so that the archive changes only when a page does.
            warc_headers_dict={
                "WARC-Date": "2026-01-01T00:00:00Z",
                "WARC-Record-ID": f"<{uuid.uuid5(uuid.NAMESPACE_URL, url).urn}>",
            },
        )
        writer.write_record(record)
    return writer.get_contents()


if __name__ == "__main__":
    (HERE / "site.warc").write_bytes(packed())
