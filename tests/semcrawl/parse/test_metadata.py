import json

import pytest

from tests.support.pages import read

BY = "https://creativecommons.org/licenses/by/4.0/"


def json_ld(source):
    return f'<script type="application/ld+json">{source}</script>'


def test_dublin_core_and_highwire_keep_repeated_fields_in_order():
    found = read(
        '<meta name=DC.Creator content="Roe, J."><meta name=dcterms.creator content="Poe, E.">'
        "<meta name=citation_doi content=10.1/x><meta name=citation_date content=2019/05/12>"
        '<meta name=generator content="Press 3"><meta property=og:description content=About>'
    ).metadata
    assert found == {
        "description": "About",
        "author": "Roe, J.",
        "generator": "Press 3",
        "published": "2019/05/12",
        "dublin_core": {"creator": ["Roe, J.", "Poe, E."]},
        "highwire": {"doi": ["10.1/x"], "date": ["2019/05/12"]},
    }


@pytest.mark.parametrize(
    "wrapper",
    ["%s", "[%s]", '{"@graph": [%s]}', "<!-- %s -->", "//<![CDATA[\n[%s]\n//]]>", "%s;"],
)
def test_json_ld_is_read_however_it_is_wrapped(wrapper):
    item = {"@type": "Dataset", "name": "Stars", "datePublished": "2020"}
    found = read(json_ld("{broken") + json_ld(wrapper % json.dumps(item))).metadata
    assert found == {"schema_org": [item], "published": "2020"}


def test_microdata_takes_the_shape_of_json_ld():
    found = read(
        "<div itemscope itemtype=https://schema.org/Book><h1 itemprop=name>Comets</h1>"
        "<p itemprop=author itemscope itemtype=https://schema.org/Person><b itemprop=name>Jo</b>"
        "<p><time itemprop=datePublished datetime=1999>then</time></div>"
    ).metadata
    author = {"@type": "Person", "name": "Jo"}
    book = {"@type": "Book", "name": "Comets", "author": author, "datePublished": "1999"}
    assert found["schema_org"] == [book]


@pytest.mark.parametrize(
    "page",
    [
        f"<link rel=license href={BY}>",
        f'<a rel="license nofollow" href={BY}>CC BY</a>',
        f"<meta name=DC.rights content={BY}>",
        json_ld(json.dumps({"license": BY})),
    ],
)
def test_a_stated_licence_is_kept(page):
    assert read(page).metadata["license"] == BY


def test_text_mining_opt_outs_are_kept():
    found = read("x", "text/plain", tdm_reservation="1", tdm_policy="/p", x_robots_tag="noai")
    assert found.metadata == {"opt_out": ["tdm-reservation", "noai"], "tdm_policy": "/p"}
    assert read("<meta name=tdm-reservation content=0>", tdm_reservation="1").metadata == {}


def test_metadata_is_bounded_and_clean():
    metas = "".join(f'<meta name=dc.f{n} content="{"x" * 5000}">' for n in range(200))
    deep = '{"name": "a\\u0000b", "part": ' + "[" * 500 + "]" * 500 + "}"
    found = read(metas + json_ld(deep)).metadata
    assert len(json.dumps(found)) < 20_000
    assert found["schema_org"][0]["name"] == "ab"
