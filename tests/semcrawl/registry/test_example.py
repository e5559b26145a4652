"""The bundled example, and the cookbook's queries on it."""

import semcrawl
from examples.registry.pack_web import HERE, packed
from semcrawl.settings import Settings


def test_the_archive_holds_the_example_web_as_it_is():
    assert (HERE / "web.warc").read_bytes() == packed()


def test_the_librarians_questions_have_the_same_answers_on_both_stores(out, store_uri):
    crawl = semcrawl.crawl(
        out=out, settings=Settings.from_file(HERE / "maritime.toml"), store=store_uri
    )
    crawl.registry(curate=HERE / "curation.csv")

    def answer(name, **parameters):
        return [tuple(row.values()) for row in crawl.query(name, parameters)]

    assert answer("services-about", concept="Marine navigation") == [
        ("The Chart Room", "iiif", "http://charts.example/iiif/1/manifest.json", 1.0),
        ("The Wreck Register", "sparql", "http://wrecks.example/sparql", 1.0),
    ]
    assert answer("services-to-chase") == [
        ("http://wrecks.example/catalogue", "failed", "wrong reply: an HTML page, not XML", None),
        ("http://keepers.example/oai", "needs-login", "HTTP 401", None),
    ]
    assert answer("service-coverage")[-2:] == [("marine navigation", 2), ("maritime history", 4)]
    assert [(row[0], row[2], row[4]) for row in answer("collections")] == [
        ("Nets and Harpoons", "Quayside Press", 1),
        ("Northhaven Scholar", "Northhaven University Library", 1),
        ("The Chart Room", "Harbour Trust", 1),
        ("The Lighthouse Keepers' Society", None, 1),
        ("The Wreck Register", None, 2),
    ]
    crawl.delete()
