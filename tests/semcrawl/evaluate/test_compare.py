import asyncio
import json
import sys
from xml.etree import ElementTree

import pytest
from pytest import approx

import semcrawl
from semcrawl.analysis.analyser import Analyser
from semcrawl.evaluate.compare import compare, read_urls
from semcrawl.evaluate.metrics import RequestedPage, measure
from semcrawl.evaluate.plot import plot
from semcrawl.evaluate.trials import open_trials
from semcrawl.strategies.catalogue import build_strategy
from semcrawl.strategies.published import PUBLISHED
from tests.support.crawls import run_command, stored_pages
from tests.support.strategies import SITE, bird_settings, bird_site
from tests.support.web import html

RELEVANT = [url for number, url in enumerate(bird_site()) if number % 3 == 1]


def test_the_measures_of_a_hundred_pages():
    """40 of them are among the 50 relevant; 40 are accepted, of which 30 are relevant."""
    requests = [RequestedPage((str(n),), n % 2, 10 <= n < 50) for n in range(100)]
    scores = measure(requests, set(map(str, range(-10, 40))), {"1", "2", "3", "far"})
    assert scores[:-1] == approx((100, 0.4, 0.75, 0.75, 0.6, 2 / 3, 0.5))
    assert scores.curve == [*range(1, 41), *[40] * 60]


def test_nothing_scores_zero():
    assert measure([], set(), set()) == (0, 0, 0, 0, 0, 0, 0, [])


def test_trials_fetch_what_a_crawl_would_and_share_their_analyses(tmp_path, monkeypatch):
    settings = semcrawl.Settings(max_pages=25, **bird_settings(tmp_path))
    names = ["default", "shark", "link-classifier", "hits"]
    crawls = [semcrawl.crawl(out=tmp_path / n, settings=settings, strategy=n) for n in names]
    orders = [[u for u, page in stored_pages(c.folder).items() if page.content.seq] for c in crawls]

    analysed, analysing = [], Analyser.analysing

    def spy(self, page):
        analysed.append((page.url, page.template))
        return analysing(self, page)

    monkeypatch.setattr(Analyser, "analysing", spy)

    async def run():
        async with open_trials(settings) as trials:
            return [await trials.run(build_strategy(name, {}, trials.topic)) for name in names]

    assert [[request.urls[0] for request in crawl] for crawl in asyncio.run(run())] == orders
    assert {url for url, _ in analysed} == {url for order in orders for url in order}
    assert len(set(analysed)) == len(analysed)


def test_a_redirect_and_a_failure_each_cost_one_page_and_a_missing_url_none(tmp_path):
    pages = {
        SITE: html("Home", "Start here.", ["/old", "/gone", "/missing"]),
        f"{SITE}old": ("301 Moved", [("Location", "/new")]),
        f"{SITE}new": html("Herons", "The heron is a bird."),
        f"{SITE}gone": ("404 Not Found", []),
    }
    settings = semcrawl.Settings(**bird_settings(tmp_path, pages))
    for listed in ("old", "new"):
        scores = asyncio.run(compare(settings, ["breadth-first"], {SITE + listed}))
        assert scores["breadth-first"].curve == [0, 1, 1]


def flags(folder):
    settings = bird_settings(folder)
    return [SITE, "--ontology", settings["ontology"], "--replay", settings["replay"]]


def test_the_command_scores_against_the_users_list_and_draws(tmp_path):
    truth, drawing = tmp_path / "truth.csv", tmp_path / "harvest.svg"
    truth.write_text("url;label\r\n" + "".join(f"{u};bird\r\n" for u in RELEVANT), "utf-16")
    done = run_command(
        *("compare", *flags(tmp_path), "--no-embeddings", "--format", "json", "--plot", drawing),
        *("--strategy", "breadth-first, shark", "--strategy", "dsr", "--relevant", truth),
        *("--max-pages", "90"),
    )
    rows = json.loads(done.stdout)
    assert [row["strategy"] for row in rows] == ["breadth-first", "shark", "dsr"]
    assert (rows[0]["pages"], rows[0]["harvest_rate"], rows[0]["target_recall"]) == (90, 1 / 3, 1)
    assert rows[1]["curve"][30] > rows[0]["curve"][30]
    assert "opinion" not in done.stderr
    assert "0.33 breadth-first" in "".join(ElementTree.parse(drawing).getroot().itertext())


def test_without_a_list_all_strategies_get_one_judge_and_a_warning(tmp_path, caplog, monkeypatch):
    for extra in ("PIL", "playwright"):
        monkeypatch.setitem(sys.modules, extra, None)
    own = {"mine": {"fields": ["anchor"]}}
    settings = semcrawl.Settings(max_pages=4, strategies=own, **bird_settings(tmp_path))
    scores = asyncio.run(compare(settings))
    assert len(scores) == 1 + sum(not paper.needs for paper in PUBLISHED.values()) + 1
    assert scores["mine"].precision == 1
    assert "own opinion" in caplog.text


def test_a_list_that_matches_nothing_is_pointed_out(tmp_path, caplog):
    settings = semcrawl.Settings(max_pages=2, **bird_settings(tmp_path))
    asyncio.run(compare(settings, ["fish"], {"https://www.site.test/"}))
    assert "No strategy reached a listed page" in caplog.text


@pytest.mark.parametrize(
    ("changes", "names", "error", "message"),
    [
        ({"replay": None}, [], semcrawl.InputError, "give --replay"),
        ({}, ["fish", "shrak"], semcrawl.InputError, "Did you mean 'shark'"),
        ({"seeds": f"{SITE}nowhere"}, ["fish"], semcrawl.CrawlError, "not in archive"),
    ],
)
def test_bad_input_is_named(tmp_path, changes, names, error, message):
    with pytest.raises(error, match=message):
        asyncio.run(compare(semcrawl.Settings(**bird_settings(tmp_path) | changes), names))


def test_a_missing_or_empty_list_is_named(tmp_path):
    with pytest.raises(semcrawl.InputError, match="Can't read the list"):
        read_urls(tmp_path / "truth.txt", "list")
    (tmp_path / "truth.txt").write_text("\n")
    with pytest.raises(semcrawl.InputError, match="is empty"):
        read_urls(tmp_path / "truth.txt", "list")


@pytest.mark.parametrize("count", [1, 6, 7, 26])
def test_a_plot_names_every_curve_and_keeps_names_as_text(count):
    curves = {f"<b>&{n}\x1b": [n / 26] * (n + 1) for n in range(count)}
    text = "".join(ElementTree.fromstring(plot(curves, "A <title>")).itertext())
    assert all(f"<b>&{n}" in text for n in range(count))
