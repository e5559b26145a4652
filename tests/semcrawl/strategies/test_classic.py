"""The strategies that need no training, on graphs small enough for arithmetic."""

from math import hypot, log

import networkx
import numpy as np
import pytest
from pytest import approx

from semcrawl.strategies.parts.graph import bhits_weights, hits, pagerank
from tests.support.strategies import DOG, Walk, toy

TRIANGLE = np.array([0, 0, 1, 2]), np.array([1, 2, 2, 0])


def test_breadth_first_ranks_all_links_alike():
    walk = Walk("breadth-first")
    walk.visit("a", "ferry", ["b"])
    walk.visit("c", "dog", {"d": "dog"}, relevance=1)
    assert walk.priority("b") == walk.priority("d")


def test_best_first_gives_every_link_its_pages_cosine():
    walk = Walk("best-first")
    walk.visit("a", "dog dog ferry", ["b", "c"])
    assert walk.priority("b") == walk.priority("c") == approx(2 / hypot(2, 1))


def test_a_word_of_every_page_counts_for_less():
    walk = Walk("best-first")
    walk.visit("a", "ferry")
    walk.visit("b", "dog ferry", ["c"])
    rare = 1 + log(3 / 2)
    assert walk.priority("c") == approx(rare / hypot(rare, 1))


def test_a_url_found_again_keeps_its_highest_priority():
    walk = Walk("best-first")
    for name, text in [("a", "ferry"), ("b", "dog"), ("c", "ferry")]:
        walk.visit(name, text, ["x"])
    assert walk.priority("x") == approx(1)


@pytest.mark.parametrize(("text", "width", "score"), [("dog", 15, 1), ("ferry", 10, 0.5)])
def test_fish_favours_a_pages_first_links(text, width, score):
    walk = Walk("fish")
    walk.visit("a", text, links := [f"p{n}" for n in range(20)])
    assert list(map(walk.priority, links)) == [score] * width + [0] * (20 - width)


def test_fish_can_look_for_a_pattern():
    walk = Walk("fish", pattern=r"\bferr(y|ies)")
    walk.visit("a", "two ferries", ["b"])
    assert walk.priority("b") == 1


@pytest.mark.parametrize("name", ["fish", "shark"])
def test_a_school_dies_out_after_three_irrelevant_pages_until_food_is_found(name):
    walk = Walk(name)
    for here, there in ["ab", "bc", "cd", "de"]:
        walk.visit(here, "ferry", [there])
    assert (walk.refusal("d"), walk.refusal("e")) == (None, "too far from a relevant page")
    walk.visit("f", "dog", ["e"])
    assert walk.refusal("e") is None


def test_shark_on_a_parent_of_six_tenths_and_an_anchor_of_a_half():
    topic = toy(DOG)
    topic.weights[DOG] = 0.5
    walk = Walk("shark", topic, scorer="judge")
    walk.visit("a", links={"b": "dog"}, relevance=0.6)
    assert walk.priority("b") == approx(0.45)
    assert walk.shares("b") == approx(
        {"anchor": 0.2, "anchor-or-context": 0.1, "inheritance": 0.15}
    )


def test_sharks_inheritance_halves_on_each_irrelevant_page():
    walk = Walk("shark")
    walk.visit("a", "dog", ["b"])
    walk.visit("b", "ferry", ["c"])
    walk.visit("c", "ferry", ["d"])
    assert [walk.shares(name)["inheritance"] for name in "bcd"] == approx([1 / 4, 1 / 8, 1 / 16])


def test_backlinks_counts_pages_and_not_links():
    walk = Walk("backlinks")
    walk.visit("a", page='<a href="/x">one</a> <a href="/x">two</a> <a href="/y">three</a>')
    walk.visit("b", links=["y"])
    assert (walk.priority("x"), walk.priority("y")) == approx((1 / 2, 2 / 3))


