"""Concepts, the lattice and the registry as plain nodes and edges, which a store replaces whole."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from graphstore import schema
from graphstore.model import ConceptNode, FormalConcept
from graphstore.registry import Registry
from graphstore.schema import EDGE_FIELDS
from graphstore.values import clean, finite


class Edge(NamedTuple):
    """An edge, seen from the node whose record lists it."""

    type: str
    other: str
    """The name of the node at its other end."""
    weight: float | None = None


class GraphNode(NamedTuple):
    label: str
    name: str
    """Its IRI or id, as text."""
    properties: Mapping[str, Any]
    edges: Sequence[Edge]


def properties_of(label: str, record: object) -> dict[str, Any]:
    """A record's fields as the properties of its node."""
    columns = schema.COLUMNS[label].items()
    return {name: _convert(column.encode, getattr(record, name)) for name, column in columns}


def fields_of(label: str, properties: Mapping[str, Any]) -> dict[str, Any]:
    """The inverse of `properties_of`."""
    fields = {}
    for name, column in schema.COLUMNS[label].items():
        value = _convert(column.decode, properties.get(name, column.default))
        # A node of an earlier format lacks the later properties.
        fields[name] = column.empty() if value is None and column.empty else value
    return fields


def _convert(function: Callable[[Any], Any] | None, value: Any) -> Any:
    return value if function is None or value is None else function(value)


def _to_nodes(label: str, records: Iterable[Any]) -> list[GraphNode]:
    nodes: dict[str, GraphNode] = {}
    for record in records:
        edges = []
        for edge_type, field in EDGE_FIELDS[label].items():
            others = getattr(record, field)
            for other in dict.fromkeys(others):
                weight = finite(others[other]) if schema.EDGES[edge_type].properties else None
                edges.append(Edge(edge_type, clean(str(other)), weight))
        name = clean(str(record.iri if label == "Concept" else record.id))
        nodes[name] = GraphNode(label, name, properties_of(label, record), edges)
    return list(nodes.values())


def _to_record(node: GraphNode) -> Any:
    fields = fields_of(node.label, node.properties)
    for edge_type, field in EDGE_FIELDS[node.label].items():
        others = {edge.other: edge.weight for edge in node.edges if edge.type == edge_type}
        if schema.EDGES[edge_type].properties:
            fields[field] = others
        else:
            fields[field] = tuple(map(int, others) if edge_type == "SUBCONCEPT_OF" else others)
    return schema.NODE_SETS[node.label](**fields)


class NodeSetStore(ABC):
    """What both stores share: each set of nodes is converted here, and replaced as a whole."""

    @abstractmethod
    def _replace_nodes(self, nodes: Mapping[str, Sequence[GraphNode]]) -> None:
        """Make these the only nodes with their labels. An edge to an unknown node is left out."""

    @abstractmethod
    def _read_nodes(self, label: str) -> Iterator[GraphNode]:
        """The nodes with a label, and the edges of each, in the order they were given."""

    def concepts(self) -> Iterator[ConceptNode]:
        return self.nodes("Concept")

    def put_concepts(self, concepts: Iterable[ConceptNode]) -> None:
        self.put_nodes(Concept=concepts)

    def lattice(self) -> list[FormalConcept]:
        return list(self.nodes("FormalConcept"))

    def put_lattice(self, lattice: Sequence[FormalConcept]) -> None:
        self.put_nodes(FormalConcept=lattice)

    def registry(self) -> Registry:
        return Registry(*(tuple(self.nodes(label)) for label in ("Service", "Collection", "Agent")))

    def put_registry(self, registry: Registry) -> None:
        services, collections, agents = registry.services, registry.collections, registry.agents
        self.put_nodes(Service=services, Collection=collections, Agent=agents)

    def nodes(self, label: str) -> Iterator[Any]:
        return map(_to_record, self._read_nodes(label))

    def put_nodes(self, **groups: Iterable[Any]) -> None:
        self._replace_nodes({label: _to_nodes(label, group) for label, group in groups.items()})
