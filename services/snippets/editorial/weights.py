"""The ranking weights that `linkmill train` has stored, one set for each encoder."""

from collections.abc import Iterable

from linkmill.services.snippets.ranking.models import Weights, shipped_weights
from linkmill.shared.encoder import NO_ENCODER, Encoder
from linkmill.shared.rdf.graph import Graph
from linkmill.shared.rdf.namespaces import LM, PROV, RDF
from linkmill.shared.rdf.terms import iri, literal, mint
from linkmill.shared.store import Store


def weights_iri(base_iri: str, encoder: Encoder | None) -> str:
    return mint(base_iri, "ranking", encoder.name if encoder else NO_ENCODER)


def stored_weights(store: Store, encoder: Encoder | None) -> Weights:
    """The shipped weights, unless better ones were trained."""
    rows = list(store.select(f"SELECT ?json {{ {iri(weights_iri(store.base_iri, encoder))} rdf:value ?json }}"))
    return Weights.from_json(rows[0]["json"]) if rows else shipped_weights(encoder)


def trained_on(store: Store, encoder: Encoder | None) -> set[str]:
    """The snippets whose judgements gave the stored weights."""
    name = iri(weights_iri(store.base_iri, encoder))
    return {row["snippet"] for row in store.select(f"SELECT ?snippet {{ {name} prov:wasDerivedFrom ?snippet }}")}


def describe_weights(name: str, weights: Weights, snippets: Iterable[str], run: str) -> Graph:
    graph = Graph(name)
    graph.describe(
        iri(name),
        {
            RDF.type: LM.RankingWeights,
            RDF.value: literal(weights.to_json()),
            PROV.wasDerivedFrom: [iri(snippet) for snippet in snippets],
            PROV.wasGeneratedBy: iri(run),
        },
    )
    return graph