def test_pagerank_of_a_triangle():
    assert pagerank(*TRIANGLE, 3) == approx([0.388, 0.215, 0.397], abs=1e-3)


def test_pagerank_orders_unfetched_urls_as_networkx_does():
    walk = Walk("pagerank", every=3)
    graph = {"a": "bcx", "b": "ay", "c": "ayz"}
    for name, links in graph.items():
        assert not any(entry.priority for entry in walk.queued(9))
        walk.visit(name, links=list(links))
    ranks = networkx.pagerank(networkx.DiGraph({name: list(to) for name, to in graph.items()}))
    for name in "xyz":
        assert walk.priority(name) == approx(6 * ranks[name] / (6 * ranks[name] + 1), abs=1e-4)


def test_fractional_pagerank_goes_only_to_unfetched_urls_and_adds_up():
    walk = Walk("fractional-pagerank")
    walk.visit("a", links=["b", "x"])
    walk.visit("b", links=["a", "x", "y"])
    ranks = {"x": 0.425 + 0.85 * 0.425 / 2, "y": 0.85 * 0.425 / 2}
    for name, rank in ranks.items():
        assert walk.priority(name) == approx(1 / (1 + log(1 + 1 / rank)))


def test_with_fields_the_fractions_follow_the_links_scores():
    walk = Walk("fractional-pagerank", fields=["anchor"], propagation_share=1)
    walk.visit("a", links={"x": "dog", "y": "ferry"})
    assert walk.priority("x") == approx(1 / (1 + log(1 + 1 / 0.85)), abs=1e-3)
    assert walk.priority("y") < 0.15


def test_hits_of_a_triangle():
    assert hits(*TRIANGLE, 3)[1] == approx([0, 0.382, 0.618], abs=1e-3)


def test_bhits_gives_a_host_one_vote_and_none_for_itself():
    hosts = np.array([0, 0, 1, 1])
    to_authority, to_hub = bhits_weights(np.array([0, 1, 0, 0]), np.array([2, 2, 3, 1]), hosts)
    assert to_authority.tolist() == [0.5, 0.5, 1, 0]
    assert to_hub.tolist() == [0.5, 1, 0.5, 0]


def test_the_distiller_promotes_the_links_of_a_hub_for_relevant_pages():
    walk = Walk("hits", every=4)
    walk.visit("hub", links=["one", "two", "x"], relevance=0.2)
    walk.visit("other", links=["y"], relevance=0.4)
    walk.visit("one", relevance=1)
    assert (walk.priority("x"), walk.priority("y")) == approx((0.1, 0.2))
    walk.visit("two", relevance=1)
    assert (walk.priority("x"), walk.priority("y")) == approx((0.6, 0.2))


def test_the_distiller_prefers_a_hub_for_other_hosts():
    walk = Walk("hits", every=4)
    walk.visit("inward", links=["one", "x"], relevance=0.2)
    walk.visit("outward", links=["http://far.test/two", "y"], relevance=0.2)
    walk.visit("one", relevance=1)
    walk.visit("http://far.test/two", relevance=1)
    assert (walk.priority("x"), walk.priority("y")) == approx((0.1, 0.6))


def test_hard_focus_follows_only_seeds_and_relevant_pages():
    walk = Walk("best-first", gates=["hard-focus"])
    walk.visit("a", links=["b", "c"])
    walk.visit("b", links=["x"])
    walk.visit("c", links=["y"], relevance=1)
    assert (walk.refusal("x"), walk.refusal("y")) == ("no relevant page links to it", None)


def test_a_host_is_left_after_so_many_pages_without_a_find():
    walk = Walk("best-first", gates="host", host_trials=2)
    walk.visit("a", links=["http://far.test/x", "y"], relevance=1)
    walk.visit("http://far.test/1")
    assert walk.refusal("http://far.test/x") is None
    walk.visit("http://far.test/2")
    assert walk.refusal("http://far.test/x") == "its host has too few relevant pages"
    assert walk.refusal("y") is None
