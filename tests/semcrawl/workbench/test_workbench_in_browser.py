"""The workbench as a librarian uses it. `page` fails a test on any error or outside request."""

import csv
import re
import threading
from html import escape
from zipfile import ZipFile

import pytest

import semcrawl
from tests.support.crawls import BIRDS, CURLEW, EXAMPLES, OWL, TRAINS
from tests.support.reports import report_data
from tests.support.web import html
from tests.support.workbench import serving

ATTACK = "</script><img src=x onerror=console.log(1)>"


def tab(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()
    page.locator(f"nav [aria-current]:text-is('{name}')").wait_for()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def downloaded(page, button):
    with page.expect_download() as waiting:
        press(page, button)
    return waiting.value


def table(download):
    with download.path().open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def maritime(workspace):
    settings = semcrawl.Settings.from_file(EXAMPLES / "registry" / "maritime.toml")
    return semcrawl.crawl(out=workspace / "maritime", settings=settings)


def test_from_an_empty_start_to_an_export(page, serve, workspace, expect):
    held = threading.Event()
    links = {"/curlew": "curlews", "/slow": "waders", "/owl": "owls", "/trains": "", "/bus": ""}
    site = serve(
        {
            "/": html("Home", "Welcome to our town.", links),
            "/curlew": html(escape(ATTACK), f"{CURLEW} {escape(ATTACK)}"),
            "/slow": lambda request: held.wait(120) and html("Dunlin", "A dunlin is a wader."),
            "/owl": html("Barn owl", OWL),
            "/trains": html("Trains", TRAINS),
            "/bus": html("Buses", "The bus to the harbour leaves from the market."),
            "/unlinked": html("Avocet", "The avocet is a wader. Avocets nest near the curlew."),
        }
    )
    page.get_by_role("link", name="New crawl", exact=True).click()
    page.get_by_label("Choose a file").set_input_files(BIRDS)
    page.get_by_role("treeitem", name="wader").click()
    press(page, "Only this branch")
    page.get_by_role("checkbox", name="oystercatcher").uncheck()
    expect(page.locator(".summary")).to_contain_text("concepts: wader, without oystercatcher")
    page.get_by_label("Start pages").fill("town")
    page.get_by_text("More options").click()
    page.get_by_label("Judge by meaning").uncheck()
    page.get_by_label("Seconds between").fill("0")
    press(page, "Start the crawl")
    expect(page.get_by_role("alert")).to_contain_text("holds no URL")
    page.get_by_label("Start pages").fill(f"{site.url()} our town")
    press(page, "Start the crawl")

    state = page.locator(".state")
    expect(state).to_have_text("Running")
    expect(page.locator(".card", has_text="Last fetched")).to_contain_text("Home")
    press(page, "Pause")
    expect(state).to_have_text("Paused")
    held.set()
    crawl = semcrawl.Crawl(workspace / "birds")
    topic = crawl.query("MATCH (c:Concept) WHERE c.weight > 0.5 RETURN c.label AS label")
    assert {row["label"] for row in topic} & {"curlew", "oystercatcher", "owl"} == {"curlew"}

    tab(page, "Frontier")
    page.locator(".waiting", has_text="/bus").get_by_role("button", name="Skip").click()
    expect(page.locator(".waiting", has_text="/bus")).to_have_count(0)
    tab(page, "Overview")
    press(page, "Resume")
    page.get_by_label("More start pages").fill(site.url("/unlinked"))
    press(page, "Resume")
    expect(state).to_have_text("Finished")
    expect(page.locator(".figure").first).to_contain_text("of 6 fetched")
    assert "/bus" not in {request.path for request in site.log}

    tab(page, "Pages")
    page.get_by_role("searchbox").fill('"other waders"')
    expect(page.locator(".result h2")).to_have_text([ATTACK])
    page.get_by_role("link", name=ATTACK).click()
    expect(page.locator(".matches mark")).to_have_text(["other waders"])
    expect(page.locator(".trail li").last).to_contain_text("by the link “curlews”")
    expect(page.locator("img")).to_have_count(0)

    tab(page, "Search")
    press(page, "Build the index")
    expect(page.get_by_text(re.compile("Without an index|is being built"))).to_have_count(0)
    page.get_by_role("searchbox").fill("What hunts voles?")
    page.keyboard.press("Enter")
    page.locator(".result").first.get_by_role("link", name="Barn owl").click()
    expect(page.locator(".matches mark").first).to_be_in_viewport()

    tab(page, "Export")
    rows = table(downloaded(page, "Download the pages"))
    assert {row["url"] for row in rows} == {row["url"] for row in crawl.pages()} != set()
    page.get_by_label("Markdown").check()
    page.get_by_label("Which").select_option("all")
    archive = downloaded(page, "Download the pages")
    assert archive.suggested_filename == "birds.zip"
    assert sum(name.endswith(".md") for name in ZipFile(archive.path()).namelist()) >= 6
    assert len(report_data(downloaded(page, "Download the report").path())["pages"]) == 6


def test_the_first_form_keeps_what_it_holds_when_its_tab_is_clicked(chromium, tmp_path, expect):
    with serving(cwd=tmp_path) as served, chromium.new_page() as page:
        page.goto(served.address)
        page.get_by_label("Name", exact=True).fill("waders")
        tab(page, "New crawl")
        page.get_by_label("Choose a file").set_input_files(BIRDS)
        expect(page.get_by_role("treeitem", name="wader")).to_be_visible()
        expect(page.get_by_label("Name", exact=True)).to_have_value("waders")


def test_words_are_expanded_in_the_sense_that_is_chosen(page, expect):
    page.get_by_role("link", name="New crawl", exact=True).click()
    page.get_by_label("Or some words").fill("crane")
    page.keyboard.press("Enter")
    meaning = page.get_by_label("The meaning of “crane”")
    meaning.select_option(meaning.locator("option", has_text="wading bird").get_attribute("value"))
    expect(page.get_by_role("checkbox", name="whooping crane")).to_be_checked()
    page.get_by_role("treeitem", name="whooping crane").focus()
    page.keyboard.press("Space")
    expect(page.locator(".summary")).to_have_text("1 of 2 concepts, without whooping crane")
    expect(page.get_by_label("Name", exact=True)).to_have_value("crane")


def test_a_query_gives_a_table_or_a_graph_on_either_store(
    page, served, serve, crawl, workspace, out, store_uri, expect
):
    site = serve({"/": html("Home", TRAINS, ["/owl"]), "/owl": html("Barn owl", OWL)})
    done = crawl(site.url(), out=workspace / out.name, store=store_uri)
    page.goto(f"{served.origin}/crawls/{out.name}#query")
    page.get_by_label("Cypher").fill("MATCH (p:Page {crawl: $crawl, title: $title}) RETURN p")
    page.get_by_label("$title").fill("Home")
    press(page, "Run")
    press(page, "Graph")
    for node in ("Home", "Barn owl"):
        press(page, node)
        press(page, "Add its neighbours")
    expect(page.get_by_role("button", name="bird of prey", exact=True)).to_be_visible()
    page.get_by_role("link", name="Open it").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Barn owl")
    page.go_back()
    expect(page.get_by_role("button", name="bird of prey", exact=True)).to_be_visible()

    page.get_by_label("A common question").select_option("top-pages")
    expect(page.locator("tbody tr").first).to_contain_text("Barn owl")
    assert table(downloaded(page, "Download as CSV"))[0]["url"] == site.url("/owl")
    page.get_by_label("Cypher").fill("MATCH (p:Page) DELETE p")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("read", re.IGNORECASE))
    page.goto("about:blank")
    done.delete()


