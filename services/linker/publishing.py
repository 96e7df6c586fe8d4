"""Put two lists and their mapping set into the store, all or nothing, without overwriting another list."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from linkmill.services.linker.codelists.concepts import CodeList, some
from linkmill.services.linker.graphs import scheme_graph
from linkmill.shared.errors import ClashError, StaleError
from linkmill.shared.monitor import Monitor
from linkmill.shared.rdf.graph import Graph
from linkmill.shared.rdf.namespaces import LM, PROV
from linkmill.shared.rdf.terms import iri, literal, storable
from linkmill.shared.runs import Run
from linkmill.shared.store import Publication, Store

# A list with fewer of its labels in common with the stored one is another list, not an edit of it.
# Codes cannot tell: unrelated lists both count from 1.
SAME_LIST_FROM = 0.2
ATTEMPTS = 3  # another run may store one of the lists between our look at it and our publication


@dataclass(frozen=True)
class Scheme:
    role: str
    code_list: CodeList
    ntriples: str
    digest: str

    @classmethod
    def of(cls, role: str, code_list: CodeList) -> "Scheme":
        ntriples = scheme_graph(code_list).ntriples()
        return cls(role, code_list, ntriples.decode(), hashlib.sha256(ntriples).hexdigest())


def refuse_clashes(store: Store, schemes: Sequence[Scheme], *, replace: bool) -> None:
    source, target = (scheme.code_list for scheme in schemes)
    if source.graph == target.graph:
        raise ClashError(f'both lists are named "{source.name}"; tell them apart with --source-name or --target-name')
    for scheme in schemes:
        if not replace and not _is_stored(store, scheme) and _displaces_another(store, scheme.code_list):
            raise ClashError(
                f'the store holds a different list named "{scheme.code_list.name}"; name this one with '
                f"--{scheme.role}-name, or overwrite that one and its links with --replace"
            )


def publish(
    store: Store, run: Run, schemes: Sequence[Scheme], mappings: Graph, monitor: Monitor[Any], *, replace: bool
) -> None:
    for attempt in range(1, ATTEMPTS + 1):
        versions = store.versions(*(scheme.code_list.graph for scheme in schemes))
        refuse_clashes(store, schemes, replace=replace)
        graphs, notes = {mappings.name: mappings}, []
        for scheme in schemes:
            if _is_stored(store, scheme):
                continue
            code_list = scheme.code_list
            graphs[code_list.graph] = graph = Graph(code_list.graph, scheme.ntriples)
            graph.describe(iri(code_list.iri), {LM.schemeDigest: literal(scheme.digest), PROV.wasGeneratedBy: run.term})
            others = _mapping_sets(store, code_list)
            others.pop(mappings.name, None)
            if others and _displaces_another(store, code_list):
                # Their links would now point at unrelated concepts that happen to have the same codes.
                graphs |= {name: Graph(name) for name in others}
                notes.append(f'removed the links of the former "{code_list.name}": {some(list(others.values()))}')
            elif others:
                notes.append(f'"{code_list.name}" has changed, so link these again: {some(list(others.values()))}')
        try:
            run.finish(Publication(replace=list(graphs.values()), expects=versions))
        except StaleError:
            if attempt == ATTEMPTS:
                raise
        else:
            for note in notes:
                monitor.note(note)
            return


def _is_stored(store: Store, scheme: Scheme) -> bool:
    graph = iri(scheme.code_list.graph)
    rows = store.select(f"SELECT ?digest {{ GRAPH {graph} {{ ?scheme lm:schemeDigest ?digest }} }}")
    return [row["digest"] for row in rows] == [scheme.digest]


def _displaces_another(store: Store, code_list: CodeList) -> bool:
    rows = store.select(f"SELECT ?label {{ GRAPH {iri(code_list.graph)} {{ ?concept skos:prefLabel ?label }} }}")
    stored = {row["label"].casefold() for row in rows}
    ours = {storable(concept.label).casefold() for concept in code_list.concepts if concept.label}
    return len(stored & ours) < SAME_LIST_FROM * min(len(stored), len(ours))


def _mapping_sets(store: Store, code_list: CodeList) -> dict[str, str]:
    """The label of each stored mapping set that uses the list, by IRI."""
    rows = store.select(f"SELECT * {{ ?set xkos:compares {iri(code_list.iri)}; lm:calibrated []; rdfs:label ?label }}")
    return {row["set"]: row["label"] for row in rows}
