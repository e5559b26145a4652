"""Small taxonomies whose scores can be worked out by hand."""

from ontologies.model import Concept, Label, Taxonomy


def taxonomy_of(parents, *, part_of=(), related=(), same_as=None):
    """From each concept's name to its parents' names, which are separated by spaces."""
    index = {name: number for number, name in enumerate(parents)}
    return Taxonomy(
        [Concept(f"urn:test:{name}", name, (Label(name),)) for name in parents],
        [tuple(index[parent] for parent in above.split()) for above in parents.values()],
        [(index[a], index[b]) for a, b in part_of],
        [(index[a], index[b]) for a, b in related],
        {index[a]: index[b] for a, b in (same_as or {}).items()},
    )


TOY = taxonomy_of(
    {
        "entity": "",
        "animal": "entity",
        "plant": "entity",
        "dog": "animal",
        "cat": "animal",
        "puppy": "dog",
        "tree": "plant",
    }
)
ENTITY, ANIMAL, PLANT, DOG, CAT, PUPPY, TREE = range(7)
