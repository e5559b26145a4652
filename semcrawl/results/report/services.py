"""The service registry: the rows of `semcrawl registry`, rejected ones included."""

from collections.abc import Mapping

from graphstore.model import Json
from graphstore.registry import Registry
from semcrawl.registry.catalogue import Catalogue
from semcrawl.results.report.concepts import ConceptIndex


def services(registry: Registry, index: ConceptIndex, seqs: Mapping[str, int]) -> list[Json]:
    catalogue = Catalogue(registry, [index.topic.taxonomy])

    def numbers(iris: list[str]) -> list[int]:
        return [number for iri in iris if (number := index.number(iri)) is not None]

    return [
        {
            **{key: value for key, value in row.items() if key not in ("details", "concept_iris")},
            "concepts": numbers(row["concept_iris"]),
            "subjects": numbers(catalogue.narrowest(row["concept_iris"])),
            "found_on": [seqs.get(url, url) for url in row["found_on"]],
        }
        for row in catalogue.rows()
    ]
