"""The protocols that can be verified, one module each."""

from semcrawl.registry.protocols import (
    api_catalog,
    ckan,
    csw,
    dcat,
    feed,
    iiif,
    oai_pmh,
    openapi,
    opensearch,
    resourcesync,
    signposting,
    sparql,
    sru,
)
from semcrawl.registry.protocols.base import Protocol, matches

PROTOCOLS: dict[str, Protocol] = {
    module.PROTOCOL.name: module.PROTOCOL
    for module in (
        *(oai_pmh, sru, csw, ckan, iiif, sparql, openapi, opensearch),
        *(resourcesync, api_catalog, feed, dcat, signposting),
    )
}
"""Where two claim a URL or a reply, the earlier has it."""

_OPENING = 50_000


def recognise(body: str) -> Protocol | None:
    """The protocol that a reply appears to be in."""
    return next((p for p in PROTOCOLS.values() if matches(p.signature, body[:_OPENING])), None)
