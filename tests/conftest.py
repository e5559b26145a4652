"""Fixtures that every test may use."""

import os
import uuid
from pathlib import Path

import pytest

import semcrawl
from tests.support.crawls import BIRDS
from tests.support.web import Site

ROOT = Path(__file__).resolve().parent.parent

# NEO4J_URI may name a server with real data. Hide it from the tests, and from what they run.
os.environ.pop("NEO4J_URI", None)


def unavailable(reason):
    """Skip a test that lacks a server, a program or a model. In CI, fail it instead."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def data():
    """The public test data beside the project. It is optional, even in CI; a file of it is not."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip(f"the public test data is not at {folder}")
    return folder


@pytest.fixture(scope="session")
def neo4j_uri():
    """A real server that the tests may write to. `make test` starts one."""
    uri = os.environ.get("SEMCRAWL_TEST_NEO4J_URI")
    return uri or unavailable("no Neo4j: run `make test`, or set SEMCRAWL_TEST_NEO4J_URI")


@pytest.fixture(params=["embedded", "neo4j"])
def store_uri(request):
    """Runs a test on each store: None for the embedded one."""
    return request.getfixturevalue("neo4j_uri") if request.param == "neo4j" else None


@pytest.fixture
def serve():
    """Starts loopback sites that stop with the test."""
    sites = []

    def start(routes=None, **options):
        sites.append(Site(routes, **options))
        return sites[-1]

    yield start
    for site in sites:
        site.close()


@pytest.fixture
def out(tmp_path):
    """A folder for a crawl, whose name no other crawl in the shared Neo4j has."""
    return tmp_path / f"crawl-{uuid.uuid4().hex[:12]}"


@pytest.fixture
def crawl(out):
    """Crawls for the example thesaurus, with no delay and no model."""

    def run(*seeds, **settings):
        defaults = {"out": out, "ontology": BIRDS, "delay": 0, "embeddings": False}
        return semcrawl.crawl(seeds, **defaults | settings)

    return run


def pytest_make_parametrize_id(val, argname):
    """Keep bytes out of test ids, which all workers must agree on: gzip and zip embed the time."""
    return argname if isinstance(val, bytes) else None
