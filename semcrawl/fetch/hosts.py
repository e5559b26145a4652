"""When each host may be asked next."""

import asyncio
import math
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from time import monotonic

FIRST_BACK_OFF = 0.5
BACK_OFF_GROWTH = 1.5
SHORT_REST = 3.0
"""A back-off up to this long is waited out. After a longer one, the URL is deferred."""
SHORT_DELAY = 30.0
"""The same for a Crawl-delay, which is routine and so gets more patience."""
LONGEST_WAIT = 900.0
"""A host that wants more than this between two requests is left alone."""
MAX_FAILURES = 12
"""Failed requests in a row, after which a host is given up."""
GIVEN_UP_FOR = 600.0

_FIRST_SWEEP = 2000


class NotNowError(Exception):
    """The host is given up, or its turn is too far off to wait for."""


@dataclass(slots=True)
class Tries:
    """The requests made on behalf of one URL."""

    failed: int = 0
    redirected: bool = False
    """If so, deferring would lose the way, and so even a long Crawl-delay is waited out."""


class Host:
    __slots__ = (
        "_deferred",
        "_given_up",
        "_last",
        "_least_delay",
        "_rests_until",
        "_slots",
        "delay",
        "failures",
        "robots_lock",
        "robots_rounds",
        "visitors",
    )

    def __init__(self, delay: float, slots: int) -> None:
        self.delay = self._least_delay = delay
        self.failures = 0
        self.robots_lock = asyncio.Lock()
        self.robots_rounds = 0
        self.visitors = 0
        self._slots = asyncio.Semaphore(slots)
        self._last = self._rests_until = -math.inf
        self._given_up: str | None = None
        self._deferred: dict[str, Tries] = {}

    @property
    def wait(self) -> float:
        """Seconds until the next request may start."""
        return max(0.0, max(self._last + self.delay, self._rests_until) - monotonic())

    @property
    def given_up(self) -> str | None:
        """The cause, for as long as it stands."""
        if self._given_up and monotonic() >= self._rests_until:
            self._given_up = None
        return self._given_up

    @property
    def forgettable(self) -> bool:
        troubled = self.failures or self.robots_rounds or self._deferred
        quiet = not troubled or monotonic() - self._last > GIVEN_UP_FOR
        return quiet and not self.visitors and not self.wait

    @contextmanager
    def trying(self, url: str) -> Iterator[Tries]:
        """Remembers a URL's failures while it is deferred, so that its retries stay bounded."""
        tries = self._deferred.pop(url, None) or Tries()
        try:
            yield tries
        except NotNowError:
            if tries.failed:
                self._deferred[url] = Tries(tries.failed)
            raise

    @asynccontextmanager
    async def turn(self, *, patient: bool) -> AsyncIterator[None]:
        """Holds a slot, `delay` after any other request last started or ended."""
        async with self._slots:
            while wait := self.wait:
                resting = self._rests_until - monotonic() > max(SHORT_REST, self._least_delay)
                slow = not patient and wait > max(SHORT_DELAY, self._least_delay)
                if self.given_up or resting or slow:
                    raise NotNowError
                await asyncio.sleep(wait)
            self._last = monotonic()
            try:
                yield
            finally:
                self._last = monotonic()

    def rest(self, seconds: float) -> None:
        self._rests_until = max(self._rests_until, monotonic() + seconds)

    def wait_for(self, other: "Host") -> None:
        """Share the lot of the host that this one's robots.txt redirects to."""
        if other is not self:
            self.rest(other.wait)
            self._given_up = self._given_up or other.given_up

    def back_off(self, failures: int) -> None:
        self.rest(FIRST_BACK_OFF * BACK_OFF_GROWTH ** (failures - 1))

    def give_up(self, cause: str, seconds: float = 0.0) -> None:
        self._given_up = cause
        self.failures = 0
        self.rest(max(seconds, GIVEN_UP_FOR))


class Hosts:
    """Remembers only the hosts that are in use, or that can't be asked at once."""

    def __init__(self, delay: float, slots: int) -> None:
        self._delay = delay
        self._slots = slots
        self._hosts: dict[str, Host] = {}
        self._sweep_at = _FIRST_SWEEP

    def __len__(self) -> int:
        return len(self._hosts)

    @contextmanager
    def visit(self, name: str) -> Iterator[Host]:
        if (host := self._hosts.get(name)) is None:
            if len(self._hosts) >= self._sweep_at:
                self._hosts = {key: old for key, old in self._hosts.items() if not old.forgettable}
                self._sweep_at = max(_FIRST_SWEEP, 2 * len(self._hosts))
            host = self._hosts[name] = Host(self._delay, self._slots)
        host.visitors += 1
        try:
            yield host
        finally:
            host.visitors -= 1
