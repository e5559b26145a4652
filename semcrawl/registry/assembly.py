"""Builds the registry's nodes: each service, the collection that it serves, and who runs it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from graphstore.model import Content, Json, Page
from graphstore.registry import Agent, Collection, Registry, Service
from semcrawl.base.urls import domain_of, host_of, normalise
from semcrawl.registry.candidates import MAX_FOUND_ON, CandidateSet, Site
from semcrawl.registry.identifiers import country_code, ror_in
from semcrawl.registry.merging import FoundService
from semcrawl.registry.model import VERIFIED, ServiceInfo, max_weights, node_id, url_key
from semcrawl.registry.page_facts import PageFacts, publishers
from semcrawl.registry.protocols import PROTOCOLS, schema_org
from semcrawl.registry.replies import first_object, objects, plain, strings
from semcrawl.registry.stock_text import name_in_title, own_text
from semcrawl.registry.subjects import SubjectClassifier, Subjects, is_generic
from semcrawl.text.words import terms
from semcrawl.topic.model import Topic

_MIN_SAMPLE = 2
_MIN_PARAGRAPH_CHARS = 40
_MAX_DESCRIPTION_CHARS = 500


class _ServiceGroup(NamedTuple):
    """The services of one collection."""

    site: Site
    services: Sequence[FoundService]
    is_whole_site: bool
    shares_site: bool
    """The site has other collections too, so its pages' subjects may not apply to this one."""

    @property
    def infos(self) -> list[ServiceInfo]:
        """Catalogue services come first, since they describe the whole collection."""
        return [each.info for each in sorted(self.services, key=_is_catalogue, reverse=True)]


def assemble(
    services: Sequence[FoundService],
    candidates: CandidateSet,
    topic: Topic,
    page_at: Callable[[str], Page | None],
) -> Registry:
    """The registry as the crawl found it, before any curation."""
    if not services:
        return Registry()
    classifier = SubjectClassifier(topic)
    nodes: list[Service] = []
    collections: list[Collection] = []
    agents: dict[str, Agent] = {}

    def by_iri(subjects: Subjects) -> dict[str, float]:
        concepts = topic.taxonomy.concepts
        return {concepts[c].iri: round(weight, 3) for c, weight in sorted(subjects.items())}

    for group in _group_by_collection(services):
        front = group.site.front if group.is_whole_site else None
        page = page_at(front.url) if front else None
        content = page.content if page else Content()
        collection = _collection_node(group, content)
        overall, per_service = _classify(classifier, group, content)
        if agent := _agent_node(group, content):
            agents.setdefault(agent.id, agent)
        collections.append(
            replace(collection, about=by_iri(overall), run_by=[agent.id] if agent else [])
        )
        for service, subjects in zip(group.services, per_service, strict=True):
            node = _service_node(service, candidates)
            nodes.append(replace(node, about=by_iri(subjects), serves=[collection.id]))
    return Registry(nodes, collections, list(agents.values()))


def _group_by_collection(services: Iterable[FoundService]) -> Iterator[_ServiceGroup]:
    """Group each site's services as one collection, splitting off any that serve another."""
    by_site: dict[str, list[FoundService]] = defaultdict(list)
    for service in services:
        by_site[service.site.home].append(service)
    for on_site in by_site.values():
        site = on_site[0].site
        split_off: dict[str, list[FoundService]] = defaultdict(list)
        for one in on_site:
            name = one.info.name
            is_in_site_title = site.front and name in site.front.title
            if name and not is_in_site_title and any(_are_distinct(one, each) for each in on_site):
                split_off[name].append(one)
        split_ids = {each.id for members in split_off.values() for each in members}
        if rest := [each for each in on_site if each.id not in split_ids]:
            shares_site = not site.platform and (site.has_subsites or bool(split_off))
            yield _ServiceGroup(site, rest, True, shares_site)
        yield from (_ServiceGroup(site, members, False, True) for members in split_off.values())


