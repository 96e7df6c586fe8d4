"""Small graphs for tests of the store."""

from linkmill.shared.rdf.graph import Graph
from linkmill.shared.rdf.terms import iri, literal

SUBJECT, VALUE = iri("urn:subject"), iri("urn:value")
RUNAWAY = "SELECT (COUNT(*) AS ?n) { " + " ".join(f"VALUES ?v{n} {{ 0 1 2 3 4 5 6 7 8 9 }}" for n in range(14)) + " }"


def graph(name, values):
    made = Graph(name)
    made.describe(SUBJECT, {VALUE: [literal(value) for value in values]})
    return made


def values_in(store, name):
    return {row["value"] for row in store.select(f"SELECT ?value {{ GRAPH {iri(name)} {{ ?s ?p ?value }} }}")}
