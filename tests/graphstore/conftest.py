import pytest

from graphstore.connect import create_store, open_store
from graphstore.errors import MissingCrawl
from tests.support.graph import crawl_info, fill


class Crawls:
    """Makes crawls, and deletes them afterwards."""

    def __init__(self, folder):
        self.folder = folder
        self.made = {}
        self.opened = []

    def create(self, uri, info=None):
        info = info or crawl_info()
        store = create_store(self.folder / info.id, info, uri)
        self.made[store] = (self.folder / info.id, info.name, uri, info.id)
        return store

    def reopen(self, store):
        """A second handle, as another process would have."""
        self.opened.append(open_store(*self.made[store]))
        return self.opened[-1]

    def clear(self):
        for store in [*self.made, *self.opened]:
            store.close()
        for address in self.made.values():
            try:
                open_store(*address).delete()
            except MissingCrawl:
                continue


@pytest.fixture
def crawls(tmp_path):
    crawls = Crawls(tmp_path)
    yield crawls
    crawls.clear()


@pytest.fixture
def store(crawls, store_uri):
    return crawls.create(store_uri)


@pytest.fixture(scope="module", params=["embedded", "neo4j"])
def sample(request, tmp_path_factory):
    """The sample crawl on each store, for tests that only read."""
    uri = request.getfixturevalue("neo4j_uri") if request.param == "neo4j" else None
    crawls = Crawls(tmp_path_factory.mktemp("sample"))
    yield fill(crawls.create(uri))
    crawls.clear()