def _are_distinct(one: FoundService, other: FoundService) -> bool:
    """Two collections: names differ, and so do providers, or both are catalogues in a protocol."""
    ours, theirs = one.info, other.info
    if theirs.name in ("", ours.name):
        return False
    if _is_catalogue(one) and one.check.protocol == other.check.protocol:
        return True
    if ours.contact and theirs.contact:
        return _mail_domain(ours.contact) != _mail_domain(theirs.contact)
    return bool(ours.provider and theirs.provider and ours.provider != theirs.provider)


def _mail_domain(contact: str) -> str:
    return domain_of(f"http://{contact.rpartition('@')[2]}/")


def _classify(
    classifier: SubjectClassifier, group: _ServiceGroup, front: Content
) -> tuple[Subjects, list[Subjects]]:
    """The subjects of a collection, and those of each of its services."""
    site: Subjects = {}
    if group.is_whole_site:
        titles = [f"{page.title}. {own_text(page.description)}" for page in group.site.pages]
        site = classifier.subjects([front.title or "", _description(front)], titles)
        if not site and front.relevant and not group.shares_site:
            site = classifier.subjects([own_text(front.text)])
    own = _with_namesakes(group.services, [_own_subjects(classifier, s) for s in group.services])
    overall = max_weights([site, *own])
    per_service = []
    for service, subjects in zip(group.services, own, strict=True):
        if service.check.protocol == schema_org.NAME:
            per_service.append(subjects)
        elif group.shares_site or not group.site.front:
            says_nothing = not (subjects or _is_well_described(service.info))
            per_service.append(_link_subjects(classifier, service) if says_nothing else subjects)
        elif _inherits_subjects(service, subjects, front.title or ""):
            per_service.append(max_weights([subjects, site]) or overall)
        else:
            per_service.append(subjects)
    return max_weights([overall, *per_service]), per_service


def _is_well_described(info: ServiceInfo) -> bool:
    """Whether it gave enough text that finding no subject in it means that it is off topic."""
    return len(info.sample) >= _MIN_SAMPLE or bool(info.name and info.description)


def _inherits_subjects(service: FoundService, own: Subjects, site_title: str) -> bool:
    """Whether a service takes its site's subjects: it does unless it seems to hold other things."""
    info = service.info
    shared_words = set(terms(info.name)) & set(terms(site_title))
    if service.site.platform or not all(map(is_generic, shared_words)):
        return True
    return not (own or (_is_well_described(info) and (_is_catalogue(service) or info.is_entrance)))


def _own_subjects(classifier: SubjectClassifier, service: FoundService) -> Subjects:
    info = service.info
    sample = [text for each in (info, *service.others) for text in each.sample]
    return classifier.subjects([info.name, info.description], sample, info.keywords)


def _with_namesakes(services: Sequence[FoundService], own: Sequence[Subjects]) -> list[Subjects]:
    """A service that shows no records has the subjects of the others that go by its name."""
    by_name = defaultdict(list)
    for service, subjects in zip(services, own, strict=True):
        by_name[service.info.name].append(subjects)
    return [
        max_weights(by_name[each.info.name])
        if each.info.name and not each.info.sample
        else subjects
        for each, subjects in zip(services, own, strict=True)
    ]


def _link_subjects(classifier: SubjectClassifier, service: FoundService) -> Subjects:
    """Fallback for an undescribed service: classify its link's context, or the linking page."""
    subjects = classifier.subjects(candidate.lead.context for candidate in service.candidates)
    if subjects or service.info.name or not service.found_on:
        return subjects
    page = service.found_on[0]
    is_near = service.check.status == VERIFIED or host_of(page.url) == host_of(service.site.home)
    if not is_near or (service.site.front == page and service.site.has_subsites):
        return {}
    return classifier.subjects([page.title, page.description])


def _is_catalogue(service: FoundService) -> bool:
    protocol = PROTOCOLS.get(service.check.protocol)
    return bool(protocol and protocol.is_catalogue)


def _service_node(service: FoundService, candidates: CandidateSet) -> Service:
    check, info = service.check, service.info
    details = {key: value for key, value in info.details.items() if value not in ("", None, [])}
    if service.aliases:
        details["also_at"] = service.aliases
    if unchecked := candidates.over_limit[check.protocol, service.site.home]:
        details["more_on_site"] = unchecked
    return Service(
        service.id,
        check.protocol,
        info.endpoint,
        check.status,
        name=info.name or None,
        description=info.description or None,
        version=info.version or None,
        description_url=info.description_url or None,
        evidence=check.evidence,
        first_seen=check.first_seen,
        checked_at=check.checked_at,
        details=details,
        found_on=[page.url for page in service.found_on[:MAX_FOUND_ON]],
    )


