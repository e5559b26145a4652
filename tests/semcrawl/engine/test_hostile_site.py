import gzip
import resource
import time

from tests.support.crawls import CURLEW, OWL, QUICK, run_command, stored_pages
from tests.support.web import Reply, html, redirect

FOUR_GB = 4 << 30


def streaming(chunk, pause):
    def reply(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n")
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            handler.wfile.write(chunk)
            time.sleep(pause)

    return reply


def test_under_a_memory_cap_each_fault_gets_a_reason_and_the_good_pages_are_kept(serve, out):
    bomb = gzip.compress(bytes(1 << 24)) * 400  # 6.7 GB
    faults = {
        "/endless": streaming(b"<p>more</p>" * 10_000, 0),
        "/bomb": Reply(bomb, headers={"Content-Encoding": "gzip"}),
        "/drip": streaming(b" ", 0.1),
        "/links": "".join(f'<a href="/many/{n}">{n}</a>' for n in range(100_000)),
        "/nested": "<div>" * 200_000 + "deep",
        "/loop": redirect("/loop"),
        "/corrupt.pdf": Reply(b"%PDF-1.7\n" + bytes(range(256)) * 40, type="application/pdf"),
    }
    good = {"/curlew": html("Curlew", CURLEW), "/owl": html("Owl", OWL)}
    site = serve(faults | good)
    done = run_command(
        *("crawl", *map(site.url, ["/curlew", *faults, "/owl"]), *QUICK, "--out", out),
        *("--max-pages", "9", "--timeout", "3", "--retries", "0"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (FOUR_GB, FOUR_GB)),
    )
    assert done.returncode == 0, done.stderr
    pages = stored_pages(out, site)
    reasons = {path: pages[path].entry.reason for path in faults}
    assert all(reasons.values()) and "error" not in str(reasons), reasons
    assert all(pages[path].content.relevant for path in good)
