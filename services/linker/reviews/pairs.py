"""Look up a few concepts and pairs of a stored mapping set, in a time that does not grow with the set."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from pyoxigraph import NamedNode

from linkmill.services.linker.codelists.concepts import key_in
from linkmill.services.linker.graphs import MappingSet, relation_named
from linkmill.services.linker.standing import Proposal
from linkmill.shared.errors import InputError
from linkmill.shared.rdf.namespaces import LM, SSSOM
from linkmill.shared.rdf.terms import Term, iri, literal
from linkmill.shared.store import Store


@dataclass(frozen=True)
class StoredConcept:
    iri: str
    key: str
    """As `Concept.key`."""
    labels: tuple[str, ...]


@dataclass(frozen=True)
class StoredSet:
    mapping_set: MappingSet
    source_graph: str
    target_graph: str


@dataclass(frozen=True)
class StoredPair:
    proposal: Proposal | None
    outdated: bool


def read_set(store: Store, name: str) -> StoredSet:
    (row,) = store.select(
        f"""SELECT * {{
            GRAPH {iri(name)} {{ {iri(name)} sssom:subject_source ?source ; sssom:object_source ?target ;
                prov:wasGeneratedBy ?run ; lm:justification ?justification }}
            GRAPH ?ours {{ ?source lm:schemeDigest [] }} GRAPH ?theirs {{ ?target lm:schemeDigest [] }}
        }} LIMIT 1"""
    )
    return StoredSet(MappingSet(name, iri(row["run"]), iri(row["justification"])), row["ours"], row["theirs"])


def find_concepts(store: Store, graph: str, identifiers: Collection[str]) -> dict[str, list[StoredConcept]]:
    """The labelled concepts that each code or IRI may mean."""
    codes = " ".join(map(literal, identifiers))
    iris = " ".join(filter(None, map(_as_iri, identifiers)))
    labels: dict[tuple[str, str], list[str]] = defaultdict(list)
    for selection in (
        f"VALUES ?given {{ {codes} }} GRAPH {iri(graph)} {{ ?concept skos:notation ?given ; skos:prefLabel ?label }}",
        f"VALUES ?given {{ {iris} }} GRAPH {iri(graph)} {{ ?given skos:prefLabel ?label }}",
    ):
        for row in store.select(f"SELECT * {{ {selection} }}"):
            labels[row["given"], row.get("concept", row["given"])].append(row["label"])
    found: dict[str, list[StoredConcept]] = defaultdict(list)
    for (given, concept), texts in labels.items():
        found[given].append(StoredConcept(concept, key_in(graph, concept), tuple(sorted(texts))))
    return found


def _as_iri(identifier: str) -> Term | None:
    try:
        return iri(NamedNode(identifier).value)
    except (ValueError, InputError):
        return None


def read_pairs(store: Store, mapping_set: str, pairs: Collection[str]) -> dict[str, StoredPair]:
    facts: dict[str, dict[str, str]] = defaultdict(dict)
    for row in store.select(
        f"SELECT * {{ VALUES ?pair {{ {' '.join(map(iri, pairs))} }} GRAPH {iri(mapping_set)} {{ ?pair ?p ?value }} }}"
    ):
        facts[row["pair"]][iri(row["p"])] = row["value"]
    return {pair: StoredPair(_proposal(values), LM.outdated in values) for pair, values in facts.items()}


def _proposal(values: dict[str, str]) -> Proposal | None:
    """The reverse of `graphs.describe_pair`."""
    relation, confidence, evidence = (
        (LM.proposedRelation, LM.proposedConfidence, LM.proposedEvidence)
        if LM.review in values
        else (LM.relation, SSSOM.confidence, LM.evidence)
    )
    if confidence not in values:
        return None
    linked = relation in values
    named = relation_named(values[relation]) if linked else "closeMatch"
    return Proposal(named, float(values[confidence]), linked, values[evidence])
