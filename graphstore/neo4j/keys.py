"""The short keys by which a crawl's nodes are found."""

from dataclasses import dataclass
from hashlib import blake2b

from graphstore.values import clean


def _digest(text: str) -> str:
    return blake2b(clean(text).encode(), digest_size=16).hexdigest()


def crawl_key(name: str) -> str:
    """Made of the name alone, so that the constraint on keys keeps names unique."""
    return _digest(f"Crawl {name}")


@dataclass(frozen=True)
class Keys:
    """The keys of one crawl."""

    name: str
    scope: str
    """Drawn when the crawl is created, so that a later crawl of that name shares no key with it."""

    @property
    def crawl(self) -> dict[str, str]:
        """The parameters that find the `Crawl` node."""
        return {"key": crawl_key(self.name), "scope": self.scope}

    def node(self, label: str, name: str) -> str:
        return _digest(f"{self.scope} {label} {name}")

    def page(self, url: str) -> str:
        return self.node("Page", url)

    def host(self, host: str) -> str:
        return self.node("host", host)

    def shelf(self, label: str = "Page") -> str:
        return self.node("shelf", label)