def test_the_registry_is_curated(page, served, maritime, expect):
    page.goto(f"{served.origin}/crawls/maritime#services")
    railways = page.locator(".service", has_text="Railway Papers")
    railways.get_by_role("button", name="Reject").click()
    expect(railways).to_have_count(0)
    scholar = page.locator(".service", has_text="Northhaven")
    scholar.get_by_role("button", name="Edit").click()
    page.get_by_label("Run by").fill('=The "Library", Northhaven')
    page.get_by_label("Subjects").fill("zeppelin")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_have_text(re.compile("^The crawl's topic has no concept"))
    page.get_by_label("Subjects").fill("lighthouse")
    press(page, "Save")
    expect(scholar.locator(".chip")).to_have_text(["lighthouse"])

    [row] = maritime.registry(concept="lighthouse", status="verified")
    assert row["agent"] == '=The "Library", Northhaven'
    assert [row["collection"] for row in maritime.registry(status="rejected")] == ["Railway Papers"]
    tab(page, "Export")
    rows = table(downloaded(page, "As CSV"))
    assert [row["id"] for row in rows] == [row["id"] for row in maritime.registry()]
    assert "dcat:DataService" in downloaded(page, "As DCAT").path().read_text()


def test_every_section_fits_a_phone(page, served, maritime, expect):
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(f"{served.origin}/crawls/maritime")
    expect(page.locator(".figure")).to_have_count(4)
    for name in page.get_by_role("navigation").get_by_role("link").all_inner_texts():
        tab(page, name)
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, name
        assert not re.search("NaN|undefined|\\[object", page.locator("body").inner_text()), name


def test_pages_are_judged_by_keyboard(page, served, workspace, expect):
    settings = semcrawl.Settings.from_file(EXAMPLES / "birds.toml")
    crawl = semcrawl.crawl(out=workspace / "judged", settings=settings, max_pages=30)
    page.goto(f"{served.origin}/crawls/judged#judge")
    address, asked = page.locator(".asked[aria-busy=false] .address"), []
    for key in "ysnyy":
        asked.append(address.inner_text())
        page.keyboard.press(key)
        expect(address).not_to_have_text(asked[-1])
    expect(page.get_by_text("4 answers")).to_be_visible()
    page.keyboard.press("u")
    expect(address).to_have_text(asked[-1])
    expect(page.get_by_text("3 answers")).to_be_visible()
    given = {asked[0]: "relevant", asked[2]: "irrelevant", asked[3]: "relevant"}
    assert {row["url"]: row["label"] for row in crawl.labels()} == given

    tab(page, "Pages")
    page.get_by_role("searchbox").fill("brant")
    expect(page.locator(".result")).to_have_count(len(crawl.pages(search="brant")))
    page.locator(".result h2").get_by_role("link", name="Brent goose").click()
    press(page, "Does a marked word mean something else?")
    page.get_by_label("In this crawl").select_option("“brant” does not mean brent goose")
    press(page, "Reject it")
    expect(page.locator("mark.concept", has_text="brant")).to_have_count(0)
    expect(page.get_by_role("dialog")).to_have_count(0)
    refusal = page.get_by_role("button", name="Not relevant")
    was_given = refusal.get_attribute("aria-pressed") == "true"
    page.keyboard.press("n")
    expect(refusal).to_have_attribute("aria-pressed", str(not was_given).lower())

    tab(page, "Export")
    rows = table(downloaded(page, "Download the answers"))
    assert [row["label"] for row in rows] == [row["label"] for row in crawl.labels()]
    assert [row["wording"] for row in rows if row["label"] == "rejected"] == ["brant"]
