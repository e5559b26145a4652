import gzip
import time
import tracemalloc
import zlib

import brotli
import pytest

from tests.support.fetching import raw, silent
from tests.support.web import Reply, html, redirect

PAGE = html("Comets", "Ice and dust. " * 50).encode()
PNG = b"\x89PNG\r\n\x1a\n" + bytes(5000)


def endless(head, chunk, pause=0.0):
    def route(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\n" + head)
        while True:
            handler.wfile.write(chunk)
            time.sleep(pause)

    return route


@pytest.mark.parametrize(
    ("coding", "body"),
    [
        ("gzip", gzip.compress(PAGE)),
        ("X-GZIP", gzip.compress(PAGE)[:-8]),
        ("gzip", gzip.compress(PAGE[:99]) + gzip.compress(PAGE[99:]) + b"junk"),
        ("gzip", PAGE),
        ("deflate", zlib.compress(PAGE)),
        ("deflate", zlib.compress(PAGE, wbits=-15)),
        ("br", brotli.compress(PAGE)),
        ("gzip, br", brotli.compress(gzip.compress(PAGE))),
        ("UTF-8", PAGE),
    ],
    ids=range(9),
)
def test_content_codings_are_undone_as_browsers_undo_them(serve, fetcher, coding, body):
    site = serve({"/": Reply(body, headers={"Content-Encoding": coding})})
    assert fetcher(site).fetch(site.url()).body == PAGE


def test_a_gzip_file_loses_only_its_content_coding(serve, fetcher):
    file = gzip.compress(b"<urlset/>")
    coded = Reply(
        gzip.compress(file), headers={"Content-Encoding": "gzip"}, type="application/gzip"
    )
    site = serve({"/plain": Reply(file, type="application/gzip"), "/coded": coded})
    web = fetcher(site)
    assert [web.fetch(site.url(p), any_type=True).body for p in ("/plain", "/coded")] == [file] * 2


def test_broken_compression_is_a_reason(serve, fetcher):
    site = serve({"/": Reply(b"\x1f\x8bnonsense nonsense", headers={"Content-Encoding": "gzip"})})
    assert fetcher(site).fetch(site.url()).reason == "bad compression: broken gzip data"


@pytest.mark.parametrize("coding", ["gzip", "br"])
def test_a_compression_bomb_is_never_unpacked(serve, fetcher, coding):
    zeros = bytes(50_000_000)
    bomb = gzip.compress(zeros, 1) if coding == "gzip" else brotli.compress(zeros, quality=1)
    site = serve({"/": Reply(bomb, headers={"Content-Encoding": coding})})
    web = fetcher(site, max_bytes=1_000_000)
    tracemalloc.start()
    fetched = web.fetch(site.url())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert fetched.reason == "too large: over 1,000,000 bytes once decompressed"
    assert peak < 10_000_000


@pytest.mark.parametrize(
    ("route", "reason"),
    [
        (endless(b"Content-Type: text/html\r\n\r\n", b"x" * 9999), "too large: over 100,000 bytes"),
        (
            endless(b"Content-Type: text/html\r\nContent-Length: 9999999\r\n\r\n", b"x", 1),
            "too lar",
        ),
        (endless(b"Content-Type: text/html\r\n\r\n", b"x", 0.05), "too slow: not complete in 1 s"),
        (endless(b"", b"X: y\r\n", 0.05), "timeout: no answer in 1 s"),
        (endless(b"", b"X: y\r\n" * 9999), "bad response"),
        (endless(b"Content-Type: image/png\r\n\r\n", b"x", 1), "unreadable type: image/png"),
        (endless(b"\r\n", PNG, 1), "unreadable type: image/png"),
        (silent, "timeout: no answer in 1 s"),
        (raw(b"SSH-2.0-OpenSSH\r\n"), "bad response: not valid HTTP"),
        (raw(), "connection lost"),
        (raw(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nshort"), "connection lost"),
        (raw(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nnonsense\r\n"), ""),
        (raw(b"HTTP/1.1 101 Go\r\nUpgrade: x\r\nConnection: upgrade\r\n\r\n"), "connection lost"),
        (redirect("ftp://files.test/\x1b[0m"), "bad redirect: ftp://files.test/[0m is not"),
        (Reply(status=302), "HTTP 302"),
        (redirect("/bad"), "redirect loop"),
    ],
)
def test_a_hostile_page_gets_a_reason_and_spoils_no_other(serve, fetcher, route, reason):
    site = serve({"/bad": route, "/good": PAGE})
    web = fetcher(site, timeout=1, max_bytes=100_000, retries=0)
    bad = web.fetch(site.url("/bad"))
    assert bad.reason.startswith(reason)
    assert (bad.requested, bad.body, bad.location) == (True, b"", None)
    assert web.fetch(site.url("/good")).body == PAGE


@pytest.mark.parametrize(
    "response",
    [
        b"HTTP/1.1 200 OK\nContent-Type: text/html\n\nhello",
        b"HTTP/1.1 200 Tr\xe8s bien\r\n\r\nhello",
        b"\r\nhttp/1.0  200\r\n\r\nhello",
        b"HTTP/1.1 200 OK\r\nno colon\r\nBad Name: 1\r\n: 2\r\nSpaced : 3\r\n\r\nhello",
        b"HTTP/1.1 200 OK\r\nX: folded\r\n over\r\nY: \x00\x01\xff\r\n\r\nhello",
        b"HTTP/1.1 200 OK\r\nContent-Length: 5\r\nContent-Length: 5\r\n\r\nhello",
        b"HTTP/1.1 200 OK\r\nContent-Length: many\r\n\r\nhello",
        b"HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello\r\n<!-- appended -->",
        b"HTTP/1.1 200 OK\r\nContent-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n"
        b"5\r\nhello\r\n0\r\n\r\n",
        b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\nHTTP/1.1 200 OK\r\n\r\nhello",
        b"HTTP/1.1 200 OK\r\nContent-Security-Policy: " + b"x" * 70_000 + b"\r\n\r\nhello",
        b"HTTP/1.1 200 OK\r\n"
        + b"Set-Cookie: \xff=\x7f; ;; expires=never\r\n" * 300
        + b"\r\nhello",
    ],
    ids=range(12),
)
def test_what_browsers_tolerate_in_headers_is_tolerated(serve, fetcher, response):
    site = serve({"/": raw(response[:20], response[20:])})
    web = fetcher(site)
    for _ in range(2):
        fetched = web.fetch(site.url())
        assert (fetched.reason, fetched.body) == (None, b"hello")


@pytest.mark.parametrize("declared", [None, "application/octet-stream"])
@pytest.mark.parametrize(
    ("body", "kind"),
    [(PAGE, "text/html"), (b"%PDF-1.4\n\x00", "application/pdf"), (b"Notes", "text/plain")],
    ids=range(3),
)
def test_an_unknown_type_is_sniffed(serve, fetcher, declared, body, kind):
    site = serve({"/": Reply(body, type=declared)})
    fetched = fetcher(site).fetch(site.url())
    assert (fetched.body, fetched.headers["content-type"]) == (body, kind)


def test_any_type_brings_images_and_error_pages(serve, fetcher):
    site = serve({"/image": Reply(PNG, type="image/png")})
    web = fetcher(site)
    assert web.fetch(site.url("/image")).outcome == "skipped"
    assert web.fetch(site.url("/image"), any_type=True).body == PNG
    assert web.fetch(site.url("/gone"), any_type=True).body == b"Not found"


def test_a_conditional_request_can_be_answered_with_not_modified(serve, fetcher):
    site = serve({"/": lambda h: Reply(status=304) if h.headers["If-None-Match"] == '"1"' else "a"})
    fetched = fetcher(site).fetch(site.url(), headers={"If-None-Match": '"1"'})
    assert fetched.outcome == "not-modified"


def test_a_url_is_requested_as_it_is_spelled(serve, fetcher):
    site = serve()
    paths = ["/a%2Fb/%7e?q=a+b&r=%zz", "/x//[1]|y?z={1}"]
    fetcher(site).together([site.url(path) for path in paths])
    assert site.paths == paths


def test_requests_share_a_connection_even_after_errors(serve, fetcher):
    ports = set()
    site = serve({"*": lambda handler: ports.add(handler.client_address) or Reply("No", 404)})
    fetcher(site).together([site.url("/a"), site.url("/b")])
    assert len(ports) == 1
