"""Keeps every check of a service, and keeps its checks and its records with it when it moves."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

from graphstore.items import Item, ItemStore
from graphstore.protocol import Store
from graphstore.registry import CheckNode, Registry, Service
from graphstore.rows import chunks
from semcrawl.registry.catalogue import Catalogue
from semcrawl.registry.curation import ids_of
from semcrawl.registry.harvest.state import state_key
from semcrawl.registry.model import FAILED, NEEDS_LOGIN, VERIFIED, Check

log = logging.getLogger(__name__)

_ANSWERS = (VERIFIED, FAILED, NEEDS_LOGIN)
"""The statuses that say whether a service works. With the others, it was not asked."""
_ITEMS_PER_WRITE = 500


def put_with_history(store: Store, registry: Registry, latest: Mapping[str, Check]) -> None:
    """Store a new registry, and add each service's `latest` check. If cut short, run it again."""
    before = store.registry()
    old, new = ({service.id for service in each.services} for each in (before, registry))
    if new - old:
        # Items need their new service to be there, and the old one stays until they have left it.
        both = Catalogue.merged([Catalogue(before, ()), Catalogue(registry, ())])
        store.put_registry(both.registry)
    by_alias = {id: service.id for service in registry.services for id in ids_of(service)}
    for service in before.services:
        if service.id not in new:
            successors = filter(None, map(by_alias.get, ids_of(service)))
            _hand_over(store, service, next(successors, None))
    for service in registry.services:
        node = _as_node(latest[service.id])
        if node and not store.checks.get(service.id, [node.id]):
            store.checks.put(service.id, [node])
    put_summed_up(store, registry)


def put_summed_up(store: Store, registry: Registry) -> None:
    """Store the registry, with what each service's checks and records add up to."""
    harvested = store.records.counts()
    services = [
        _summed_up(replace(s, harvested=harvested.get(s.id, 0)), list(store.checks.of(s.id)))
        for s in registry.services
    ]
    store.put_registry(replace(registry, services=services))


def _as_node(check: Check) -> CheckNode | None:
    if not check.checked_at:
        return None
    size = check.info.details.get("records") if check.info and check.status == VERIFIED else None
    return CheckNode(f"{check.run:09}", check.checked_at, check.status, size, check.evidence)


def _summed_up(service: Service, checks: Sequence[CheckNode]) -> Service:
    answers = [check for check in checks if check.status in _ANSWERS]
    verified = sum(check.status == VERIFIED for check in answers)
    failures = list(takewhile(lambda check: check.status != VERIFIED, reversed(answers)))
    sizes = [check.records for check in checks if check.records is not None]
    return replace(
        service,
        checks=len(checks),
        uptime=round(verified / len(answers), 3) if answers else None,
        failing_since=failures[-1].at if failures else None,
        records=sizes[-1] if sizes else None,
        records_change=sizes[-1] - sizes[0] if len(sizes) > 1 else None,
    )


def _hand_over(store: Store, service: Service, successor: str | None) -> None:
    """Give a departing service's items to the one at its new address, or else remove them."""
    if service.harvested and not successor:
        log.warning("Nothing leads to %s any more, so its records are removed.", service.endpoint)
    # A move often comes with new identifiers, so the next harvest starts afresh.
    for id in filter(None, (service.id, successor)):
        if state_key(id).read(store):
            state_key(id).commit(store, {})
    _move(store.checks, service.id, successor)
    _move(store.records, service.id, successor)


def _move(items: ItemStore[Item], service: str, successor: str | None) -> None:
    for some in chunks(items.of(service), _ITEMS_PER_WRITE):
        if successor:
            items.put(successor, some)
        items.remove(service, [item.id for item in some])
