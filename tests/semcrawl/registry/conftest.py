import pytest

from tests.support.repositories import by_path, landing


@pytest.fixture
def survey(crawl):
    """Crawls for services, never leaving the seeds' hosts."""
    return lambda *seeds, **settings: crawl(
        *seeds, **{"find_services": True, "scope": "host", "retries": 0} | settings
    )


@pytest.fixture
def services(serve, survey):
    """The registry of one site, by path. Unless it has a home page, that is made of `page`."""

    def run(routes, links=(), **page):
        site = serve({"/": landing("Field station", "", links, **page), **routes})
        return by_path(survey(site.url()).registry(), site)

    return run
