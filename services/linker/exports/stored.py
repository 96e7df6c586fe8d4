"""A stored mapping set as it stands now, with its reviews, and without linking again."""

from linkmill.services.linker.codelists.concepts import CodeList
from linkmill.services.linker.codelists.stored import read_stored_list
from linkmill.services.linker.crosswalk import Association, Crosswalk
from linkmill.services.linker.exports.contents import Export, Side
from linkmill.services.linker.graphs import relation_named
from linkmill.services.linker.reviews.ledger import decisions_for, standing_entries
from linkmill.services.linker.standing import Proposal
from linkmill.services.linker.stored import find_mapping_set
from linkmill.shared.errors import StaleError
from linkmill.shared.rdf.terms import iri
from linkmill.shared.store import Store

ATTEMPTS = 5  # a review or a rerun may come between the queries


def stored_export(store: Store, mapping_set: str | None = None, candidates: int = 0) -> Export:
    """The links in force, and the stored candidates up to a number per source. See `LookUpSettings.mapping_set`."""
    found = find_mapping_set(store, mapping_set)
    graphs = found.iri, found.source.graph, found.target.graph
    for _ in range(ATTEMPTS):
        versions = store.versions(*graphs)
        source, target = read_stored_list(store, found.source), read_stored_list(store, found.target)
        associations = _associations(store, found.iri, source, target, found.name)
        if store.versions(*graphs) == versions:
            mappings = Crosswalk(source, target, associations).mappings(candidates)
            sides = Side(source.name, source.iri), Side(target.name, target.iri)
            return Export(found.iri, *sides, found.justification, mappings, _license(store, found.iri))
    raise StaleError(f"{found.name}: the mapping set kept changing while it was read; try again")


def _license(store: Store, mapping_set: str) -> str:
    name = iri(mapping_set)
    rows = store.select(f"SELECT * {{ GRAPH {name} {{ {name} prov:wasGeneratedBy ?run }} ?run dcterms:license ?url }}")
    return min((row["url"] for row in rows), default="")


def _associations(store: Store, mapping_set: str, source: CodeList, target: CodeList, name: str) -> list[Association]:
    ours, theirs = ({each: position for position, each in enumerate(side.iris)} for side in (source, target))
    proposals = {}
    for concepts, proposal in _proposals(store, mapping_set).items():
        if concepts[0] in ours and concepts[1] in theirs:
            proposals[ours[concepts[0]], theirs[concepts[1]]] = proposal
        elif proposal.linked:
            raise StaleError(f"{name}: a list has lost linked concepts since; link the two lists again")
    decisions = decisions_for(source, target, standing_entries(store, mapping_set))
    associations = [Association(proposals.get(pair), decisions.get(pair), *pair) for pair in proposals | decisions]
    return sorted(associations, key=lambda each: (each.source, -each.confidence, each.target))


def _proposals(store: Store, mapping_set: str) -> dict[tuple[str, str], Proposal]:
    """What the method said of each pair. A reviewed pair keeps that under properties of its own."""
    graph, proposals = iri(mapping_set), {}
    reviewed = {row["pair"] for row in store.select(f"SELECT * {{ GRAPH {graph} {{ ?pair lm:review [] }} }}")}
    for is_reviewed, relation, confidence, evidence in (
        (False, "lm:relation", "sssom:confidence", "lm:evidence"),
        (True, "lm:proposedRelation", "lm:proposedConfidence", "lm:proposedEvidence"),
    ):
        rows = store.select(f"SELECT * {{ GRAPH {graph} {{ ?pair {relation} ?relation }} }}")
        relations = {row["pair"]: relation_named(row["relation"]) for row in rows}
        for row in store.select(
            f"""SELECT * {{ GRAPH {graph} {{
                ?pair {confidence} ?confidence ; {evidence} ?evidence ; xkos:sourceConcept ?source ;
                    xkos:targetConcept ?target
            }} }}"""
        ):
            if (row["pair"] in reviewed) == is_reviewed:
                proposals[row["source"], row["target"]] = Proposal(
                    relations.get(row["pair"], "closeMatch"),
                    float(row["confidence"]),
                    row["pair"] in relations,
                    row["evidence"],
                )
    return proposals
