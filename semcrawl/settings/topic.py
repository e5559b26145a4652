"""Settings that say what the crawl is about."""

from semcrawl.settings.base import Group, Strings


class TopicSettings(Group):
    ontology: Strings = ()
    """Ontology files or URLs."""
    concept: Strings = ()
    """Labels or IRIs of the concepts to crawl for. Without any, the whole ontology."""
    topic: Strings = ()
    """Words or synsets to look up in WordNet."""
    example: Strings = ()
    """URLs or files of pages that show what is wanted."""
    exclude: Strings = ()
    """Concepts to leave out, with all that lies under them."""
    language: Strings = ()
    """Language tags of the labels to use. Without any, all."""
    reason: bool = False
    """Classify defined classes with a reasoner first (needs Java)."""
    fetch_imports: bool = False
    """Fetch imports and JSON-LD contexts that are not found beside the ontology."""
    measure: str = "wu-palmer"
    """The similarity measure that weighs the expanded topic."""
