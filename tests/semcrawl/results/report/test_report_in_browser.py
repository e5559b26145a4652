"""The report as a reader uses it. `view` fails a test on any console message or request."""

import re
from html import escape
from itertools import combinations

import pytest

from graphstore.registry import Agent, Collection, Registry, Service
from semcrawl.folder.manifest import CrawlFolder
from semcrawl.results.report.document import render
from tests.support.crawls import EXAMPLES
from tests.support.reports import marsh, report_data
from tests.support.web import html

SECTIONS = (
    *("overview", "concepts", "gaps", "pages", "page?n=2"),
    *("lattice", "hosts", "failures", "services"),
)


@pytest.fixture(scope="module")
def report(birds, tmp_path_factory):
    return birds.report(tmp_path_factory.mktemp("browser"))


def titles_with(pattern):
    """The example's pages that have these words, read from their sources."""
    sources = (path.read_text() for path in (EXAMPLES / "site").glob("*.html"))
    found = (s for s in sources if re.search(pattern, re.sub("<[^>]*>", "", s), re.IGNORECASE))
    return {re.search("<title>(.*)</title>", source)[1] for source in found}


def listed(page):
    return set(page.locator(".result h2").all_inner_texts())


def row(page, label):
    return page.get_by_role("treeitem", name=re.compile(f"^{label},"))


def test_a_search_narrows_the_list_marks_its_words_and_survives_a_reload(view, report, expect):
    page = view(report)
    page.get_by_role("link", name="Pages", exact=True).click()
    page.get_by_role("searchbox").fill("OYSTERCÁTCHER")
    wanted = titles_with("oystercatcher")
    expect(page.locator(".result")).to_have_count(len(wanted))
    assert {mark.lower() for mark in page.locator("blockquote .term").all_inner_texts()} == {
        "oystercatcher"
    }
    page.reload()
    assert listed(page) == wanted
    page.get_by_role("searchbox").fill("zeppelin (")
    expect(page.get_by_text("No page matches")).to_be_visible()


def test_a_concept_filter_takes_in_narrower_concepts(view, report, expect):
    page = view(report, "#pages")
    page.get_by_role("combobox", name="Concept").fill("duck")
    page.keyboard.press("Enter")
    assert listed(page) == titles_with(r"\b(shel)?ducks?\b")
    marked = {mark.lower().rstrip("s") for mark in page.locator("mark").all_inner_texts()}
    assert marked == {"duck", "shelduck"}
    page.get_by_role("button", name="Remove the filter Concept").click()
    expect(page.get_by_role("status")).to_have_text(f"{len(report_data(report)['pages'])} pages")


def test_the_lattice_is_clicked_through_to_its_pages(view, report, expect):
    page = view(report, "#lattice")
    page.locator(".below").get_by_role("link", name=re.compile(r"^\+ wader \d")).click()
    expect(page.locator(".theme h2")).to_have_text("wader")
    expect(page.locator(".theme")).to_be_focused()
    page.locator(".below").get_by_role("link", name=re.compile(r"^\+ dunlin")).click()
    expect(page.locator(".theme h2")).to_contain_text("dunlin")
    page.get_by_role("link", name=re.compile(r"See \d+ pages")).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Pages")
    assert {"Dunlin"} < listed(page) <= titles_with("dunlin")
    page.go_back()
    page.locator(".hasse .dot circle").first.click()
    expect(page.locator(".theme h2")).to_have_text("All relevant pages")


