"""A publication, parsed and checked, and how it is applied to a database."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, Store, parse, serialize

from linkmill.shared.errors import InputError, StaleError
from linkmill.shared.rdf.namespaces import PREFIXES
from linkmill.shared.store import Publication, catalogue_graph

BULK_QUADS = 1000
"""`bulk_load` is three times as fast as `load`, but leaves files behind however little it loads."""
_GRAPH_VERSION = NamedNode(PREFIXES["lm"] + "graphVersion")


@dataclass
class GraphChange:
    graph: NamedNode
    replacement: bytes | None = None
    """Canonical N-Quads, like the next two."""
    removed: bytes = b""
    added: bytes = b""

    def version_after(self, before: str) -> str:
        """A replaced graph's version depends on its text alone, so publishing the same again changes nothing."""
        if self.replacement is not None:
            before = _digest(self.replacement) if self.replacement else ""
        if self.added or (before and self.removed):
            return _digest(before.encode(), self.removed, b"+", self.added)
        return before


@dataclass
class Changes:
    by_graph: dict[str, GraphChange] = field(default_factory=dict)
    expects: Mapping[str, str] = field(default_factory=dict)

    @property
    def graphs(self) -> set[str]:
        """Every graph that this changes or depends on."""
        return {*self.by_graph, *self.expects}


def parse_publication(publication: Publication) -> Changes:
    """Everything that can be wrong with a publication's text is found here, before the store is touched."""
    changes = Changes(expects=publication.expects)
    for name in publication.expects:
        _node(name)
    for graph in (*publication.replace, *publication.remove, *publication.add):
        changes.by_graph.setdefault(graph.name, GraphChange(_node(graph.name)))
    for graph in publication.replace:
        change = changes.by_graph[graph.name]
        change.replacement = (change.replacement or b"") + _nquads(change.graph, graph.ntriples())
    for graph in publication.remove:
        change = changes.by_graph[graph.name]
        change.removed += _nquads(change.graph, graph.ntriples())
    for graph in publication.add:
        change = changes.by_graph[graph.name]
        change.added += _nquads(change.graph, graph.ntriples())
    return changes


def check(database: Store, base_iri: str, changes: Changes) -> None:
    catalogue = NamedNode(catalogue_graph(base_iri))
    if catalogue.value in changes.by_graph:
        raise InputError(f"{catalogue}: this graph is kept by the store itself")
    for name, expected in changes.expects.items():
        if _version(database, catalogue, NamedNode(name)) != expected:
            raise StaleError(f"<{name}> was changed by another run in the meantime; run again")


def apply(database: Store, base_iri: str, batch: Sequence[Changes]) -> bool:
    """Apply publications on different graphs as one load. Not atomic. Returns whether anything changed."""
    catalogue = NamedNode(catalogue_graph(base_iri))
    to_load: list[bytes] = []
    changed = False
    for change in (change for changes in batch for change in changes.by_graph.values()):
        before = _version(database, catalogue, change.graph)
        after = change.version_after(before)
        if after == before:
            continue
        changed = True
        if before:
            database.remove(Quad(change.graph, _GRAPH_VERSION, Literal(before), catalogue))
            if change.replacement is not None:
                database.remove_graph(change.graph)
        if change.removed:
            _load(database, [change.replacement or b""])
            for quad in parse(change.removed, RdfFormat.N_QUADS, lenient=True):
                database.remove(quad)
        else:
            to_load.append(change.replacement or b"")
        to_load.append(change.added)
        if after:
            to_load.append(f'{change.graph} {_GRAPH_VERSION} "{after}" {catalogue} .\n'.encode())
    _load(database, to_load)
    return changed


def _load(database: Store, parts: Iterable[bytes]) -> None:
    nquads = b"".join(parts)
    load = database.bulk_load if nquads.count(b"\n") > BULK_QUADS else database.load
    load(nquads, RdfFormat.N_QUADS, lenient=True)  # checked when it was parsed


def _version(database: Store, catalogue: NamedNode, graph: NamedNode) -> str:
    for quad in database.quads_for_pattern(graph, _GRAPH_VERSION, None, catalogue):
        if isinstance(quad.object, Literal):
            return quad.object.value
    return ""


def _node(name: str) -> NamedNode:
    try:
        return NamedNode(name)
    except ValueError as error:
        raise InputError(f"{name!r} cannot name a graph: {error}") from None


def _nquads(graph: NamedNode, ntriples: bytes) -> bytes:
    try:
        triples = parse(ntriples, RdfFormat.N_TRIPLES, rename_blank_nodes=True)
        canonical = serialize(triples, format=RdfFormat.N_TRIPLES) or b""
    except SyntaxError as error:
        raise InputError(f"{graph}: the triples are not valid N-Triples: {error.msg}") from None
    # In canonical N-Triples, a line ends so and nothing else does.
    return canonical.replace(b" .\n", f" {graph} .\n".encode())


def _digest(*parts: bytes) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part)
    return digest.hexdigest()[:32]
