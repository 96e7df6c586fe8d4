"""Code lists and crosswalks as RDF: SKOS, XKOS and SSSOM."""

from linkmill.services.linker.codelists.concepts import CodeList, Label
from linkmill.services.linker.crosswalk import STORED_PER_SOURCE, Crosswalk
from linkmill.shared.rdf.graph import Graph
from linkmill.shared.rdf.namespaces import LM, PROV, RDF, RDFS, SEMAPV, SKOS, SSSOM, XKOS
from linkmill.shared.rdf.terms import Term, iri, literal, mint


def scheme_graph(code_list: CodeList) -> Graph:
    def literals(labels: tuple[Label, ...]) -> list[Term]:
        return [literal(label.text, label.language) for label in labels]

    graph, scheme = Graph(code_list.graph), iri(code_list.iri)
    graph.describe(scheme, {RDF.type: SKOS.ConceptScheme, RDFS.label: literal(code_list.name)})
    terms = [iri(each) for each in code_list.iris]
    for term, concept in zip(terms, code_list.concepts, strict=True):
        own_label = (Label(concept.label, code_list.language or ""),) if concept.label and not concept.iri else ()
        graph.describe(
            term,
            {
                RDF.type: SKOS.Concept,
                SKOS.inScheme: scheme,
                SKOS.topConceptOf: None if concept.parents else scheme,
                SKOS.notation: literal(concept.code) if concept.code else None,
                SKOS.prefLabel: literals(concept.preferred_labels or own_label),
                SKOS.altLabel: literals(concept.alternative_labels),
                SKOS.broader: [terms[code_list.positions[key]] for key in concept.parents],
            },
        )
    return graph


def mapping_set_iri(base_iri: str, source: CodeList, target: CodeList) -> str:
    return mint(base_iri, "mappings", source.name, target.name)


def mapping_graph(name: str, crosswalk: Crosswalk, run: Term, *, calibrated: bool) -> Graph:
    source, target = crosswalk.source, crosswalk.target
    graph, mapping_set = Graph(name), iri(name)
    graph.describe(
        mapping_set,
        {
            RDF.type: [XKOS.Correspondence, SSSOM.MappingSet],
            RDFS.label: literal(f"{source.name} to {target.name}"),
            XKOS.compares: [iri(source.iri), iri(target.iri)],
            SSSOM.subject_source: iri(source.iri),
            SSSOM.object_source: iri(target.iri),
            LM.calibrated: literal(calibrated),
            PROV.wasGeneratedBy: run,
        },
    )
    for each in crosswalk.best(STORED_PER_SOURCE):
        # Named by its two concepts alone, so that a review can follow a pair from run to run.
        mapping = iri(mint(name, source.concepts[each.source].key, target.concepts[each.target].key))
        ours, theirs = iri(source.iris[each.source]), iri(target.iris[each.target])
        graph.add(mapping_set, XKOS.madeOf if each.linked else LM.candidate, mapping)
        graph.describe(
            mapping,
            {
                RDF.type: XKOS.ConceptAssociation if each.linked else LM.Candidate,
                XKOS.sourceConcept: ours,
                XKOS.targetConcept: theirs,
                SSSOM.confidence: literal(each.confidence),
                LM.evidence: literal(each.evidence),
            },
        )
        if each.linked:
            relation = getattr(SKOS, each.relation)
            graph.add(ours, relation, theirs)
            graph.describe(
                mapping,
                {
                    LM.relation: relation,
                    SSSOM.mapping_justification: SEMAPV.CompositeMatching,
                    PROV.wasGeneratedBy: run,
                },
            )
    return graph
