"""Real HTTP servers on loopback, with a log of what they were asked."""

import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    body: str | bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    type: str | None = "text/html; charset=utf-8"


@dataclass
class Request:
    path: str
    headers: dict
    at: float


def redirect(location, status=302):
    return Reply(status=status, headers={"Location": location})


def html(title, text="", links=()):
    """A plain page. `links` is a list of hrefs, or a mapping of href to anchor."""
    anchors = links if isinstance(links, dict) else dict.fromkeys(links, "more")
    items = "".join(f'<li><a href="{href}">{anchor}</a></li>' for href, anchor in anchors.items())
    return (
        f'<!DOCTYPE html><html lang="en"><head><title>{title}</title></head>'
        f"<body><main><h1>{title}</h1><p>{text}</p><ul>{items}</ul></main></body></html>"
    )


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server.site
        site.log.append(Request(self.path, dict(self.headers), time.monotonic()))
        routes = site.routes
        route = routes.get(self.path, routes.get(self.path.partition("?")[0], routes.get("*")))
        if callable(route):
            route = route(self)
            if route is None:
                self.close_connection = True
                return
        self.reply(Reply("Not found", 404) if route is None else route)

    def reply(self, reply):
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        for name, value in {"Content-Type": reply.type, **reply.headers}.items():
            if value is not None:
                self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        """Crawlers hang up on purpose."""


class Site:
    """Serves `routes`: path (or "*") to HTML, a Reply, or a function of the request handler.

    A function that writes to the handler itself returns None.
    """

    def __init__(self, routes=None, address="127.0.0.1", tls=None):
        self.routes = routes if routes is not None else {}
        self.log = []
        self._server = _Server((address, 0), _Handler)
        self._server.site = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.host = f"{address}:{self._server.server_port}"
        self.origin = f"{'https' if tls else 'http'}://{self.host}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def url(self, path="/"):
        return self.origin + path

    @property
    def paths(self):
        """What was requested, in order, without robots.txt."""
        return [request.path for request in self.log if request.path != "/robots.txt"]

    def close(self):
        self._server.shutdown()
        self._server.server_close()
