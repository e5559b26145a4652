"""Small ontologies written on the spot, and plain views of what they load to."""

from pathlib import Path

import pytest

from ontologies.load import load

SAMPLES = Path(__file__).resolve().parent.parent / "ontologies" / "samples"
PREFIXES = (
    "@prefix : <http://example.org/> . @prefix owl: <http://www.w3.org/2002/07/owl#> . "
    "@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> . "
    "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . "
    "@prefix skos: <http://www.w3.org/2004/02/skos/core#> . "
    "@prefix xl: <http://www.w3.org/2008/05/skos-xl#> . "
    "@prefix obo: <http://purl.obolibrary.org/obo/> . "
    "@prefix oio: <http://www.geneontology.org/formats/oboInOwl#> . "
)


class Files:
    def __init__(self, folder):
        self.folder = folder

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return str(path)

    def load(self, content, name="test.owl", **options):
        return load([self.write(name, content)], **options).taxonomy

    def turtle(self, statements, **options):
        return self.load(PREFIXES + statements, **options)


@pytest.fixture
def files(tmp_path, monkeypatch):
    """A folder for ontologies, and an empty cache."""
    monkeypatch.setenv("SEMCRAWL_CACHE", str(tmp_path / "cache"))
    return Files(tmp_path / "files")


def tree(taxonomy):
    """Each concept's label, with those of its parents."""
    labels = [concept.label for concept in taxonomy.concepts]
    return {labels[c]: sorted(labels[p] for p in row) for c, row in enumerate(taxonomy.parents)}


def named(taxonomy, pairs):
    return [(taxonomy.concepts[a].label, taxonomy.concepts[b].label) for a, b in pairs]


def names(taxonomy, label):
    """The kind of each of a concept's names."""
    (concept,) = taxonomy.find(label)
    return {name.text: name.kind for name in taxonomy.concepts[concept].labels}
