"""Harvests a crawl's services, several hosts at once, and says what came of each."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from graphstore.protocol import Store
from graphstore.registry import Service
from graphstore.rows import chunks
from semcrawl.base.urls import host_of
from semcrawl.fetch.model import Fetcher
from semcrawl.registry.harvest.client import OaiClient
from semcrawl.registry.harvest.filing import RecordFiler
from semcrawl.registry.harvest.harvester import Harvester, LimitReached
from semcrawl.registry.model import REJECTED, VERIFIED, Unverified
from semcrawl.topic.model import Topic

log = logging.getLogger(__name__)

_HOSTS_AT_ONCE = 8
_PROGRESS_SECONDS = 10.0
_RECORDS_PER_WRITE = 500


class HarvestOptions(NamedTuple):
    max_records: int
    sets: Sequence[str] = ()
    """The `setSpec` of each set to harvest. Without any, everything is."""
    full: bool = False
    """List every record again, and not only the changes."""


def is_harvestable(service: Service) -> bool:
    is_wanted = service.status == VERIFIED and service.decision != REJECTED
    return is_wanted and service.protocol == "oai-pmh"


class HarvestRun:
    """One run over some services. One that fails does not stop the others. Safe to cancel."""

    def __init__(
        self,
        store: Store,
        topic: Topic,
        fetcher: Fetcher,
        covers: Callable[[str], bool],
        options: HarvestOptions,
    ) -> None:
        self._store = store
        self._filer = RecordFiler(topic)
        self._fetcher = fetcher
        self._covers = covers
        self._options = options
        self._harvesters: list[Harvester] = []
        self._outcomes: dict[str, str] = {}

    async def harvest(self, services: Iterable[Service]) -> dict[str, str]:
        """What has changed or gone wrong, in words, by service id."""
        by_host: dict[str, list[Service]] = defaultdict(list)
        for service in services:
            by_host[host_of(service.endpoint)].append(service)
        queues = iter(by_host.values())
        progress = asyncio.create_task(self._show_progress())
        try:
            async with asyncio.TaskGroup() as workers:
                for _ in range(_HOSTS_AT_ONCE):
                    workers.create_task(self._harvest_queues(queues))
        except ExceptionGroup as errors:  # The store's, which the user must see as they are.
            raise errors.exceptions[0] from None
        except asyncio.CancelledError:
            log.info("Stopped harvesting. The records so far are kept, and --harvest goes on.")
            raise
        finally:
            progress.cancel()
        return self._outcomes

    async def _harvest_queues(self, queues: Iterable[Sequence[Service]]) -> None:
        for service in (service for queue in queues for service in queue):
            await self._harvest_one(service)

    async def _harvest_one(self, service: Service) -> None:
        limit, sets, full = self._options
        client = OaiClient(service, self._fetcher, self._covers)
        harvester = Harvester(self._store, service, client, self._filer, limit)
        self._harvesters.append(harvester)
        ending, level = "", logging.INFO
        try:
            for spec in sets or [""]:
                await harvester.harvest(spec, full=full)
        except LimitReached:
            ending = f"stopped at --max-records {limit}, and the next --harvest goes on"
        except Unverified as failure:
            ending, level = f"harvest cut short ({failure})", logging.WARNING
        changes = harvester.changes
        counts = [f"{changes[k]:,} {k}" for k in ("new", "changed", "deleted") if changes[k]]
        summary = f"records: {', '.join(counts)}" if counts else ""
        outcome = "; ".join(filter(None, (summary, ending)))
        if outcome:
            self._outcomes[service.id] = outcome
        log.log(level, "%s: %s", service.endpoint, outcome or "no new or changed records")

    async def _show_progress(self) -> None:
        while True:
            await asyncio.sleep(_PROGRESS_SECONDS)
            done = sum(harvester.changes.total() for harvester in self._harvesters)
            log.info("Harvesting: %s records so far", f"{done:,}")


def refile(store: Store, topic: Topic) -> None:
    """File every record afresh, under a new topic."""
    if services := store.records.counts():
        filer = RecordFiler(topic)
        for service in services:
            for records in chunks(store.records.of(service), _RECORDS_PER_WRITE):
                store.records.put(service, list(map(filer.filed, records)))
