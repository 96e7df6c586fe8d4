"""The graph of a mapping set's reviews. It only grows: a review names the one that it supersedes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Literal, cast

from linkmill.services.linker.codelists.concepts import CodeList
from linkmill.services.linker.crosswalk import Decisions
from linkmill.services.linker.graphs import relation_named, review_iri, reviews_graph_name
from linkmill.services.linker.results import Relation, Verdict
from linkmill.services.linker.reviews.pairs import select_each
from linkmill.services.linker.standing import Decision
from linkmill.shared.rdf.graph import Graph
from linkmill.shared.rdf.namespaces import LM, PROV, RDF, RDFS, SKOS
from linkmill.shared.rdf.terms import iri, literal, storable
from linkmill.shared.store import Store
from linkmill.shared.tabular import heading_key

Outcome = Verdict | Literal["withdraw"]


@dataclass(frozen=True)
class Seen:
    """A concept as the reviewer saw it."""

    iri: str
    label: str


@dataclass(frozen=True)
class Entry:
    pair: str
    number: int
    verdict: Outcome
    relation: Relation
    source: Seen
    target: Seen

    def decision(self) -> Decision | None:
        return None if self.verdict == "withdraw" else Decision(self.number, self.verdict, self.relation)


def read_entries(store: Store, mapping_set: str, pairs: Iterable[str] | None = None) -> Iterator[Entry]:
    """All the reviews, or those of some pairs; the earlier ones first."""
    pattern = f"""GRAPH {iri(reviews_graph_name(mapping_set))} {{
        ?review lm:reviewOf ?pair ; lm:reviewNumber ?number ; lm:verdict ?verdict ; lm:reviewedRelation ?relation ;
            lm:reviewedSource ?source ; lm:sourceLabel ?ours ; lm:reviewedTarget ?target ; lm:targetLabel ?theirs
    }}"""
    if pairs is None:
        rows = store.select(f"SELECT * {{ {pattern} }}")
    else:
        rows = select_each(store, "?pair", map(iri, pairs), pattern)
    for row in sorted(rows, key=lambda row: int(row["number"])):
        concepts = Seen(row["source"], row["ours"]), Seen(row["target"], row["theirs"])
        verdict = cast(Outcome, row["verdict"])
        yield Entry(row["pair"], int(row["number"]), verdict, relation_named(row["relation"]), *concepts)


def standing_entries(store: Store, mapping_set: str) -> list[Entry]:
    latest = {entry.pair: entry for entry in read_entries(store, mapping_set)}
    return [entry for entry in latest.values() if entry.decision()]


def decisions_for(source: CodeList, target: CodeList, entries: Iterable[Entry]) -> Decisions:
    """The decisions about concepts that the lists still have."""
    ours, theirs = ({each: position for position, each in enumerate(side.iris)} for side in (source, target))
    decisions = {}
    for entry in entries:
        if (decision := entry.decision()) and entry.source.iri in ours and entry.target.iri in theirs:
            pair = ours[entry.source.iri], theirs[entry.target.iri]
            same = _reads(source, pair[0], entry.source.label) and _reads(target, pair[1], entry.target.label)
            decisions[pair] = replace(decision, outdated=not same)
    return decisions


def _reads(code_list: CodeList, position: int, seen: str) -> bool:
    concept = code_list.concepts[position]
    labels = concept.label, *(label.text for label in concept.preferred_labels)
    return heading_key(seen) in {heading_key(storable(label)) for label in labels}


def record(ledger: Graph, mapping_set: str, entry: Entry, *, reviewer: str = "", comment: str = "") -> None:
    ledger.describe(
        iri(review_iri(entry.pair, entry.number)),
        {
            RDF.type: LM.Review,
            LM.reviewIn: iri(mapping_set),
            LM.reviewOf: iri(entry.pair),
            LM.reviewNumber: literal(entry.number),
            LM.supersedes: iri(review_iri(entry.pair, entry.number - 1)) if entry.number > 1 else None,
            LM.verdict: literal(entry.verdict),
            LM.reviewedRelation: getattr(SKOS, entry.relation),
            LM.reviewedSource: iri(entry.source.iri),
            LM.sourceLabel: literal(entry.source.label),
            LM.reviewedTarget: iri(entry.target.iri),
            LM.targetLabel: literal(entry.target.label),
            LM.reviewer: literal(reviewer) if reviewer else None,
            RDFS.comment: literal(comment) if comment else None,
            PROV.generatedAtTime: literal(datetime.now(UTC)),
        },
    )


def withdrawals(store: Store, mapping_set: str, reason: str) -> Graph:
    """Reviews that withdraw all that stand."""
    ledger = Graph(reviews_graph_name(mapping_set))
    for entry in standing_entries(store, mapping_set):
        record(ledger, mapping_set, replace(entry, number=entry.number + 1, verdict="withdraw"), comment=reason)
    return ledger
