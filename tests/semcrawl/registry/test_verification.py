"""What a probe makes of each kind of reply, and the limits that it keeps to."""

import signal
import threading

import pytest

import semcrawl
from semcrawl.registry import probes
from tests.support import repositories as make
from tests.support.crawls import QUICK, start_command
from tests.support.repositories import by_path, landing, oai, studies, xml
from tests.support.web import Reply, redirect

BOMB = (
    f'<!DOCTYPE x [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><OAI-PMH xmlns="{make.OAI}">&b;</OAI-PMH>'
)
IDENTIFY = "?verb=Identify"
OWS = '<ExceptionReport xmlns="http://www.opengis.net/ows"><ExceptionText>Down</ExceptionText></ExceptionReport>'
LOGIN_BOX = landing("Not found", "Sorry. " * 400, body='<input type="password">')

FAULTS = {
    f"/entities{IDENTIFY}": (xml(BOMB), "failed", "unsafe XML: it declares entities"),
    f"/cut{IDENTIFY}": (xml("<OAI-PMH><Identify>"), "failed", "malformed XML"),
    f"/huge{IDENTIFY}": (xml("<a/>" * 30_000), "failed", "too large"),
    f"/error{IDENTIFY}": (make.oai_error("badVerb"), "failed", "OAI-PMH error: badVerb"),
    f"/alien{IDENTIFY}": (xml("<OAI-PMH><Identify/></OAI-PMH>"), "failed", "wrong reply"),
    f"/hollow{IDENTIFY}": (make.oai_reply("<Identify/>"), "failed", "wrong reply"),
    f"/empty{IDENTIFY}": (Reply(""), "failed", "wrong reply: empty"),
    f"/soft{IDENTIFY}": (LOGIN_BOX, "failed", "wrong reply: an HTML page"),
    f"/forbidden{IDENTIFY}": (Reply("No", 403), "needs-login", "HTTP 403"),
    f"/form{IDENTIFY}": ("<html><input type=password>", "needs-login", "answers with a login form"),
    f"/away{IDENTIFY}": (redirect("http://elsewhere.invalid/"), "blocked", "out of scope"),
    f"/wall{IDENTIFY}": (redirect("http://id.invalid/idp/profile"), "needs-login", "redirects to"),
    "/geo?service=CSW": (xml(OWS), "failed", "OGC exception: Down"),
    "/api/3/action/status_show": (make.as_json({"success": False}), "failed", "CKAN error"),
    "/q?query=ASK%7B%7D": (make.as_json({"boolean": "yes"}), "failed", "wrong reply"),
    "/openapi.json": (Reply("{", type="application/json"), "failed", "malformed JSON"),
    "/swagger.json": (make.as_json({"swagger": "2.0", "info": 7}), "failed", "wrong reply"),
    "/opensearch.xml": (make.resourcesync("description"), "failed", "wrong reply"),
    "/capabilitylist.xml": (xml("<urlset/>"), "failed", "wrong reply"),
    "/catalog.ttl": (Reply("<http://www.w3.org/ns/dcat#> ."), "failed", "malformed RDF"),
    "/iiif/1/manifest": (make.as_json({"name": "An app", "@context": 3}), "failed", "wrong reply"),
}


def test_a_bad_reply_fails_its_own_candidate_with_the_reason(serve, survey):
    routes = {url.partition("?")[0]: reply for url, (reply, _, _) in FAULTS.items()}
    links = dict.fromkeys([*FAULTS, f"/good{IDENTIFY}"], "Use")
    site = serve({"/": landing("Home", "", links), "/good": oai("Good"), **routes})
    rows = by_path(survey(site.url(), max_bytes=100_000).registry(), site)
    assert rows.pop("/good")["status"] == "verified"
    assert len(rows) == len(FAULTS)
    for url, (_, status, reason) in FAULTS.items():
        row = rows[url.partition("?")[0].removesuffix("/action/status_show")]
        assert (url, row["status"], row["evidence"][: len(reason)]) == (url, status, reason)
        assert row["checked_at"]


def test_a_sample_follows_resumption_tokens_past_deleted_records_but_not_for_ever(serve, survey):
    repository = oai("Deep", [None] * 10 + studies("dunlin", 990), page=10)
    site = serve({"/": landing("Home"), "/oai": repository})
    (row,) = survey(site.url()).registry()
    assert (row["subjects"], row["details"]["records"]) == (["dunlin"], 1000)
    assert row["evidence"] == "Identify answered; ListRecords gave 20 records"
    assert sum("ListRecords" in path for path in site.paths) == 3


def test_an_empty_repository_can_be_harvested_and_a_broken_one_cannot(services):
    routes = {"/a": oai("Empty"), f"/b{IDENTIFY}": oai("Broken"), "/b": Reply("", 500)}
    rows = services(routes, {f"/a{IDENTIFY}": "", f"/b{IDENTIFY}": ""})
    assert [rows[path]["details"]["harvestable"] for path in ("/a", "/b")] == [True, False]
    assert "HTTP 500" in rows["/b"]["evidence"]


