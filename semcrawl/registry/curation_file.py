"""Reads a curator's CSV file: the one that `registry --format csv` prints, or any part of it."""

import logging
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from graphstore.registry import Registry, Service
from ontologies.model import Taxonomy
from ontologies.tables import read_table
from semcrawl.base.errors import InputError
from semcrawl.base.escaping import as_text
from semcrawl.base.files import read_table_text
from semcrawl.base.urls import normalise
from semcrawl.parse.text import clean
from semcrawl.registry.catalogue import Catalogue, find_concepts, protocol_named
from semcrawl.registry.curation import Override, ids_of, override_for, with_ancestors
from semcrawl.registry.merging import service_id
from semcrawl.registry.model import ACCEPTED, REJECTED
from semcrawl.registry.protocols import PROTOCOLS, schema_org

log = logging.getLogger(__name__)

_COLUMNS: dict[str, tuple[str, ...]] = {
    "endpoint": ("url", "base url", "endpoint url"),
    "protocol": (),
    "decision": ("action", "verdict"),
    "name": ("title",),
    "concepts": ("concept", "subjects", "subject"),
    "note": ("notes", "comment"),
    "permission": ("permitted",),
    **dict.fromkeys(("collection", "agent", "contact", "status", "concept_iris", "id"), ()),
}
_TEXT_COLUMNS = ("name", "collection", "agent", "contact")
_DECISIONS = {
    **dict.fromkeys(("accept", ACCEPTED, "yes", "y", "keep", "ok", "add", "true"), ACCEPTED),
    **dict.fromkeys(("reject", REJECTED, "no", "n", "drop", "remove", "false"), REJECTED),
    **dict.fromkeys(("", "none", "correct", "corrected"), None),
}
_CLEAR = "none"
_FORMULA_GUARD = re.compile(r"^'(?=\s*[=+\-@])")


class CurationRow(NamedTuple):
    """A row of the file: its location, and its cells by column. An empty cell clears a value."""

    location: str
    cells: Mapping[str, str]
    is_printed: bool
    """The row has an id, so `registry` printed it, and an empty cell was emptied on purpose."""


def read_rows(path: Path) -> list[CurationRow]:
    table = read_table(read_table_text(path, "curation file"), _COLUMNS)
    if table.columns.keys() <= {"endpoint", "protocol", "id"}:
        raise InputError(
            f"{path} needs a header with the column `endpoint`, and `decision` or one to correct, "
            "such as `concepts`. `semcrawl registry DIR --format csv` prints a file to start from."
        )
    rows = []
    for raw in table.rows:
        if raw.cell(0).startswith("```"):  # The table was pasted from a message.
            continue
        cells = {name: _FORMULA_GUARD.sub("", raw.cell(at)) for name, at in table.columns.items()}
        is_printed = bool(cells.get("id"))
        given = {
            name: "" if cell.casefold() == _CLEAR else clean(cell)
            for name, cell in cells.items()
            if cell or is_printed
        }
        rows.append(CurationRow(f"{path}, line {raw.line}", given, is_printed))
    return rows


