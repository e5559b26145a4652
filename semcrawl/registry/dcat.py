"""Publishes a catalogue as DCAT 3, with all that DCAT-AP 3 makes mandatory."""

import re
import uuid
from collections.abc import Iterable
from urllib.parse import quote

from rdflib import DCAT, DCTERMS, FOAF, RDF, SKOS, XSD, BNode, Graph, Literal, Namespace, URIRef

from graphstore.registry import Agent, Collection, Service
from semcrawl.base.escaping import printable
from semcrawl.base.urls import as_iri
from semcrawl.registry.catalogue import Catalogue, country_name
from semcrawl.registry.imprint import Imprint
from semcrawl.registry.protocols import PROTOCOLS, schema_org

VCARD = Namespace("http://www.w3.org/2006/vcard/ns#")
_PREFIXES = {
    "dcat": DCAT,
    "dcterms": DCTERMS,
    "foaf": FOAF,
    "skos": SKOS,
    "vcard": VCARD,
    "xsd": XSD,
}
_ISO_639_1 = "http://id.loc.gov/vocabulary/iso639-1/"
_URL = re.compile(r"https?://\S+")
_EMAIL = re.compile(r"[\w.+-]+@[\w.-]+\w")


def as_dcat(catalogue: Catalogue, imprint: Imprint, *, json_ld: bool = False) -> str:
    """Turtle, or JSON-LD with its context inline. Each service's status is in its record."""
    writer = _Writer(catalogue, imprint)
    for agent in catalogue.registry.agents:
        writer.agent(agent)
    for collection in catalogue.registry.collections:
        writer.collection(collection)
    for service in catalogue.registry.services:
        writer.service(service)
    if json_ld:
        context = {prefix: str(namespace) for prefix, namespace in _PREFIXES.items()}
        return writer.graph.serialize(format="json-ld", context=context, indent=2)
    return writer.graph.serialize(format="turtle")


