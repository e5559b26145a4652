import json
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.rehearsal import Queue, follow
from graphstore.model import Entry
from semcrawl import InputError
from semcrawl.strategies.default import DefaultStrategy, learning
from semcrawl.strategies.default.records import RECORD
from semcrawl.strategies.default.shortlist import Shortlist
from semcrawl.strategies.default.signals import SIGNALS
from tests.support.judging import analyser, fetched, topic_of
from tests.support.web import html

SITE = "http://site.test"
TOPIC = topic_of()
BIRD = "The heron is a wading bird. Herons and gulls share the marsh."
TAX = "A tax return is due in April."


class Crawl:
    """Feeds pages to the strategy as the engine does."""

    def __init__(self, embeddings=False, **options):
        self.analyser = analyser(TOPIC, embeddings)
        self.strategy = DefaultStrategy(TOPIC, options)
        self.queue = Queue()

    def fetch(self, path, text, links=()):
        url = SITE + path
        origin = self.queue.known.get(url) or Entry(url, "site.test", 0)
        self.queue.known[url] = replace(origin, state="fetched")
        page = self.analyser.analyse(fetched(html("Page", text, links), url))
        follow(self.queue, self.strategy, page, origin)

    def entry(self, path):
        return self.queue.known[SITE + path]

    def __getitem__(self, path):
        return self.entry(path).priority


@pytest.mark.parametrize("embeddings", [False, True])
def test_of_three_links_the_one_that_names_the_topic_goes_first(embeddings):
    crawl = Crawl(embeddings)
    crawl.fetch("/", "Welcome.", {"/a": "Tax forms", "/b": "Opening hours", "/c": "Herons"})
    assert crawl.queue.take().url == f"{SITE}/c"


def test_embeddings_know_a_bird_that_the_ontology_lacks():
    crawl = Crawl(embeddings=True)
    crawl.fetch("/", "Welcome.", {"/a": "Tractor", "/b": "Falcon", "/c": "Violin"})
    assert crawl.queue.take().url == f"{SITE}/b"


def test_a_url_speaks_for_an_anchor_that_says_nothing():
    crawl = Crawl()
    crawl.fetch("/", "News.", {"/2024/tax-forms": "Read more", "/2024/barn-owl": "Read more"})
    assert crawl["/2024/barn-owl"] > crawl["/2024/tax-forms"]


def test_a_link_that_every_page_has_ranks_below_one_from_a_relevant_page():
    crawl = Crawl()
    for page in range(3):
        crawl.fetch(f"/tax{page}", TAX, ["/everywhere"])
    crawl.fetch("/bird", BIRD, ["/everywhere", "/only"])
    assert crawl["/only"] > crawl["/everywhere"]


def two_lists(**options):
    crawl = Crawl(**options)
    crawl.fetch("/one", "A list.", [f"/a/{n}" for n in range(4)])
    crawl.fetch("/two", "A list.", [f"/b/{n}" for n in range(4)])
    assert crawl["/a/3"] == crawl["/b/3"]
    crawl.fetch("/a/0", TAX)
    crawl.fetch("/b/0", BIRD)
    return crawl


@pytest.mark.parametrize("other", ["siblings", "address"])
def test_queued_urls_are_rescored_by_what_their_like_led_to(other):
    crawl = two_lists(**{other: 0, "words": 0})
    crawl.fetch("/b/1", BIRD)
    assert crawl["/b/3"] > crawl["/a/3"]


def test_a_failed_request_counts_against_its_siblings():
    crawl = two_lists()
    before = crawl["/b/3"]
    crawl.strategy.miss(crawl.entry("/b/1"))
    assert crawl.strategy.review(crawl.queue)[f"{SITE}/b/3"].priority < before


def test_a_steered_url_is_left_alone():
    crawl = two_lists()
    crawl.queue.known[f"{SITE}/b/3"] = replace(crawl.entry("/b/3"), pinned=True)
    crawl.strategy.miss(crawl.entry("/b/1"))
    assert f"{SITE}/b/3" not in crawl.strategy.review(crawl.queue)


def test_what_is_learned_survives_a_restart():
    steady, resumed = two_lists(), two_lists()
    saved = json.loads(json.dumps(resumed.strategy.save()))
    resumed.strategy = DefaultStrategy(TOPIC, {})
    resumed.strategy.restore(saved, resumed.queue)
    for crawl in (steady, resumed):
        crawl.fetch("/b/1", BIRD, ["/b/9"])
    for path in ("/b/9", "/b/3", "/a/3"):
        assert resumed[path] == pytest.approx(steady[path], abs=0.002)


