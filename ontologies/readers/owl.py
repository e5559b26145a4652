"""OWL/XML, functional and Manchester syntax, which Horned-OWL turns into RDF."""

import html
import re

import pyhornedowl

from ontologies.errors import OntologyError, syntax_error
from ontologies.graph import OWL, RDF, RDFS, XSD, Graph
from ontologies.readers.rdf import read_rdf
from ontologies.sniff import Syntax

MAX_DEPTH = 500
"""The parser recurses, and some thousands of levels would crash the process."""

_FORMATS = {Syntax.OWL_XML: "owx", Syntax.FUNCTIONAL: "ofn", Syntax.MANCHESTER: "omn"}
_PREFIX_FORMS = {
    Syntax.OWL_XML: (r"""<Prefix\b[^>]*\bname\s*=\s*["']{}["']""", '<Prefix name="{}" IRI="{}"/>'),
    Syntax.FUNCTIONAL: (r"Prefix\s*\(\s*{}:", "Prefix({}:=<{}>) "),
    Syntax.MANCHESTER: (r"Prefix:\s*{}:", "Prefix: {}: <{}> "),
}
"""How to find a prefix's declaration, and how to write one."""

_ROOT = re.compile(r"""<(?:\w+:)?Ontology\b(?:[^>"']|"[^"]*"|'[^']*')*+(?<!/)>""")
_RELATIVE_IRI = re.compile(r"""(\sIRI\s*=\s*["']|<(?:\w+:)?IRI>)(?![A-Za-z][\w+.-]*:)([^"'<]+)""")
_NOT_CODE = re.compile(r'"(?:[^"\\]|\\.)*+"|<[^<>\s]*>|#[^\n]*', re.DOTALL)
_STEPS = re.compile(r"[()]|,|\w:\s|\b(?:some|only|min|max|exactly|not|and|or|that)\b")
_LINE = re.compile(r"line_col: \w+\(\((\d+)")
_OFFSET = re.compile(r"Byte(?:Position|Span)\((\d+)")
_REASON = re.compile(r'\w+\("((?:[^"\\]|\\.)*)"')


def read_owl(data: bytes, syntax: Syntax, name: str, base: str) -> Graph:
    text = data.decode()
    if syntax is Syntax.OWL_XML:
        text = _with_absolute_iris(text, base)
    elif _depth(text) > MAX_DEPTH:
        raise OntologyError(f"{name} is nested deeper than the limit of {MAX_DEPTH}.")
    text = _with_standard_prefixes(text, syntax, base)
    try:
        ontology = pyhornedowl.open_ontology_from_string(text, _FORMATS[syntax])  # type: ignore[arg-type]
        triples = ontology.save_to_string("nt")  # type: ignore[arg-type]
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in Rust arrives as no Exception.
        raise _explained(str(error), text, syntax, name) from None
    return read_rdf(triples.encode(), Syntax.TURTLE, name, base)


def _with_absolute_iris(text: str, base: str) -> str:
    """Protégé writes what follows `xml:base`, be it `#A` or `/a.owl#A`; Horned-OWL misreads that."""
    root = _ROOT.search(text)
    for attribute in ("ontologyIRI", "xml:base"):
        if root and (stated := re.search(rf"""{attribute}\s*=\s*["']([^"']+)""", root[0])):
            base = html.unescape(stated[1])
    base = html.escape(base)

    def absolute(match: re.Match[str]) -> str:
        relative = match[2]
        if relative.startswith("#"):
            return match[1] + base.partition("#")[0] + relative
        if relative.startswith("/") or base.endswith(("/", "#")):
            return match[1] + base + relative
        return match[1] + base.rpartition("/")[0] + "/" + relative

    return _RELATIVE_IRI.sub(absolute, text)


def _with_standard_prefixes(text: str, syntax: Syntax, base: str) -> str:
    """OWL 2 lets a file use these undeclared. They go on a line that is there already."""
    declared, declaration = _PREFIX_FORMS[syntax]
    prefixes = {"owl": OWL, "rdf": RDF, "rdfs": RDFS, "xsd": XSD}
    start = 0
    if syntax is not Syntax.OWL_XML:
        own = re.search(r"Ontology\s*[(:]\s*<([^<>\s]+)>", text)
        namespace = own[1] if own else base
        prefixes[""] = namespace if namespace.endswith(("#", "/")) else namespace + "#"
    elif root := _ROOT.search(text):
        start = root.end()
    else:
        return text
    missing = [
        declaration.format(prefix, namespace)
        for prefix, namespace in prefixes.items()
        if not re.search(declared.format(prefix), text)
    ]
    return "".join([text[:start], *missing, text[start:]])


def _depth(text: str) -> int:
    """Counts brackets, and the chains that Manchester syntax nests without any: `p some q some`."""
    chains = [0]
    depth = deepest = 0
    for step in _STEPS.findall(_NOT_CODE.sub(" ", text)):
        if step == "(":
            chains.append(0)
            depth += 1
        elif step == ")":
            depth -= chains.pop() + 1 if len(chains) > 1 else 0
        elif step in ("some", "only", "min", "max", "exactly", "not"):
            chains[-1] += 1
            depth += 1
        else:
            depth -= chains[-1]
            chains[-1] = 0
        deepest = max(deepest, depth)
    return deepest


def _explained(message: str, text: str, syntax: Syntax, name: str) -> OntologyError:
    """Horned-OWL's errors are dumps of Rust values."""
    line = None
    if position := _LINE.search(message):
        line = int(position[1])
    elif offset := _OFFSET.search(message):
        line = text.encode()[: int(offset[1])].count(b"\n") + 1
    stated = _REASON.search(message)
    reason = stated[1] if stated else "something is missing or out of place"
    if reason == "Unexpected EoF":
        reason = "an element is unknown, or lacks a part"
    return syntax_error(name, line, syntax, reason)
