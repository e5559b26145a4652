"""Works out how a file of terms is laid out: list, outline or table, with what title and header."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ontologies.text import DELIMITERS, Row, Table, read_table, split_rows

_HEADINGS = {
    "term": "terms, label, name, concept, concepts, keyword, keywords, prefLabel, skos:prefLabel,"
    " preferred label, preferred term, descriptor, subject, topic, heading,"
    " Begriff, terme, término",
    "broader": "broader term, broader terms, broader concept, skos:broader, BT, parent, parents,"
    " parent term, parent id, is_a, subclass of, Oberbegriff, terme générique, término general",
    "synonyms": "synonym, altLabel, altLabels, alt labels, skos:altLabel, alternative labels,"
    " aliases, variants, UF, used for, use for, Synonyme, synonymes, sinónimos",
    "definition": "definitions, skos:definition, description, scope note",
    "related": "related term, related terms, skos:related, RT, see also",
    "narrower": "narrower term, narrower terms, skos:narrower, NT, children",
    "id": "iri, uri, identifier, class id, concept uri, code",
    "language": "lang",
    "obsolete": "deprecated",
}
_COLUMNS = {name: headings.split(", ") for name, headings in _HEADINGS.items()}
_BY_POSITION = {"term": 0, "broader": 1, "synonyms": 2}

_SURE_TITLE = re.compile(
    r":$|\w.*\b(?:terms|keywords|concepts|topics|vocabulary|glossary|(?:term|word) ?list)\b"
    r"|^(?:list of|terms|keywords|exported|generated (?:on|by))\b",
    re.IGNORECASE,
)
_LIKELY_TITLE = re.compile(
    r"\b(?:list|report|export|thesaurus|taxonomy|ontology|project|crawl|draft|my|our|\d{4})\b",
    re.IGNORECASE,
)
_MAX_TITLE_ROWS = 3


def term_table(text: str, name: str, notices: list[str]) -> Table:
    """The file's terms as a table whose `columns` has at least "term"."""
    table = read_table(text, _COLUMNS)
    if table.header:
        return table
    for key in ("broader", "synonyms"):
        # The terms' own heading can be anything: "species", "disease".
        headed = read_table(text, {key: _COLUMNS[key]} | _COLUMNS)
        if headed.header and len(headed.header.cells) > len(headed.columns):
            first = min(set(range(len(headed.header.cells))) - set(headed.columns.values()))
            return headed._replace(columns=headed.columns | {"term": first})
    rows = _without_title(_headless_rows(text, table), name, notices)
    return Table(rows, dict(_BY_POSITION), None, table.delimiter)


def _headless_rows(text: str, table: Table) -> list[Row]:
    if len(table.rows) == 1:
        return [Row(row.line, (cell,)) for row in table.rows for cell in row.cells if cell]
    for delimiter in dict.fromkeys(table.delimiter + DELIMITERS):
        rows = split_rows(text, delimiter) if delimiter in text else []
        if _is_outline(rows):
            return _from_outline(rows)
        if _names_its_own_terms(rows):
            return rows
    broader = [row.cell(1) for row in table.rows if row.cell(1)]
    # "Diabetes, Type 2" is one term, and "dog, animal" beside "cat, animal" is not.
    as_prose = table.delimiter == "," and not re.search(r",(?! )", text)
    if as_prose and len(set(broader)) == len(broader):
        return split_rows(text, "")
    return table.rows


def _names_its_own_terms(rows: Sequence[Row]) -> bool:
    terms = {row.cells[0].casefold() for row in rows} - {""}
    return any(row.cell(1).casefold() in terms for row in rows)


def _is_outline(rows: Sequence[Row]) -> bool:
    return any(len(row.cells) > 1 for row in rows) and not any(any(r.cells[:-1]) for r in rows)


def _from_outline(rows: Sequence[Row]) -> list[Row]:
    """(term, broader) rows, where a term lies under the last one that is indented less."""
    above: list[Row] = []
    flat = []
    for row in rows:
        while above and len(above[-1].cells) >= len(row.cells):
            above.pop()
        flat.append(Row(row.line, (row.cells[-1], *(up.cells[-1] for up in above[-1:]))))
        above.append(row)
    return flat


def _without_title(rows: list[Row], name: str, notices: list[str]) -> list[Row]:
    """With no header to show where the terms start, a title has to be told by its looks."""
    if len(rows) < 2 or len(rows[0].cells) > 1:
        return rows
    first = rows[0].cells[0]
    if any(row.cell(1).casefold() == first.casefold() for row in rows):
        return rows
    gaps = [i for i, (a, b) in enumerate(pairwise(rows), 1) if b.line > a.line + 1]
    set_apart = gaps[0] if gaps and gaps[0] <= min(_MAX_TITLE_ROWS, len(rows) / 2) else 0
    if any(len(row.cells) > 1 or " " not in row.cells[0] for row in rows[:set_apart]):
        set_apart = 0
    only_capital = first[0].isupper() and sum(r.cells[0].islower() for r in rows) > len(rows) / 2
    where = f"{name}, line {rows[0].line}"
    if _SURE_TITLE.search(first) or (
        set_apart and (_LIKELY_TITLE.search(first) or (only_capital and len(gaps) == 1))
    ):
        notices.append(
            f"{where}: took {first!r} for a title."
            " If it is a term, put the heading `term` above it."
        )
        return rows[set_apart or 1 :]
    if set_apart and len(gaps) == 1 and first[0].isupper():
        notices.append(f"{where}: took {first!r} for a term. If it is a title, put # before it.")
    return rows