class OverrideEditor:
    """Turns rows into one crawl's overrides. A cell that equals what was found is no override."""

    def __init__(
        self, found: Registry, overrides: Mapping[str, Override], taxonomy: Taxonomy
    ) -> None:
        self.overrides = dict(overrides)
        self._taxonomy = taxonomy
        self._services = {id: s for s in reversed(found.services) for id in ids_of(s)}
        self._found = {row["id"]: row for row in Catalogue(found, [taxonomy]).rows()}

    def services(self, row: CurationRow) -> list[Service]:
        """The services that a row refers to."""
        if service := self._services.get(row.cells.get("id", "").lower()):
            return [service]
        names = [_protocol(row)] if row.cells.get("protocol") else [*PROTOCOLS, schema_org.NAME]
        ids = [service_id(name, url) for name in names for url in _endpoint_urls(row, name)]
        return list({s.id: s for id in ids if (s := self._services.get(id))}.values())

    def apply(self, row: CurationRow, shown: Mapping[str, Mapping[str, Any]]) -> None:
        """Apply a row to its services. A cell equal to that in `shown` (rows by id) is no edit."""
        for service in self.services(row):
            override = override_for(service, self.overrides) or Override(
                service.protocol, service.endpoint
            )
            found = self._found[service.id]
            override = self._edited(override, row, found, shown.get(service.id, found))
            urls = _endpoint_urls(row, service.protocol)
            if {service_id(service.protocol, url) for url in urls}.isdisjoint(ids_of(service)):
                moved = override._replace(endpoint=urls[-1], added=True)
                self.overrides[moved.id] = moved
                override = override._replace(decision=REJECTED, added=False, note=f"now {urls[-1]}")
            self.overrides[override.id] = override
            if override == Override(override.protocol, override.endpoint):
                del self.overrides[override.id]

    def add(self, row: CurationRow) -> None:
        """Handle a row that refers to no known service."""
        endpoint = row.cells.get("endpoint", "")
        if row.is_printed:
            message = "%s: %s is not in this registry, so the row is left out."
            log.warning(message, row.location, endpoint)
        elif _decision(row) == ACCEPTED and (protocol := _protocol(row)) in PROTOCOLS:
            override = Override(protocol, _endpoint_urls(row, protocol)[-1], added=True)
            self.overrides[override.id] = self._edited(override, row, {}, {})
            log.info("Added %s as a candidate. --recheck verifies it.", override.endpoint)
        else:
            raise InputError(
                f"{row.location}: the registry has no service at {endpoint}. Copy the endpoint "
                "from its list; or, to add a service, give its protocol and the decision `accept`."
            )

    def _edited(
        self,
        override: Override,
        row: CurationRow,
        found: Mapping[str, Any],
        shown: Mapping[str, Any],
    ) -> Override:
        def is_edited(column: str) -> bool:
            before = clean(as_text(shown.get(column)))
            return column in row.cells and row.cells[column] != before

        changes: dict[str, Any] = {}
        status = row.cells.get("status", "").casefold()
        if "decision" in row.cells or (status and status in _DECISIONS):
            changes["decision"] = _decision(row)
        if is_edited("note"):
            changes["note"] = row.cells["note"] or None
        if is_edited("permission"):
            cell = row.cells["permission"]
            is_refusal = _DECISIONS.get(cell.casefold()) == REJECTED
            changes["permission"] = None if is_refusal else cell or None
            if changes["permission"] and found:
                log.info(
                    "%s has its keeper's permission. --recheck verifies it.", override.endpoint
                )
        for column in filter(is_edited, _TEXT_COLUMNS):
            cell = row.cells[column]
            changes[column] = None if cell == as_text(found.get(column)) else cell
        if is_edited(column := "concepts" if "concepts" in row.cells else "concept_iris"):
            iris = self._concepts(row, column, shown.get("concept_iris", ()))
            same = set(with_ancestors(iris, self._taxonomy)) == set(found.get("concept_iris", ()))
            changes["concepts"] = None if same and found else iris
        return override._replace(**changes)

    def _concepts(self, row: CurationRow, column: str, current: Sequence[str]) -> list[str]:
        iris = []
        for part in filter(None, map(str.strip, re.split("[;|]", row.cells[column]))):
            names = [part] if self._taxonomy.find(part) else filter(str.strip, part.split(","))
            for name in names:
                try:
                    matches = find_concepts(name.strip(), [self._taxonomy])
                except InputError as error:
                    raise InputError(f"{row.location}: {error}") from None
                matches = [iri for iri in matches if iri in current] or matches
                if len(matches) > 1:
                    raise InputError(
                        f"{row.location}: {name!r} names several concepts. "
                        f"Give one of their IRIs: {', '.join(matches)}."
                    )
                iris += matches
        return iris


def _protocol(row: CurationRow) -> str:
    try:
        return protocol_named(name) if (name := row.cells.get("protocol")) else ""
    except InputError as error:
        raise InputError(f"{row.location}: {error}") from None


def _endpoint_urls(row: CurationRow, protocol: str) -> list[str]:
    """The endpoint as it was typed, and without a request such as `?verb=Identify`."""
    typed = row.cells.get("endpoint", "")
    url = normalise(typed if "://" in typed else f"https://{typed}") if typed else None
    if url is None:
        raise InputError(f"{row.location}: the endpoint {typed!r} is not an http or https URL.")
    return [url, PROTOCOLS[protocol].endpoint(url)] if protocol in PROTOCOLS else [url]


def _decision(row: CurationRow) -> str | None:
    word = row.cells.get("decision", "").casefold()
    if word not in _DECISIONS:
        raise InputError(
            f"{row.location}: {word!r} is no decision. Write accept, reject or nothing."
        )
    return _DECISIONS[word] or _DECISIONS.get(row.cells.get("status", "").casefold())
