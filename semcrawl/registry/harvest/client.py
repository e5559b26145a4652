"""Asks one OAI-PMH service for its lists. Sections are those of the protocol, version 2.0."""

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple
from xml.etree.ElementTree import Element

from graphstore.registry import Service
from semcrawl.fetch.model import Fetcher
from semcrawl.parse.xml import local_name
from semcrawl.registry.model import Unverified
from semcrawl.registry.probes import Probe
from semcrawl.registry.protocols.base import with_query
from semcrawl.registry.replies import Reply, first, plain, text

PREFIX = "oai_dc"
"""The one metadata format that every service must offer (section 3.4)."""

_NAMESPACE = "http://www.openarchives.org/OAI/"
_STRAY_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)")
"""It also takes in references, such as `&nbsp;` and `&#31;`. `plain` resolves those later."""
_PYCSW_END = "0"
"""The token with which pycsw ends a list, where the protocol has an empty one."""
_EMPTY_LIST = ("noRecordsMatch", "noSetHierarchy")
_NO_RECORD = ("idDoesNotExist", "cannotDisseminateFormat")


class OaiError(Unverified):
    """The service answered with one of the protocol's errors (section 3.6)."""

    def __init__(self, error: Element) -> None:
        self.code = plain(error.get("code"))
        super().__init__(f"OAI-PMH error: {self.code} {plain(error.text)}".strip())


class ListPart(NamedTuple):
    """One reply's share of a list."""

    items: list[Element]
    token: str
    """The resumption token. The last part has none."""
    size: int | None
    """That of the whole list, deleted records included, if the service states it."""
    response_date: str


class OaiClient:
    def __init__(self, service: Service, fetcher: Fetcher, covers: Callable[[str], bool]) -> None:
        self._endpoint = service.endpoint
        self._permitted = service.endpoint if service.details.get("permission") else None
        self._fetcher = fetcher
        self._covers = covers
        self._repeats_arguments = False

    async def part(self, verb: str, token: str, *, since: str = "", spec: str = "") -> ListPart:
        """The part of a list that a token stands for. Without one, the first."""
        selection = {"metadataPrefix": PREFIX, "from": since, "set": spec}
        # The token is an exclusive argument (section 3.5), but pycsw wants the others again.
        if token and not self._repeats_arguments:
            try:
                return await self._ask(verb, {"resumptionToken": token})
            except OaiError as error:
                if error.code != "badArgument":
                    raise
        part = await self._ask(verb, selection | {"resumptionToken": token})
        self._repeats_arguments |= bool(token)
        return part

    async def record(self, identifier: str) -> list[Element]:
        """The record, or nothing if the service does not have it in Dublin Core."""
        arguments = {"identifier": identifier, "metadataPrefix": PREFIX}
        return (await self._ask("GetRecord", arguments)).items

    async def _ask(self, verb: str, arguments: dict[str, str]) -> ListPart:
        given = {name: value for name, value in arguments.items() if value}
        # A probe keeps its replies and limits their number, so each request gets a new one.
        probe = Probe(self._fetcher, self._covers, Counter(), self._permitted)
        reply = await probe.get(with_query(self._endpoint, verb=verb, **given))
        parts = {local_name(child): child for child in _root(reply)}
        date = text(parts.get("responseDate"), "responseDate")
        if (answer := parts.get(verb)) is None:
            _raise_unless_empty(verb, parts.get("error"))
            return ListPart([], "", 0, date)
        items = [item for item in answer if local_name(item) in ("record", "header")]
        if (token := first(answer, "resumptionToken")) is None:
            return ListPart(items, "", None, date)
        stated = token.get("completeListSize", "")[:15]
        size = int(stated) if stated.isdecimal() else None
        following = (token.text or "").strip()
        return ListPart(items, "" if following == _PYCSW_END else following, size, date)


def _root(reply: Reply) -> Element:
    """A stray `&` in one record must not put all the rest of the list out of reach."""
    try:
        return reply.root("OAI-PMH", _NAMESPACE)
    except Unverified:
        reply.text = _STRAY_AMPERSAND.sub("&amp;", reply.text)
        return reply.root("OAI-PMH", _NAMESPACE)


def _raise_unless_empty(verb: str, error: Element | None) -> None:
    if error is None:
        raise Unverified(f"wrong reply: OAI-PMH, but no answer to {verb}")
    if error.get("code") not in (_NO_RECORD if verb == "GetRecord" else _EMPTY_LIST):
        raise OaiError(error)
