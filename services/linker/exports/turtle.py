"""Turtle: the links in force, as SKOS triples and as XKOS associations with the IRIs that they have in the store."""

from typing import IO

from pyoxigraph import RdfFormat, parse, serialize

from linkmill.services.linker.codelists.concepts import key_in
from linkmill.services.linker.exports.contents import Export, Side
from linkmill.services.linker.graphs import pair_iri
from linkmill.shared.rdf.graph import Graph
from linkmill.shared.rdf.namespaces import LM, PREFIXES, RDF, RDFS, SEMAPV, SKOS, SSSOM, XKOS
from linkmill.shared.rdf.terms import iri, literal

USED_PREFIXES = ("lm", "rdfs", "semapv", "skos", "sssom", "xkos", "xsd")


def write_turtle(export: Export, file: IO[bytes]) -> None:
    graph, links = Graph(export.mapping_set), export.links
    pairs = [
        iri(pair_iri(export.mapping_set, _key(export.source, each.source_iri), _key(export.target, each.target_iri)))
        for each in links
    ]
    graph.describe(
        iri(export.mapping_set),
        {
            RDF.type: [XKOS.Correspondence, SSSOM.MappingSet],
            RDFS.label: literal(export.title),
            XKOS.compares: [iri(export.source.scheme), iri(export.target.scheme)],
            SSSOM.subject_source: iri(export.source.scheme),
            SSSOM.object_source: iri(export.target.scheme),
            XKOS.madeOf: pairs,
        },
    )
    for pair, each in zip(pairs, links, strict=True):
        source, relation, target = iri(each.source_iri), getattr(SKOS, each.relation), iri(each.target_iri)
        graph.add(source, relation, target)
        graph.describe(
            pair,
            {
                RDF.type: XKOS.ConceptAssociation,
                RDFS.label: literal(f"{each.source_label} to {each.target_label}"),
                XKOS.sourceConcept: source,
                XKOS.targetConcept: target,
                LM.relation: relation,
                SSSOM.confidence: literal(each.confidence),
                SSSOM.mapping_justification: getattr(SEMAPV, export.justification_of(each)),
                LM.evidence: literal(each.evidence),
            },
        )
    triples = parse(b"".join(graph.blocks()), RdfFormat.N_TRIPLES)
    serialize(triples, file, RdfFormat.TURTLE, prefixes={name: PREFIXES[name] for name in USED_PREFIXES})


def _key(side: Side, concept: str) -> str:
    return concept if side.name == side.scheme else key_in(side.scheme, concept)
