"""A curator's file, and the merging of several crawls."""

import csv
import io

import pytest

from semcrawl import InputError
from tests.support import repositories as make
from tests.support.crawls import run_command
from tests.support.repositories import by_path, landing, oai, studies


@pytest.fixture
def site(serve):
    routes = {
        "/oai": oai("=Waders", studies("curlew")),
        "/sru": make.sru("Shelf", studies("puffin")),
    }
    return serve({"/": landing("Home"), "/sparql": make.sparql, "/hidden": oai("Hidden"), **routes})


@pytest.fixture
def curate(site, tmp_path):
    def apply(crawl, text, *others, encoding="utf-8"):
        (tmp_path / "c.csv").write_text(text.replace("SITE", site.origin), encoding)
        return by_path(crawl.registry(*others, curate=tmp_path / "c.csv"), site)

    return apply


def test_decisions_and_corrections_outlast_a_recheck_and_a_resume(site, survey, curate, store_uri):
    crawl = survey(site.url(), store=store_uri)
    curate(
        crawl,
        "Our decisions\r\nEndpoint;Decision;Subjects;Name;Agent\r\nSITE/sparql;Reject\r\n\r\n"
        'SITE/oai?verb=Identify;accept;"barn owls; Gans";Vögel;The Trust\r\n',
        encoding="utf-16",
    )
    crawl.resume()
    rows = by_path(crawl.registry(recheck=True), site)
    assert rows.keys() == {"/oai", "/sru"}
    assert [rows["/oai"][key] for key in ("decision", "subjects", "name", "agent", "change")] == [
        *("accepted", ["barn owl", "goose"], "Vögel", "The Trust", None)
    ]
    assert "wildfowl" in rows["/oai"]["concepts"]
    assert list(by_path(crawl.registry(status="rejected"), site)) == ["/sparql"]
    crawl.delete()


def test_the_printed_csv_is_a_curation_file_in_which_only_edits_count(site, survey, curate):
    crawl = survey(site.url())
    printed = run_command("registry", crawl.folder, "--format", "csv").stdout
    assert "'=Waders" in printed
    before = by_path(crawl.registry(), site)
    assert curate(crawl, printed) == before

    harvest, query, search = rows = list(csv.DictReader(io.StringIO(printed)))
    harvest["endpoint"], query["concepts"], search["collection"] = "SITE/hidden", "", "Reading room"
    writer = csv.DictWriter(edited := io.StringIO(), list(harvest))
    writer.writeheader()
    writer.writerows(rows)
    after = curate(crawl, edited.getvalue())
    assert curate(crawl, edited.getvalue()) == after
    assert {path: row["status"] for path, row in after.items()} == {
        "/hidden": "candidate",
        "/sparql": "verified",
        "/sru": "verified",
    }
    assert (after["/sparql"]["concepts"], after["/sru"]["collection"]) == ([], "Reading room")
    site.routes["/sru"] = make.sru("Stacks", studies("gannet"))
    assert by_path(crawl.registry(recheck=True), site)["/sru"]["subjects"] == ["gannet"]


def test_a_curator_adds_a_service_and_takes_a_decision_back(site, survey, curate):
    crawl = survey(site.url())
    curate(crawl, "protocol,endpoint,decision\noai-pmh,SITE/hidden,accept\n,SITE/sru,reject")
    assert by_path(crawl.registry(recheck=True), site)["/hidden"]["name"] == "Hidden"
    assert curate(crawl, "endpoint,decision\nSITE/sru,none")["/sru"]["decision"] is None


def test_a_file_with_a_mistake_names_its_line_and_changes_nothing(site, survey, curate):
    crawl = survey(site.url())
    before = crawl.registry()
    for line, message in {
        "SITE/oai,maybe": "line 3: 'maybe' is no decision",
        "SITE/oai,accept,curlw": "line 3: .* Did you mean 'curlew'",
        "SITE/oia,reject": "line 3: the registry has no service at",
        ",reject": "line 3: the endpoint '' is not",
    }.items():
        with pytest.raises(InputError, match=message):
            curate(crawl, f"endpoint,decision,concepts\nSITE/sru,reject\n{line}")
    with pytest.raises(InputError, match="needs a header"):
        curate(crawl, "SITE/sru,reject")
    assert crawl.registry(recheck=False) == before


def test_merged_crawls_list_a_service_once_with_the_best_that_each_knows(
    serve, site, survey, curate, tmp_path
):
    (tmp_path / "terms.txt").write_text("migration\n")
    links = {site.url("/oai?verb=Identify"): "Theirs"}
    neighbour = serve({"/": landing("Next door", "", links), "/oai": oai("Next")})
    first = survey(site.url())
    second = survey(neighbour.url(), out=tmp_path / "second")
    third = survey(site.url(), out=tmp_path / "third", ontology=tmp_path / "terms.txt")
    curate(third, "endpoint,decision,concepts\nSITE/sparql,reject")
    site.routes["/oai"] = oai("Waders", ["Bird migration"])
    third.registry(recheck=True)
    rows = second.registry(first, third.folder)
    assert sorted(by_path(rows, site)) == ["/oai", "/sru", neighbour.url("/oai")]
    shared = by_path(rows, site)["/oai"]
    assert (shared["status"], shared["subjects"]) == ("verified", ["curlew", "migration"])
    assert shared["found_on"] == [neighbour.url(), site.url()]
