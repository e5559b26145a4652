"""A topic as users look at it: rows, a tree, and a search."""

from collections.abc import Iterator, Sequence
from typing import Any

from ontologies.model import Taxonomy
from ontologies.names import folded, local_name
from ontologies.wordnet import open_wordnet
from semcrawl.topic.model import Topic

Row = dict[str, Any]

_DEEPEST_INDENT = 40


def concept_rows(topic: Topic) -> list[Row]:
    """The concepts that have weight, the heaviest first."""
    weighted = (concept for concept, weight in enumerate(topic.weights) if weight > 0)
    return [_row(topic.taxonomy, c, topic.weights[c]) for c in _ordered(topic, list(weighted))]


def search_topic(topic: Topic, text: str) -> list[Row]:
    """The concepts that `text` names, then those with it in a label, in the topic or not."""
    taxonomy, wanted = topic.taxonomy, folded(text)
    containing = [
        index
        for index, concept in enumerate(taxonomy.concepts)
        if any(
            wanted in folded(name) for name in (concept.label, *(n.text for n in concept.labels))
        )
    ]
    found = dict.fromkeys([*taxonomy.find(text), *_ordered(topic, containing)])
    return [_row(taxonomy, concept, topic.weights[concept]) for concept in found]


def search_wordnet(word: str) -> list[Row]:
    """A word's senses as a noun, the commonest first."""
    wordnet = open_wordnet()
    return [_row(wordnet.taxonomy, sense, None) for sense in wordnet.find(word)]


def summary(topic: Topic) -> str:
    weighted = {concept for concept, weight in enumerate(topic.weights) if weight > 0}
    inside, near = len(weighted & topic.inside), len(weighted - topic.inside)
    return f"Concepts: {inside:,} in the topic" + (f", and {near:,} near it." if near else ".")


def tree_lines(topic: Topic, depth: int | None = None) -> Iterator[str]:
    """Each weighted concept once, after its weight. `depth` counts levels under the roots."""
    taxonomy, weights = topic.taxonomy, topic.weights
    branches = _branches(topic)
    roots = set(topic.roots)
    # Each entry: a concept, what is drawn before it and before its children, and its level.
    stack = [(top, "", "", -len(taxonomy)) for top in reversed(branches.pop(None, []))]
    beyond = False
    while stack:
        concept, lead, indent, level = stack.pop()
        level = 0 if concept in roots else level
        if not (lead or beyond or roots & taxonomy.descendants(concept)):
            beyond = True
            yield "\nParts, wholes and related concepts:"
        children = branches.get(concept, [])
        folded_up = depth is not None and level >= depth and children
        more = f"  (+{len(taxonomy.descendants(concept)) - 1} more)" if folded_up else ""
        yield f"{weights[concept]:.2f}  {lead}{_caption(taxonomy, concept)}{more}"
        indent = indent[-3 * _DEEPEST_INDENT :]
        for nth, child in enumerate(() if folded_up else reversed(children)):
            fork, rail = ("├─ ", "│  ") if nth else ("└─ ", "   ")
            stack.append((child, indent + fork, indent + rail, level + 1))


def _branches(topic: Topic) -> dict[int | None, list[int]]:
    """Children by parent. Each concept hangs under its heaviest parent, or else under None."""
    taxonomy, weights = topic.taxonomy, topic.weights
    branches: dict[int | None, list[int]] = {}
    weighted = [concept for concept, weight in enumerate(weights) if weight > 0]
    for concept in sorted(weighted, key=lambda c: taxonomy.concepts[c].label.casefold()):
        parents = (parent for parent in taxonomy.parents[concept] if weights[parent] > 0)
        branches.setdefault(max(parents, key=weights.__getitem__, default=None), []).append(concept)
    central = {above for root in topic.roots for above in taxonomy.ancestors(root)}
    branches.get(None, []).sort(key=lambda top: (top not in central, -weights[top]))
    return branches


def _caption(taxonomy: Taxonomy, index: int) -> str:
    concept = taxonomy.concepts[index]
    label, name = " ".join(concept.label.split()), local_name(concept.iri)
    sign = "= " if index in taxonomy.same_as else ""
    return sign + (label if folded(name) == folded(label) else f"{label}  [{name}]")


def _ordered(topic: Topic, concepts: Sequence[int]) -> list[int]:
    records = topic.taxonomy.concepts
    return sorted(concepts, key=lambda c: (-topic.weights[c], records[c].label.casefold(), c))


def _row(taxonomy: Taxonomy, index: int, weight: float | None) -> Row:
    concept = taxonomy.concepts[index]
    others = (label.text for label in concept.labels if label.text != concept.label)
    return {
        "iri": concept.iri,
        "label": concept.label,
        "weight": weight,
        "synonyms": list(dict.fromkeys(others)),
        "definition": concept.definition,
        "broader": [taxonomy.concepts[parent].iri for parent in taxonomy.parents[index]],
    }