def test_the_ways_to_one_endpoint_are_one_service(services):
    routes = {
        "/old": redirect("/new"),
        **dict.fromkeys(["/new", "/new/", "/mirror"], oai("One", base_url="http://x/")),
    }
    assert list(services(routes, {path + IDENTIFY: "" for path in routes})) == ["/new"]


def test_an_sru_server_that_must_be_asked_to_explain_is_asked(services):
    server = make.sru("Shelf", studies("gannet"), explains_unasked=False)
    (row,) = services({"/sru": server}).values()
    assert (row["status"], row["version"], row["subjects"]) == ("verified", "1.2", ["gannet"])


def test_an_endpoint_out_of_scope_is_blocked_until_the_scope_is_wider(serve, survey):
    other = serve({"/oai": oai("Other")})
    site = serve({"/": landing("Home", links={other.url(f"/oai{IDENTIFY}"): "Harvest"})})
    crawl = survey(site.url())
    assert [(r["status"], r["evidence"]) for r in crawl.registry()] == [
        ("blocked", "out of scope: see --scope")
    ]
    assert other.log == []
    crawl.resume(scope="domain", allow_private=True)
    assert [row["status"] for row in crawl.registry()] == ["verified"]


def test_the_address_guard_holds_for_probes(serve, survey):
    other = serve({"/oai": oai("Other")}, address="127.0.0.2")
    site = serve({"/": landing("Home", links={other.url(f"/oai{IDENTIFY}"): "Harvest"})})
    (row,) = survey(site.url(), scope="any").registry()
    assert (row["status"], row["evidence"].partition(":")[0]) == ("blocked", "private address")
    assert other.log == []


def test_a_host_gets_only_so_many_probes_a_run_and_none_twice(serve, survey, monkeypatch):
    monkeypatch.setattr(probes, "MAX_PROBES", 12)
    site = serve({"/": landing("Home", links={f"/{n}{IDENTIFY}": "" for n in range(15)})})
    crawl = survey(site.url())
    assert len(site.paths) == 1 + 12
    assert len(crawl.registry(status="candidate")) == 3
    crawl.resume()
    assert len(crawl.registry(status="failed")) == 15
    assert len(site.paths) == len(set(site.paths))


def test_an_interrupt_keeps_what_is_verified_and_resume_does_the_rest(serve, out):
    reached, released = threading.Event(), threading.Event()

    def slow(handler):
        reached.set()
        released.wait(60)
        return oai("Slow")(handler)

    links = {f"/a{IDENTIFY}": "", f"/b{IDENTIFY}": ""}
    site = serve({"/": landing("Home", "", links), "/a": oai("Quick"), "/b": slow})
    process = start_command("crawl", site.url(), *QUICK, "--find-services", "--out", out)
    assert reached.wait(120)
    process.send_signal(signal.SIGINT)
    _, errors = process.communicate()
    released.set()
    assert process.returncode == 130, errors
    crawl = semcrawl.Crawl(out)
    assert [row["status"] for row in crawl.registry()] == ["verified", "candidate"]
    crawl.resume()
    assert [row["status"] for row in crawl.registry()] == ["verified", "verified"]
    assert site.paths.count(f"/a{IDENTIFY}") == 1


def test_a_recheck_reports_what_changed_and_remembers_what_a_dead_service_was(serve, survey):
    site = serve(
        {"/": landing("Home"), "/oai": oai("Waders", studies("curlew")), "/sparql": make.sparql}
    )
    crawl = survey(site.url())
    first_seen = by_path(crawl.registry(), site)["/oai"]["first_seen"]
    site.routes |= {"/oai": Reply("Gone", 410), "/sru": make.sru("Shelf")}
    rows = by_path(crawl.registry(recheck=True), site)
    assert {path: row["change"] for path, row in rows.items()} == {
        "/oai": "verified -> failed (HTTP 410)",
        "/sparql": None,
        "/sru": "new, verified",
    }
    dead = rows["/oai"]
    assert (dead["name"], dead["subjects"], dead["first_seen"]) == (
        "Waders",
        ["curlew"],
        first_seen,
    )


@pytest.mark.parametrize("filters", [{"concept": "curlw"}, {"protocol": "z39"}, {"status": "ok"}])
def test_a_bad_filter_is_refused_before_anything_is_probed(serve, survey, filters):
    site = serve({"/": landing("Home")})
    crawl, site.log[:] = survey(site.url()), []
    with pytest.raises(semcrawl.InputError, match=r"Did you mean 'curlew'|Choose from"):
        crawl.registry(recheck=True, **filters)
    assert site.log == []