class _Writer:
    def __init__(self, catalogue: Catalogue, imprint: Imprint) -> None:
        self.graph = Graph(bind_namespaces="core")
        for prefix, namespace in _PREFIXES.items():
            self.graph.bind(prefix, namespace)
        self._catalogue = catalogue
        self._base = imprint.iri
        self._root = URIRef(imprint.iri) if imprint.iri else self._iri(f"catalogue {imprint.title}")
        self._describe_root(imprint)

    def _describe_root(self, imprint: Imprint) -> None:
        root = self._root
        self.graph.add((root, RDF.type, DCAT.Catalog))
        self._text(root, DCTERMS.title, imprint.title)
        self._text(root, DCTERMS.description, imprint.description)
        self._time(root, DCTERMS.modified, self._catalogue.last_checked)
        name = imprint.publisher or f"The publisher of {imprint.title}"
        publisher = self._new("publisher" if self._base else f"publisher {name}", FOAF.Agent)
        self._text(publisher, FOAF.name, name)
        self.graph.add((root, DCTERMS.publisher, publisher))

    def agent(self, agent: Agent) -> None:
        node = self._new(agent.id, FOAF.Agent)
        self._text(node, FOAF.name, agent.name or agent.contact)
        self._link(node, FOAF.homepage, agent.homepage, FOAF.Document)
        self._text(node, DCTERMS.identifier, agent.ror)
        if agent.country:
            place = BNode(f"place-{agent.id}")
            self.graph.add((node, FOAF.based_near, place))
            self.graph.add((place, RDF.type, DCTERMS.Location))
            self._text(place, SKOS.prefLabel, country_name(agent.country))
            self._text(place, DCTERMS.identifier, agent.country)
        if email := _EMAIL.search(agent.contact or ""):
            self._link(node, FOAF.mbox, f"mailto:{email[0]}")

    def collection(self, collection: Collection) -> None:
        node = self._dataset(collection.id, _title(collection), collection.description)
        self._link(node, DCAT.landingPage, collection.homepage, FOAF.Document)
        for issn in collection.issns:
            self._text(node, DCTERMS.identifier, f"urn:issn:{issn}")
        for kind in collection.content_types:
            self._text(node, DCAT.keyword, kind)
        for language in collection.languages:
            if re.fullmatch("[a-z]{2}", language):
                self._link(node, DCTERMS.language, _ISO_639_1 + language, DCTERMS.LinguisticSystem)
        if _URL.fullmatch(collection.licence or ""):
            self._link(node, DCTERMS.license, collection.licence, DCTERMS.LicenseDocument)
        for kind, policy in collection.policies.items():
            self._policy(node, collection, kind, policy)
        self._themes(node, collection.about)
        for agent in map(self._catalogue.agents.__getitem__, collection.run_by[:1]):
            self.graph.add((node, DCTERMS.publisher, self._iri(agent.id)))
            if email := _EMAIL.search(agent.contact or ""):
                card = BNode(f"contact-{agent.id}")
                self.graph.add((node, DCAT.contactPoint, card))
                self.graph.add((card, RDF.type, VCARD.Kind))
                self._text(card, VCARD.fn, agent.name or email[0])
                self._link(card, VCARD.hasEmail, f"mailto:{email[0]}")

    def service(self, service: Service) -> None:
        collection = self._catalogue.collections[service.serves[0]]
        title = service.name or f"{_title(collection)} ({service.protocol})"
        if service.protocol == schema_org.NAME:  # A page's description, which has no endpoint.
            node = self._dataset(service.id, title, service.description)
            self._link(node, DCAT.landingPage, service.endpoint, FOAF.Document)
        else:
            node = self._data_service(service, title)
            self.graph.add((node, DCAT.servesDataset, self._iri(collection.id)))
        for id in service.listed_as:
            self._text(self._iri(collection.id), DCTERMS.identifier, id)
        for agent in collection.run_by[:1]:
            self.graph.add((node, DCTERMS.publisher, self._iri(agent)))
        self._themes(node, service.about)
        self._record(node, service)

    def _dataset(self, id: str, title: str, description: str | None) -> URIRef:
        node = self._new(id, DCAT.Dataset)
        self.graph.add((self._root, DCAT.dataset, node))
        self._text(node, DCTERMS.title, title)
        self._text(node, DCTERMS.description, description or title)
        return node

    def _data_service(self, service: Service, title: str) -> URIRef:
        node = self._new(service.id, DCAT.DataService)
        self.graph.add((self._root, DCAT.service, node))
        self._text(node, DCTERMS.title, title)
        self._text(node, DCTERMS.description, service.description)
        # An OpenAPI document is not the endpoint itself: its `servers` are.
        servers = service.details.get("servers", [service.endpoint])
        self._link(node, DCAT.endpointURL, servers[0])
        self._link(node, DCAT.endpointDescription, service.description_url)
        self._link(node, DCTERMS.conformsTo, _standard(service), DCTERMS.Standard)
        return node

    def _policy(self, node: URIRef, collection: Collection, kind: str, policy: str) -> None:
        is_url = _URL.fullmatch(policy)
        page = URIRef(as_iri(policy)) if is_url else self._iri(f"{collection.id} {kind} policy")
        self.graph.add((node, FOAF.page, page))
        self.graph.add((page, RDF.type, FOAF.Document))
        self._text(page, DCTERMS.title, f"{kind.capitalize()} policy")
        self._text(page, DCTERMS.description, None if is_url else policy)

    def _record(self, topic: URIRef, service: Service) -> None:
        node = self._new(f"record of {service.id}", DCAT.CatalogRecord)
        self.graph.add((self._root, DCAT.record, node))
        self.graph.add((node, FOAF.primaryTopic, topic))
        self._text(node, DCTERMS.description, f"{service.status}: {service.evidence}")
        self._time(node, DCTERMS.issued, service.first_seen)
        self._time(node, DCTERMS.modified, service.checked_at or service.first_seen)
        for page in service.found_on[:1]:  # DCAT-AP keeps `source` for another catalogue's record.
            self._link(node, DCTERMS.references, page)

    def _themes(self, node: URIRef, iris: Iterable[str]) -> None:
        for iri in iris:
            concept = URIRef(as_iri(iri))
            self.graph.add((node, DCAT.theme, concept))
            self.graph.add((concept, RDF.type, SKOS.Concept))
            self._text(concept, SKOS.prefLabel, self._catalogue.label(iri))

    def _new(self, id: str, kind: URIRef) -> URIRef:
        self.graph.add((self._iri(id), RDF.type, kind))
        return self._iri(id)

    def _iri(self, id: str) -> URIRef:
        """Under the catalogue's own IRI, where the catalogue page has anchors of the same names."""
        if self._base:
            return URIRef(f"{self._base}#{quote(id.replace(' ', '-'), safe='')}")
        return URIRef(uuid.uuid5(uuid.NAMESPACE_URL, id).urn)

    def _text(self, node: URIRef | BNode, predicate: URIRef, text: str | None) -> None:
        if text:
            self.graph.add((node, predicate, Literal(printable(text))))

    def _time(self, node: URIRef, predicate: URIRef, time: str | None) -> None:
        if time:
            self.graph.add((node, predicate, Literal(time, datatype=XSD.dateTime)))

    def _link(
        self, node: URIRef | BNode, predicate: URIRef, url: str | None, kind: URIRef | None = None
    ) -> None:
        """`kind` is the class that DCAT-AP wants the target to have."""
        if url:
            self.graph.add((node, predicate, target := URIRef(as_iri(url))))
            if kind:
                self.graph.add((target, RDF.type, kind))


def _title(collection: Collection) -> str:
    return collection.name or collection.homepage or collection.id


def _standard(service: Service) -> str | None:
    if service.protocol == "feed" and (service.version or "").startswith("Atom"):
        return "https://www.rfc-editor.org/info/rfc4287"
    return PROTOCOLS[service.protocol].standard if service.protocol in PROTOCOLS else None