def _collection_node(group: _ServiceGroup, front: Content) -> Collection:
    site, infos, facts = group.site, group.infos, _facts(front)
    name, description = _name_and_description(group, front)
    policies = (
        *(pair for info in infos for pair in info.policies.items()),
        *facts.policies.items(),
    )
    languages = (front.language, *(re.split("[-_]", each.language)[0].lower() for each in infos))
    home = site.home if group.is_whole_site else group.services[0].info.endpoint
    return Collection(
        node_id("collection", url_key(home)),
        name=name or url_key(site.home),
        description=description,
        homepage=site.home,
        languages=_distinct(languages),
        type=site.platform.type if site.platform else None,
        software=_first((*(info.software for info in infos), site.software)),
        licence=_first((front.metadata.get("license"), *(info.licence for info in infos))),
        issns=_distinct((*facts.issns, *(issn for info in infos for issn in info.issns))),
        content_types=_distinct(kind for info in infos for kind in info.content_types),
        policies={kind: stated for kind, stated in reversed(policies) if stated},
    )


def _name_and_description(group: _ServiceGroup, front: Content) -> tuple[str | None, str | None]:
    """From a catalogue service if there is one, and otherwise from the site's front page."""
    catalogues = [each.info for each in group.services if _is_catalogue(each)]
    names = [
        *(own_text(info.name) for info in catalogues),
        *strings(front.metadata.get("site_name")),
        *strings(first_object(front.metadata.get("highwire")).get("journal_title")),
    ]
    descriptions = [info.description for info in catalogues]
    items = objects(front.metadata.get("schema_org"))
    # The page nearest to the home may be about one dataset, and not about the catalogue it is in.
    if parent := next(filter(None, (item.get("includedInDataCatalog") for item in items)), None):
        names.append(plain(first_object(parent).get("name")))
        descriptions.append(plain(first_object(parent).get("description")))
    else:
        names += (name_in_title(front.title), *(info.name for info in group.infos))
        descriptions.append(_description(front))
    return _first(names), _first(descriptions)


def _facts(page: Content) -> PageFacts:
    return PageFacts(**next((each["facts"] for each in page.leads if "facts" in each), {}))


def _description(page: Content) -> str:
    lines = (line for line in own_text(page.text).split("\n") if line != page.title)
    paragraphs = (line for line in lines if len(line) >= _MIN_PARAGRAPH_CHARS or line.endswith("."))
    stated = own_text(str(page.metadata.get("description", "")))
    return (stated or next(paragraphs, ""))[:_MAX_DESCRIPTION_CHARS]


def _agent_node(group: _ServiceGroup, front: Content) -> Agent | None:
    infos, facts = group.infos, _facts(front)
    provider = next((info for info in infos if info.provider), None)
    name = provider.provider if provider else _first(_publisher_names(front.metadata))
    contact = _first(info.contact.removeprefix("mailto:") for info in infos)
    ror = _first((*(info.ror or ror_in(info.provider_url) for info in infos), facts.ror))
    if not (known_as := name or contact or ror):
        return None
    return Agent(
        agent_id(known_as),
        name,
        country=_first((*(country_code(info.country) for info in infos), facts.country)),
        ror=ror,
        contact=contact,
        homepage=normalise(provider.provider_url) if provider else None,
    )


def agent_id(name: str) -> str:
    return node_id("agent", " ".join(re.findall(r"\w+", name.casefold())))


def _publisher_names(metadata: Json) -> Iterator[str]:
    for section in ("dublin_core", "highwire"):
        yield from strings(first_object(metadata.get(section)).get("publisher"))
    yield from (plain(party.get("name")) for party in publishers(metadata))


def _distinct(values: Iterable[str | None]) -> list[str]:
    return list(dict.fromkeys(filter(None, values)))


def _first(values: Iterable[str | None]) -> str | None:
    return next(filter(None, values), None)
