"""The catalogue for a library's readers: one HTML file that needs nothing else.

The collections are in its markup, for search engines and for readers without JavaScript. It leaves
out what is only for the curator: notes, contacts, evidence and secrets in URLs.
"""

import heapq
import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from datetime import datetime
from importlib.resources import files
from itertools import count
from typing import Any

from jinja2 import Environment, StrictUndefined

from graphstore.model import Json
from graphstore.registry import Agent, CheckNode, Collection, Service
from semcrawl.base.escaping import printable
from semcrawl.folder.access import reading
from semcrawl.folder.manifest import CrawlFolder
from semcrawl.registry.catalogue import Catalogue, country_name
from semcrawl.registry.harvest.stored import HeldRecord, held_records
from semcrawl.registry.imprint import Imprint
from semcrawl.registry.model import FAILED, NEEDS_LOGIN, VERIFIED
from semcrawl.results.report.document import FrontEnd, script_data
from semcrawl.results.report.privacy import public_data, public_url

log = logging.getLogger(__name__)

MAX_RECORDS = 20_000
_CHECKS_SHOWN = 24
_ABSTRACT_CHARS = 240
_CREATORS_SHOWN = 6

_FILES = files("semcrawl.results.registry")
_STATUS_WORDS = {VERIFIED: "Working", FAILED: "Not working", NEEDS_LOGIN: "Needs a login"}
_PROTOCOL_WORDS = {
    "feed": "News feed",
    "schema-org": "Description",
    "other": "API",
    "api-catalog": "API catalogue",
    "ogc-api": "OGC API",
    "sword": "SWORD deposit",
    **{name.lower(): name for name in ("OpenAPI", "OpenSearch", "ResourceSync", "Signposting")},
}
"""The names of the other protocols are written in capitals."""


def catalogue_page(
    folders: Sequence[CrawlFolder], catalogue: Catalogue, imprint: Imprint, concepts: Sequence[str]
) -> str:
    """With `concepts`, only the records on these are included."""
    records, total = _newest(_records_on_topic(folders, catalogue, concepts))
    iris = (held.record.concepts for held in records)
    subjects = _Subjects(catalogue, [*(c.about for c in catalogue.registry.collections), *iris])
    collections = _collections(catalogue, subjects, _recent_checks(folders, catalogue))
    numbers = {collection["id"]: number for number, collection in enumerate(collections)}
    data = {
        "subjects": subjects.listed(),
        "records": [_record(held, numbers[held.service.serves[0]], subjects) for held in records],
        "recordsLeftOut": total - len(records),
    }
    front_end = FrontEnd.of(files("semcrawl.results.report"), ["theme"], ["dom", "format"])
    front_end += FrontEnd.of(_FILES, ["catalogue"], ["catalogue"])
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters |= {"day": _day, "number": "{:,}".format}
    environment.tests["web"] = lambda url: bool(re.match(r"https?://", url or ""))
    template = environment.from_string((_FILES / "catalogue.html.jinja").read_text("utf-8"))
    return printable(
        template.render(
            imprint=imprint,
            checked_at=catalogue.last_checked,
            collections=public_data({"all": collections})["all"],
            data=script_data(public_data(data)),
            front_end=front_end,
        )
    )


class _Subjects:
    """Numbers the concepts in use and those above them, in the order of their labels."""

    def __init__(self, catalogue: Catalogue, in_use: Iterable[Iterable[str]]) -> None:
        self._catalogue = catalogue
        iris = set[str]().union(*in_use)
        iris = iris.union(*map(catalogue.ancestors, iris))
        ordered = sorted(iris, key=lambda iri: (catalogue.label(iri).casefold(), iri))
        self.numbers = {iri: number for number, iri in enumerate(ordered)}

    def listed(self) -> list[Json]:
        catalogue = self._catalogue
        return [
            {
                "label": catalogue.label(iri),
                "names": catalogue.names(iri),
                "parents": [self.numbers[p] for p in catalogue.narrowest(catalogue.ancestors(iri))],
            }
            for iri in self.numbers
        ]


