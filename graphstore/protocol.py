"""What the crawler may ask of a store."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from graphstore import model
from graphstore.chunks import ChunkStore
from graphstore.control import Control
from graphstore.items import ItemStore
from graphstore.model import Answer, Batch, Counts, CrawlInfo, Entry, Head, Link, Page, State
from graphstore.registry import CheckNode, RecordNode, Registry


class Store(Protocol):
    """One crawl's graph. Any thread may call it, one at a time.

    Both stores give equal results in equal order, floats included. An edge to a page or a
    concept that the store does not hold is left out. Lone surrogates in text become U+FFFD.
    """

    @property
    def chunks(self) -> ChunkStore: ...

    @property
    def records(self) -> ItemStore[RecordNode]: ...

    @property
    def checks(self) -> ItemStore[CheckNode]: ...

    def leased(self, holder: str) -> AbstractContextManager[None]:
        """Be the one writer for the length of the block, or raise `StoreBusy`.

        Every write but `steer` is fenced: it fails if another handle has taken the lease.
        """

    def snapshot(self) -> AbstractContextManager[None]:
        """For a reader. Within the block, no read mixes states of two `Control.generation`s.

        The embedded store shows the graph as it was at the start. Neo4j has no snapshots, so it
        shows commits as they come, and raises once the generation has changed.
        """

    def control(self) -> Control:
        """The control record, without a lease that has expired or whose holder has died."""

    def update_control(self, update: Callable[[Control], object], *, fenced: bool = True) -> None:
        """Have `update` change the record in place, atomically. It may be called again."""

    def info(self) -> CrawlInfo: ...

    def put_info(self, info: CrawlInfo) -> None:
        """Replace the `Crawl` node with one of the same name and id."""

    def is_outdated(self) -> bool:
        """Whether it has an earlier format, or lacks a column. Until `migrate`, only read it."""

    def migrate(self) -> None:
        """Bring it up to today's format. If that is cut short, it can be run again."""

    def memo(self, name: str) -> Any:
        """The value last committed under this name, or None."""

    def memos(self) -> dict[str, Any]: ...

    def heads(self, hosts: Collection[str] | None = None) -> dict[str, Head]:
        """The best unclaimed queued URL of each of these hosts (or all) that has one."""

    def claim(self, wanted: Mapping[str, int]) -> list[Entry]:
        """Claim each host's best queued URLs, at most `wanted[host]` of them.

        A claimed URL stays queued until its page is committed, but is not handed out again.
        The result is grouped by host in the order of `wanted`, best first.
        """

    def release(self, urls: Collection[str] | None = None) -> None:
        """Give these claims (or all) back to the frontier."""

    def entries(self, urls: Collection[str]) -> dict[str, Entry]:
        """Those of the URLs that are known, in any state, with their in-link totals.

        The lease's holder may see another handle's `steer` only after its own next write.
        """

    def queued(self, limit: int, *, after: int | None = None) -> list[Entry]:
        """The best unclaimed queued URLs; with `after`, the next ones by `order` instead."""

    def commit(self, batch: Batch) -> None: ...

    def steer(self, priorities: Mapping[str, float | None]) -> int:
        """Pin the priorities of queued or already steered URLs, or skip those given None.

        A failed URL that is given a priority is queued again, and keeps its reason and content.
        Returns how many changed, and adds one to the memo `steered`. It is safe to call from
        another process while a crawl runs.
        """

    def steered(self) -> dict[str, float | None]:
        """The steered URLs, as `steer` takes them. Committing a URL's `Page` ends its steering."""

    def edited_priorities(self) -> dict[str, Any]:
        """By URL, what a user has put in place of a queued page's priority. It may be anything.

        Only both ends of the frontier are searched, where all that is no number sorts too. A page
        with an edit counts as steered whether it is given here or not.
        """

    def counts(self) -> Counts:
        """From totals that every write keeps up to date."""

    def recount(self) -> None:
        """Count the pages anew, since a user may have deleted or changed some in the graph."""

    def page(self, url: str) -> Page | None: ...

    def find(self, lookups: Collection[model.Lookup]) -> list[Page]:
        """The pages that any of these asks for, each once, by `seq`, and without their text."""

    def pages(
        self,
        states: Collection[State] | None = None,
        *,
        concepts: Collection[str] | None = None,
        min_relevance: float | None = None,
        since: int = 0,
        text: bool = True,
    ) -> Iterator[Page]:
        """Stream pages by `seq`, then those without one by `order`. Commits may go on meanwhile.

        `concepts` keeps those that mention any of these IRIs. `since` is the first `seq`.
        """

    def links(self, *, source: str | None = None, target: str | None = None) -> Iterator[Link]:
        """Stream links by their source's `seq`, then in the order they were committed."""

    def nodes(self, label: str) -> Iterator[Any]:
        """The nodes with one of the labels in `schema.NODE_SETS`."""

    def put_nodes(self, **groups: Iterable[Any]) -> None:
        """Replace all the nodes that have these labels."""

    def concepts(self) -> Iterator[model.ConceptNode]: ...

    def put_concepts(self, concepts: Iterable[model.ConceptNode]) -> None:
        """Replace the concepts. Edges to one that stays are kept."""

    def lattice(self) -> list[model.FormalConcept]: ...

    def put_lattice(self, lattice: Sequence[model.FormalConcept]) -> None: ...

    def registry(self) -> Registry: ...

    def put_registry(self, registry: Registry) -> None: ...

    def query(self, cypher: str, parameters: Mapping[str, Any], timeout: float) -> Answer:
        """Answer a read-only query, with `$crawl` bound to the crawl's name."""

    def delete(self) -> None:
        """Remove this crawl, and nothing else."""

    def close(self) -> None: ...
