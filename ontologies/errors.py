"""The one error that this package raises."""


class OntologyError(Exception):
    """An ontology can't be read, or lacks what was asked of it. The message is for the user."""
