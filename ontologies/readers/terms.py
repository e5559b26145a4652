"""A plain list of terms, or a table of term, broader and synonyms."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from ontologies.errors import OntologyError
from ontologies.graph import SKOS, TYPE, Graph, Text
from ontologies.sniff import unsupported
from ontologies.text import Row, Table, read_table

NAMESPACE = "urn:term:"
"""The same for every file, so that a term keeps its IRI when its list is renamed or merged."""
MAX_TERM_LENGTH = 300

_HEADINGS = {
    "term": "terms, label, name, concept, concepts, keyword, keywords, prefLabel, skos:prefLabel,"
    " preferred label, preferred term, descriptor, subject, topic, heading",
    "broader": "broader term, broader terms, broader concept, skos:broader, BT, parent, parents,"
    " parent term, parent id, is_a, subclass of",
    "synonyms": "synonym, altLabel, altLabels, alt labels, skos:altLabel, alternative labels,"
    " aliases, variants, UF, used for, use for",
    "definition": "definitions, skos:definition, description, scope note",
    "related": "related term, related terms, skos:related, RT, see also",
    "narrower": "narrower term, narrower terms, skos:narrower, NT, children",
    "id": "iri, uri, identifier, class id, concept uri, code",
    "language": "lang",
    "obsolete": "deprecated",
}
_COLUMNS = {name: headings.split(", ") for name, headings in _HEADINGS.items()}
_BY_POSITION = {"term": 0, "broader": 1, "synonyms": 2}
_BULLET = re.compile(r"^(?:[-*•–]|\d{1,4}[.)])\s+")
_TITLE = re.compile(
    r".*:$|.*\b(?:terms|keywords|concepts|topics|(?:term|word) ?list|list of|exported|generated"
    r" (?:on|by))\b",
    re.IGNORECASE,
)
_MAX_TITLE_ROWS = 3


def read_terms(text: str, name: str) -> Graph:
    graph = Graph()
    table = _without_title(read_table(text, _COLUMNS), name, graph.notices)
    columns = table.columns or _BY_POSITION
    entries = list(_entries(table, columns, name, graph.notices))
    if sum(_is_sentence(term) for term, _ in entries) > len(entries) / 2:
        raise unsupported(name, "holds sentences, where a list has one term on each line")

    known: dict[str, str] = {}
    iris = []
    for term, row in entries:
        identifier = row.cell(columns.get("id"))
        iris.append(iri := identifier if "://" in identifier else _iri(identifier or term))
        known.setdefault(term.casefold(), iri)
        if identifier:
            known[identifier.casefold()] = iri
        language = row.cell(columns.get("language")).lower()
        graph.add(iri, TYPE, SKOS + "Concept")
        graph.add(iri, SKOS + "prefLabel", Text(term, language))
        graph.add(iri, SKOS + "definition", Text(row.cell(columns.get("definition")), language))
        if row.cell(columns.get("obsolete")).lower() in ("true", "yes", "1"):
            graph.add(iri, NAMESPACE + "deprecated", Text("true"))
        for cell in _synonym_cells(row, table, columns):
            for synonym in _values(cell):
                graph.add(iri, SKOS + "altLabel", Text(synonym, language))

    for iri, (_, row) in zip(iris, entries, strict=True):
        for tie in ("broader", "narrower", "related"):
            cell = " ".join(row.cell(columns.get(tie)).split(" "))
            for other in [cell] if cell.casefold() in known else _values(cell):
                if other.casefold() not in known and "://" not in other:
                    # People name a broader term without giving it a row of its own.
                    known[other.casefold()] = _iri(other)
                    graph.add(_iri(other), TYPE, SKOS + "Concept")
                    graph.add(_iri(other), SKOS + "prefLabel", Text(other))
                graph.add(iri, SKOS + tie, known.get(other.casefold(), other))
    return graph


def _without_title(table: Table, name: str, notices: list[str]) -> Table:
    """With no header to show where the terms start, a title has to be told by its looks."""
    if table.header or len(table.rows) < 2:
        return table
    rows = table.rows
    gaps = [i for i in range(1, len(rows)) if rows[i].line > rows[i - 1].line + 1]
    set_apart = gaps[0] if len(gaps) == 1 and gaps[0] <= _MAX_TITLE_ROWS else 0
    count = 0
    if _TITLE.match(rows[0].cells[0]) and len(rows[0].cells) == 1:
        count = set_apart if 0 < set_apart < len(rows) / 2 else 1
    if count:
        notices.append(
            f"{name}, line {rows[0].line}: took {rows[0].cells[0]!r} for a title. If it is a term,"
            " put the heading `term` on a line above it."
        )
    return table._replace(rows=rows[count:])


def _entries(
    table: Table, columns: dict[str, int], name: str, notices: list[str]
) -> Iterator[tuple[str, Row]]:
    for row in table.rows:
        term = _BULLET.sub("", " ".join(row.cell(columns["term"]).split()))
        if len(term) > MAX_TERM_LENGTH:
            raise OntologyError(
                f"{name}, line {row.line}: a term is longer than the limit of {MAX_TERM_LENGTH}"
                " characters. A list has one term on each line."
            )
        if term:
            yield term, row
        else:
            notices.append(f"{name}, line {row.line}: skipped a row that has no term.")


def _synonym_cells(row: Row, table: Table, columns: dict[str, int]) -> Sequence[str]:
    """Synonyms in the last column spill into further cells when they share its delimiter."""
    if "synonyms" not in columns:
        return ()
    start = columns["synonyms"]
    is_last = table.header is None or start == len(table.header.cells) - 1
    return row.cells[start:] if is_last else row.cells[start : start + 1]


def _values(cell: str) -> list[str]:
    """A cell's values, split at `|`, `;` or line ends, else at commas: not in `2,4-D`."""
    parts = re.split(r"[|;\n]", cell)
    if len(parts) == 1:
        parts = re.split(r"(?<!\d),|,(?!\d)", cell)
    return [" ".join(part.split()) for part in parts if part.strip()]


def _is_sentence(term: str) -> bool:
    length = len(term.split())
    return length > 12 or (length > 4 and term.endswith((".", "!", "?")))


def _iri(term: str) -> str:
    return NAMESPACE + quote(term.replace(" ", "_"), safe="")
