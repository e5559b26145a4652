"""A web without end on many loopback ports, whose pages are made up as they are asked for."""

import asyncio
import random
import resource
import threading
import time
from collections import defaultdict

from tests.support.crawls import CURLEW, OWL, TRAINS

_CHANCE = random.Random(0)
_FILLER = [
    "".join(_CHANCE.choices("aeioubdklmnprst", k=_CHANCE.randint(3, 9))) for _ in range(9000)
]
_ON_TOPIC = f"{CURLEW} {OWL}".replace(".", "").split()
_OFF_TOPIC = TRAINS.replace(".", "").split()
_NEW_LINKS = 12


def _is_relevant(number: int) -> bool:
    return number * 2654435761 % 1009 < 50


class GeneratedWeb:
    """Each page has 400 words, 12 links to new URLs (a third on other hosts) and 4 to a menu.

    One page in twenty is about the example thesaurus's birds, and most links to those say so.
    """

    def __init__(self, hosts: int, latency: float = 0.0) -> None:
        self.page_times: list[float] = []
        self.host_times: defaultdict[int, list[float]] = defaultdict(list)
        self._latency = latency
        self._ports: list[int] = []
        resource.setrlimit(
            resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2
        )
        loop = asyncio.new_event_loop()
        for _ in range(hosts):
            server = loop.run_until_complete(asyncio.start_server(self._answer, "127.0.0.1", 0))
            self._ports.append(server.sockets[0].getsockname()[1])
        threading.Thread(target=loop.run_forever, daemon=True).start()
        self.seeds = [f"http://127.0.0.1:{port}/p/{n + 9}" for n, port in enumerate(self._ports)]

    async def _answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        port = writer.get_extra_info("sockname")[1]
        try:
            while True:
                path = (await reader.readuntil(b"\r\n\r\n")).split(b" ", 2)[1]
                self.host_times[port].append(now := time.monotonic())
                status, body = b"404 Not Found", b""
                if path.startswith(b"/p/"):
                    self.page_times.append(now)
                    status, body = b"200 OK", self._page(port, int(path[3:])).encode()
                await asyncio.sleep(self._latency)
                head = b"HTTP/1.1 %b\r\nContent-Type: text/html\r\nContent-Length: %d\r\n\r\n"
                writer.write(head % (status, len(body)) + body)
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()

    def _page(self, port: int, number: int) -> str:
        chance = random.Random(number * 65536 + self._ports.index(port))
        words = _ON_TOPIC if _is_relevant(number) else _OFF_TOPIC
        paragraphs = []
        for position in range(_NEW_LINKS):
            target = chance.getrandbits(40)
            host = port if position % 3 else chance.choice(self._ports)
            telling = _is_relevant(target) and chance.random() < 0.7
            anchor = "the curlew" if telling else " ".join(chance.choices(_FILLER, k=2))
            text = " ".join(chance.choices(_FILLER, k=25) + chance.choices(words, k=8))
            paragraphs.append(
                f'<p>{text} <a href="http://127.0.0.1:{host}/p/{target}">{anchor}</a>'
            )
        menu = "".join(f'<a href="/p/{n}">Section {n}</a> ' for n in range(1, 5))
        title = " ".join(chance.choices(words, k=3))
        return f"<title>{title} {number}</title><nav>{menu}</nav><main>{''.join(paragraphs)}</main>"
