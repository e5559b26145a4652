"""OWL/XML, functional and Manchester syntax, which Horned-OWL turns into RDF."""

from ontologies.errors import syntax_error
from ontologies.graph import Graph
from ontologies.readers.rdf import read_rdf
from ontologies.sniff import Syntax

_FORMATS = {Syntax.OWL_XML: "owx", Syntax.FUNCTIONAL: "ofn", Syntax.MANCHESTER: "omn"}


def read_owl(data: bytes, syntax: Syntax, name: str, base: str) -> Graph:
    import pyhornedowl

    try:
        ontology = pyhornedowl.open_ontology_from_string(data.decode(), _FORMATS[syntax])
    except ValueError as error:
        raise syntax_error(name, None, syntax, str(error)) from None
    return read_rdf(ontology.save_to_string("rdf").encode(), Syntax.RDF_XML, name, base)