def test_the_tree_works_by_keyboard_and_shows_its_gaps(view, report, expect):
    page = view(report, "#concepts")
    page.get_by_label("Show").focus()
    for key in ("Tab", "End", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    expect(row(page, "gannet")).to_be_focused()
    expect(page.get_by_role("complementary")).to_contain_text("No page mentions this concept")
    assert page.locator(".uncovered .label").all_inner_texts() == ["seabird", "gannet", "puffin"]
    page.reload()
    expect(row(page, "gannet")).to_have_attribute("aria-selected", "true")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    expect(row(page, "seabird")).to_have_attribute("aria-expanded", "false")
    page.get_by_label("Show").select_option("gaps")
    assert page.locator(".tree .label").all_inner_texts() == ["bird", "seabird"]


def test_a_page_says_why_it_was_fetched_and_failures_name_their_source_on_either_store(
    view, serve, crawl, store_uri, tmp_path, expect
):
    site = serve(marsh())
    done = crawl(site.url(), store=store_uri)
    page = view(done.report(tmp_path), "#hosts")
    done.delete()
    expect(page.locator("tbody td")).to_have_text(["2", "4", "50%", "2"])
    page.get_by_role("link", name=site.host).click()
    page.get_by_role("link", name="Barn owl", exact=True).click()
    expect(page.locator(".trail li")).to_contain_text(["Home", "“barn owls”, redirected from"])
    page.get_by_role("link", name="Failures").click()
    page.get_by_text("404").click()
    expect(page.get_by_role("listitem").filter(has_text=site.url("/a"))).to_contain_text("Home")
    page.get_by_role("link", name="Concepts").click()
    page.get_by_role("combobox", name="Find a concept").fill("curlew")
    page.keyboard.press("Enter")
    page.get_by_role("link", name=re.compile(r"See \d pages")).click()
    expect(page.locator(".result h2").first).to_have_text("Curlew")


def test_hostile_text_stays_text(view, serve, crawl, expect, tmp_path):
    attack = "</script><!--<script><img src=x onerror=console.log(1)>"
    text = f"𝒜🦉🦉 {attack} \u202ethe curlew is a wader."
    site = serve({"/": html(escape(attack), escape(text), {"/b": escape(attack)}), "/b": html("B")})
    (terms := tmp_path / "terms.ttl").write_text(
        f"""@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
        <javascript:console.log(2)> a skos:Concept ; skos:prefLabel "curlew" ;
            skos:definition "{attack}" ."""
    )
    path = crawl(site.url(), ontology=terms, name=attack).report()
    assert "\u202e" not in path.read_text("utf-8")

    page = view(path, "#page?n=1")
    expect(page.get_by_role("heading", level=1)).to_have_text(attack)
    expect(page.locator("mark")).to_have_text(["curlew"])  # After characters beyond the BMP.
    expect(page.locator("blockquote")).to_contain_text(f"𝒜🦉🦉 {attack}")
    view(path, "#pages?q=🦉🦉")
    expect(page.locator("mark.term")).to_have_text(["🦉🦉"])
    view(path, "#concepts?concept=0")
    expect(page.get_by_role("complementary")).to_contain_text("javascript:console.log(2)")
    expect(page.locator("img, [href^='javascript']")).to_have_count(0)


def test_the_policy_refuses_markup_made_from_strings(chromium, report):
    page = chromium.new_page()
    page.goto(report.as_uri())
    with pytest.raises(Exception, match="TrustedHTML"):
        page.evaluate("document.body.innerHTML = '<b>bold</b>'")
    page.close()


def test_the_registry_is_shown_if_there_is_one(view, report, serve, crawl, expect):
    expect(view(report).get_by_role("link", name="Services")).to_have_count(0)
    site = serve(marsh())
    done = crawl(site.url(), max_pages=1)
    services = [
        Service("a", "oai-pmh", site.url("/oai"), "verified", serves=["c"], found_on=[site.url()]),
        Service("b", "sparql", "javascript:console.log(1)", "failed", serves=["c"]),
    ]
    collection = Collection("c", "Marsh Archive", run_by=["t"])
    with CrawlFolder.open(done.folder).opened() as store:
        store.put_registry(Registry(services, [collection], [Agent("t", "Marsh Trust")]))

    page = view(done.report())
    page.get_by_role("link", name="Services").click()
    expect(page.locator(".service")).to_have_count(2)
    expect(page.locator("[href^='javascript']")).to_have_count(0)
    page.get_by_label("Status").select_option("verified")
    expect(page.locator(".service dd")).to_have_text(["Marsh Archive", "Marsh Trust", "Home"])


def test_every_section_fits_a_phone_and_the_colours_can_be_switched(view, report, expect):
    page = view(report)
    page.set_viewport_size({"width": 320, "height": 640})
    for section in SECTIONS:
        view(report, f"#{section}")
        expect(page.locator("main")).to_have_attribute("data-section", section.partition("?")[0])
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, section

    def brightness():
        colour = page.evaluate("getComputedStyle(document.documentElement).backgroundColor")
        return sum(map(int, re.findall(r"\d+", colour))) / 3

    assert brightness() > 200
    page.emulate_media(color_scheme="dark")
    assert brightness() < 50
    page.get_by_role("button", name="Dark colours").click()
    assert brightness() > 200


def test_an_empty_crawl_and_a_mangled_address_show_every_section(view, serve, crawl, out, expect):
    from semcrawl import Crawl, CrawlError

    with pytest.raises(CrawlError):
        crawl(serve({}).url())
    path = Crawl(out).report()
    junk = "concept=9e9&theme=x&n=%&show=constructor&sort=__proto__"
    for section in SECTIONS:
        name = section.partition("?")[0]
        page = view(path, f"#{name}?{junk}")
        expect(page.locator("main")).to_have_attribute("data-section", name)
        assert not re.search("NaN|undefined|null", page.locator("main").inner_text()), name


def test_a_wide_tree_and_a_large_lattice_are_drawn_in_part(view, report, tmp_path, expect):
    data = report_data(report)
    size = 20_000
    data["concepts"] |= {
        "inside": size,
        "roots": [0],
        "label": [f"term {n}" for n in range(size)],
        "parents": [[], *[[0]] * (size - 1)],
        **dict.fromkeys(["pages", "relevant"], [1] * size),
    }
    intents = [c for length in range(12) for c in combinations(range(11), length)]
    ids = {intent: n for n, intent in enumerate(intents)}
    data["lattice"] = [
        {
            "id": n,
            "concepts": intent,
            "support": 12 - len(intent),
            "pages": [1],
            "parents": [ids[less] for less in combinations(intent, len(intent) - 1)] if n else [],
        }
        for intent, n in ids.items()
    ]
    (path := tmp_path / "large.html").write_text(render(data), "utf-8")

    page = view(path, "#concepts?concept=19999")
    expect(row(page, "term 19999")).to_be_focused()
    assert page.locator("[role=treeitem]").count() < 250
    view(path, "#lattice")
    expect(page.locator(".dot")).to_have_count(2**11)
    page.get_by_role("button", name="4 more").click()
    expect(page.locator(".below .node")).to_have_count(11)
