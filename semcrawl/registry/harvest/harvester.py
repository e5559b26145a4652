"""Brings the records held from one service, or from one of its sets, into step with it.

1. List the records: all of them at first, and later those changed since the last list began.
2. If that may have missed something, audit: compare the service's identifiers with those held.

The state is stored after every reply, so a run may end anywhere and the next one goes on.
"""

import asyncio
import logging
import re
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray

from graphstore.protocol import Store
from graphstore.registry import RecordNode, Service
from graphstore.rows import chunks
from semcrawl.registry.harvest.client import ListPart, OaiClient, OaiError
from semcrawl.registry.harvest.dublin_core import Header, read_header, read_record
from semcrawl.registry.harvest.filing import RecordFiler
from semcrawl.registry.harvest.state import Audit, ListState, state_key
from semcrawl.registry.model import Unverified

log = logging.getLogger(__name__)

_REFUSAL = re.compile(r"HTTP (?:400|404|410|422|500)|wrong reply")
_MAX_RESTARTS = 3
_MAX_EMPTY_PARTS = 100
_RECORDS_PER_WRITE = 500


class LimitReached(Exception):
    """The run has taken as many records from the service as it may."""


class Harvester:
    """One run on one service. It raises `Unverified` if the service fails, or `LimitReached`."""

    def __init__(
        self, store: Store, service: Service, client: OaiClient, filer: RecordFiler, limit: int
    ) -> None:
        self.changes: Counter[str] = Counter()
        """How many records are `new`, `changed` and `deleted`."""
        self._store = store
        self._service = service
        self._client = client
        self._filer = filer
        self._limit = limit
        self._allowance = limit
        """What is left of the limit. A record that is held already, unchanged, costs nothing."""
        self._key = state_key(service.id)
        self._states = self._key.read(store)
        self._has_seconds = "hh" in service.details.get("granularity", "")
        self._reports_deletions = service.details.get("deleted_records") == "persistent"

    async def harvest(self, spec: str = "", *, full: bool = False) -> None:
        """Harvest the set with this `setSpec`, or everything. `full` forgets earlier lists."""
        if full:
            self._states[spec] = ListState()
        state = self._states.setdefault(spec, ListState())
        is_resumed = bool(state.token)
        if not (state.since or state.token) and any(self._held(spec)):
            state.require(Audit.FULL)  # A list of what there is does not say what has gone.
        elif is_resumed:
            # If the service has changed since, tokens that are mere offsets now skip records.
            state.require(Audit.BY_SIZE if self._reports_deletions else Audit.FULL)
        elif state.since and not self._reports_deletions:
            state.require(Audit.BY_SIZE)
        await self._list(spec, state)
        if is_resumed:
            await self._list(spec, state)
        if state.audit:
            await self._audit(spec, state)
            state.audit = Audit.NONE
            self._save()
        if spec and not any(self._held(spec)):
            log.info("%s has no records in the set %r.", self._service.endpoint, spec)

    async def _list(self, spec: str, state: ListState) -> None:
        loop_guard, restarts = _LoopGuard(), 0
        is_token_old = bool(state.token)
        while True:
            self._check_limit()
            try:
                part = await self._client.part(
                    "ListRecords", state.token, since=state.since, spec=spec
                )
            except Unverified as failure:
                restarts += 1
                has_expired = state.token and _may_have_expired(failure, is_token_old)
                if not has_expired or restarts > _MAX_RESTARTS:
                    raise
                state.restart(self._has_seconds)
                loop_guard = _LoopGuard()
                continue
            is_token_old = False
            headers = list(map(read_header, part.items))
            loop_guard.check(part, headers)
            removed = await self._keep(spec, headers, part.items)
            state.advance(part, headers, removed, self._has_seconds)
            self._save()
            if not part.token:
                return

    async def _audit(self, spec: str, state: ListState) -> None:
        """Fetch the records that are listed and not held, and remove those held and not listed."""
        held = sum(1 for _ in self._held(spec))
        listed = array("q")  # A hash takes a tenth of the memory of an identifier.
        loop_guard, token, deleted = _LoopGuard(), "", 0
        while True:
            part = await self._client.part("ListIdentifiers", token, spec=spec)
            if not token and state.audit == Audit.BY_SIZE and part.size == held + state.deleted:
                return
            headers = list(map(read_header, part.items))
            loop_guard.check(part, headers)
            live = [header for header in headers if header.id and not header.is_deleted]
            listed.extend(hash(header.id) for header in live)
            deleted += len(headers) - len(live)
            await self._fetch_differing(spec, live)
            if not (token := part.token):
                break
            if len(listed) + deleted > 2 * (held + state.deleted) + self._limit:
                raise LimitReached  # Far more than it had records: the list may have no end.
        ordered = np.sort(listed)
        gone = (record.id for record in self._held(spec) if not _has(ordered, hash(record.id)))
        for ids in chunks(gone, _RECORDS_PER_WRITE):
            self._remove(ids)
        state.deleted = deleted

    async def _fetch_differing(self, spec: str, headers: Sequence[Header]) -> None:
        held = self._store.records.get(self._service.id, [header.id for header in headers])
        for header in headers:
            if header.id not in held or (held[header.id].datestamp or "") != header.datestamp:
                self._check_limit()
                items = await self._client.record(header.id)
                self._allowance -= not items
                await self._keep(spec, list(map(read_header, items)), items)

    async def _keep(self, spec: str, headers: Sequence[Header], items: Sequence[Element]) -> int:
        """Store what is new or changed, and remove what is deleted. Give how many were removed."""
        latest = {header.id: (header, item) for header, item in zip(headers, items, strict=True)}
        latest.pop("", None)
        held = self._store.records.get(self._service.id, latest)
        records, gone = [], []
        for id, (header, item) in latest.items():
            if header.is_deleted:
                gone += [id] if id in held else []
                self._allowance -= 1
                continue
            if not _is_in(spec, header.sets):  # Not every service names a record's sets.
                header = header._replace(sets=[*header.sets, spec])
            record = read_record(header, item, self._service.endpoint)
            if id not in held or record != replace(held[id], concepts={}, mentions=()):
                records.append(self._filer.filed(record))
                await asyncio.sleep(0)  # Other services' replies must not time out meanwhile.
        for some in chunks(records, _RECORDS_PER_WRITE):
            self._store.records.put(self._service.id, some)
            self.changes.update("changed" if record.id in held else "new" for record in some)
        self._allowance -= len(records)
        if gone:
            self._remove(gone)
        return len(gone)

    def _remove(self, ids: Sequence[str]) -> None:
        self._store.records.remove(self._service.id, ids)
        self.changes["deleted"] += len(ids)

    def _held(self, spec: str) -> Iterator[RecordNode]:
        return (r for r in self._store.records.of(self._service.id) if _is_in(spec, r.sets))

    def _check_limit(self) -> None:
        if self._allowance <= 0:
            raise LimitReached

    def _save(self) -> None:
        self._key.commit(self._store, self._states)


class _LoopGuard:
    """Ends a list that would never end: one that repeats itself, or that gives nothing."""

    def __init__(self) -> None:
        self._seen: set[int] = set()
        self._empty = 0

    def check(self, part: ListPart, headers: Sequence[Header]) -> None:
        ids = tuple(header.id for header in headers if header.id)
        self._empty = 0 if ids else self._empty + 1
        if part.token and (hash(ids) in self._seen or self._empty > _MAX_EMPTY_PARTS):
            raise Unverified("its resumption tokens lead round in a circle")
        if ids:
            self._seen.add(hash(ids))


def _may_have_expired(failure: Unverified, is_token_old: bool) -> bool:
    """Not every service says `badResumptionToken`: to an old token, some give an HTTP error."""
    return isinstance(failure, OaiError) or (is_token_old and bool(_REFUSAL.match(str(failure))))


def _is_in(spec: str, sets: Sequence[str]) -> bool:
    """A set includes those under it, such as `a:b` under `a` (section 2.6)."""
    return not spec or any(f"{each}:".startswith(f"{spec}:") for each in sets)


def _has(ordered: NDArray[np.int64], number: int) -> bool:
    at = int(ordered.searchsorted(number))
    return at < len(ordered) and ordered[at] == number
