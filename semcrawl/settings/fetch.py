"""Settings for asking the web."""

from pydantic import Field

from semcrawl.settings.base import Group


class FetchSettings(Group):
    delay: float = Field(1.0, ge=0)
    """Seconds between requests to one host. A longer Crawl-delay in robots.txt wins."""
    per_host: int = Field(1, ge=1)
    """Requests under way at once to one host."""
    allow_private: bool = False
    """Follow links to loopback, private and link-local addresses."""
    replay: str | None = None
    """A WARC file to crawl instead of the web."""
    warc: bool = False
    """Keep every response in a WARC file in the crawl folder."""
    render: bool = False
    """Load script-only pages in Chromium (needs the `browser` extra)."""
