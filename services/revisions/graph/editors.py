"""Keep a wiki's graph of editors in step with its histories."""

from linkmill.shared.rdf.graph import Graph
from linkmill.shared.rdf.namespaces import FOAF, PROV, RDF
from linkmill.shared.rdf.terms import iri, literal
from linkmill.shared.store import Store


def editors_without_revisions(store: Store, editors_iri: str) -> Graph:
    """The triples to remove once an editor's last revision is suppressed or replaced."""
    graph = Graph(editors_iri)
    for row in store.select(
        f"SELECT * {{ GRAPH {iri(editors_iri)} {{ ?editor foaf:name ?name }}"
        " FILTER NOT EXISTS { ?revision prov:wasAttributedTo ?editor } }"
    ):
        graph.describe(iri(row["editor"]), {RDF.type: PROV.Agent, FOAF.name: literal(row["name"])})
    return graph