def _records_on_topic(
    folders: Sequence[CrawlFolder], catalogue: Catalogue, concepts: Sequence[str]
) -> Iterator[HeldRecord]:
    """A service that several crawls have harvested gives those of the first."""
    wanted, services = catalogue.branches(concepts), catalogue.registry.services
    for folder in folders:
        with reading(folder) as store:
            for held in held_records(store, services):
                if held.record.concepts.keys() & wanted if wanted else held.record.concepts:
                    yield held
            harvested = store.records.counts()
        services = [service for service in services if service.id not in harvested]


def _newest(records: Iterable[HeldRecord]) -> tuple[list[HeldRecord], int]:
    """The records that the page has room for, and how many there were."""
    counter = count()
    counted = (held for held, _ in zip(records, counter, strict=False))
    newest = heapq.nlargest(MAX_RECORDS, counted, key=_year)
    if (total := next(counter)) > MAX_RECORDS:
        log.warning(
            "The page holds the newest %s of the %s records on your subjects. "
            "--concept makes a page for one branch.",
            *(f"{number:,}" for number in (MAX_RECORDS, total)),
        )
    return newest, total


def _year(held: HeldRecord) -> str:
    year = re.search(r"\d{4}", held.record.date or "")
    return year[0] if year else ""


def _record(held: HeldRecord, collection: int, subjects: _Subjects) -> Json:
    record = held.record
    return {
        "title": record.title or record.id,
        "url": held.url,
        "creators": "; ".join(record.creators[:_CREATORS_SHOWN]),
        "year": _year(held),
        "abstract": _shortened(public_url(record.description or "")),
        "headings": "; ".join(record.subjects),
        "subjects": [subjects.numbers[iri] for iri in record.concepts],
        "collection": collection,
    }


def _shortened(text: str) -> str:
    if len(text) <= _ABSTRACT_CHARS:
        return text
    return (text[:_ABSTRACT_CHARS].rpartition(" ")[0] or text[:_ABSTRACT_CHARS]) + "…"


def _recent_checks(
    folders: Sequence[CrawlFolder], catalogue: Catalogue
) -> dict[str, list[CheckNode]]:
    checks: dict[str, list[CheckNode]] = defaultdict(list)
    for folder in folders:
        with reading(folder) as store:
            for service in catalogue.registry.services:
                known = [*checks[service.id], *store.checks.of(service.id)]
                checks[service.id] = sorted(known, key=lambda check: check.at)[-_CHECKS_SHOWN:]
    return checks


def _collections(
    catalogue: Catalogue, subjects: _Subjects, checks: dict[str, list[CheckNode]]
) -> list[dict[str, Any]]:
    services: dict[str, list[Service]] = defaultdict(list)
    for service in catalogue.registry.services:
        services[service.serves[0]].append(service)

    def entry(collection: Collection) -> dict[str, Any]:
        agent = next(map(catalogue.agents.get, collection.run_by), None) or Agent("")
        own = sorted(services[collection.id], key=lambda each: each.status != VERIFIED)
        narrowest = catalogue.narrowest(collection.about)
        return {
            **asdict(collection),
            "name": collection.name or collection.homepage or collection.id,
            "agent": {"name": agent.name, "homepage": agent.homepage, "ror": agent.ror},
            "country": agent.country and country_name(agent.country),
            "subjects": [[subjects.numbers[iri], catalogue.label(iri)] for iri in narrowest],
            "listed_as": sorted({id for service in own for id in service.listed_as}),
            "services": [_service(service, checks[service.id]) for service in own],
        }

    def order(entry: dict[str, Any]) -> tuple[bool, str]:
        """By name, but those of which nothing works come last."""
        return all(each["status"] == FAILED for each in entry["services"]), entry["name"].casefold()

    return sorted(map(entry, catalogue.registry.collections), key=order)


def _service(service: Service, checks: Sequence[CheckNode]) -> Json:
    shown = ("id", "endpoint", "status", "uptime", "failing_since", "records", "records_change")
    return {
        "sword": "SWORD deposit",
        **{name: getattr(service, name) for name in shown},
        "protocol": _PROTOCOL_WORDS.get(service.protocol, service.protocol.upper()),
        "state": _STATUS_WORDS.get(service.status, "Not checked"),
        "checks": service.checks,
        "recent": [[check.at, check.status] for check in checks],
    }


def _day(time: str) -> str:
    day = datetime.fromisoformat(time)
    return f"{day.day} {day:%B %Y}"