def test_what_is_learned_is_bounded(monkeypatch):
    monkeypatch.setattr(learning, "MOST_TRAITS", 30)
    crawl = Crawl()
    for page in range(20):
        crawl.fetch(f"/{page}/", TAX, [f"/{page + 1}/"])
    assert 15 <= len(crawl.strategy.save()["lessons"]["traits"]) <= 30


def test_the_shares_of_a_priority_add_up_to_it_even_after_the_fetch():
    crawl = two_lists()
    crawl.fetch("/three", BIRD, {"/c": "Barn owl"})
    for path in ("/c", "/b/3", "/a/3", "/b/0"):
        assert sum(crawl.strategy.explain(crawl.entry(path)).values()) == pytest.approx(crawl[path])
    shares = crawl.strategy.explain(crawl.entry("/c"))
    assert max(shares, key=shares.get) == "anchor"
    assert crawl.strategy.explain(crawl.entry("/a/3"))["siblings"] < 0


def test_with_every_signal_off_all_links_are_equal():
    crawl = Crawl(**dict.fromkeys(SIGNALS, False))
    crawl.fetch("/", BIRD, {"/a": "Tax forms", "/b": "Herons"})
    assert crawl["/a"] == crawl["/b"]


@pytest.mark.parametrize("options", [{"ankor": 1}, {"anchor": "high"}, {"anchor": float("nan")}])
def test_a_bad_option_is_named(options):
    with pytest.raises(InputError, match=next(iter(options))):
        DefaultStrategy(TOPIC, options)


def test_another_strategys_notes_count_as_none():
    crawl = Crawl()
    crawl.queue.known[f"{SITE}/a"] = Entry(f"{SITE}/a", "site.test", 1, notes={"cash": 0.5})
    crawl.strategy.restore(None, crawl.queue)
    crawl.fetch("/", "Welcome.", {"/a": "Maps", "/b": "Maps"})
    assert crawl["/a"] == crawl["/b"]


def test_a_full_shortlist_keeps_its_best():
    shortlist = Shortlist(capacity=8)
    for number in range(20):
        shortlist.put([str(number)], np.zeros(1, RECORD), np.array([-abs(number - 5.0)]))
    kept = shortlist.misplaced(np.full(len(shortlist.records), -99.0), limit=99)
    assert len(kept) <= 8
    assert (kept[0], set(kept[1:3])) == ("5", {"4", "6"})


@pytest.mark.parametrize("find", ["/heron/", "/heron", "/heron/index.html"])
def test_what_lies_in_a_finds_own_folder_ranks_below_what_lies_beside_it(find):
    crawl = Crawl(part=True)
    crawl.fetch("/", "Welcome.", [find])
    crawl.fetch(find, BIRD, {"/heron/a": "More", "/other/a": "More"})
    assert crawl["/heron/a"] < crawl["/other/a"]
    shares = crawl.strategy.explain(crawl.entry("/heron/a"))
    assert shares["part"] < 0
    assert sum(shares.values()) == pytest.approx(crawl["/heron/a"])


@pytest.mark.parametrize(("page", "is_seed"), [("/wiki/Heron", False), ("/wiki/", True)])
def test_a_finds_neighbours_and_what_lies_under_a_seed_are_not_parts(page, is_seed):
    crawl = Crawl(part=True)
    if not is_seed:
        crawl.fetch("/", "Welcome.", [page])
    crawl.fetch(page, BIRD, ["/wiki/Gull"])
    assert "part" not in crawl.strategy.explain(crawl.entry("/wiki/Gull"))


def test_each_of_many_like_links_ranks_below_one_that_stands_out():
    crawl = Crawl(**dict.fromkeys(SIGNALS, False) | {"crowd": 1})
    people = {f"/people/{n}": "Ann Lee" for n in range(9)}
    crawl.fetch("/", "Welcome.", {**people, "/maps": "Maps"})
    odds = {path: crawl[path] / (1 - crawl[path]) for path in ("/maps", "/people/0")}
    assert odds["/maps"] / odds["/people/0"] == pytest.approx(9**0.5, rel=0.01)
