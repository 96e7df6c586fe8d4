"""What a store holds, and the rules for all that the jobs publish."""

import io
import warnings
from collections import Counter

import pyoxigraph
import pyshacl
import rdflib
from rdflib.namespace import DCTERMS, FOAF, OWL, PROV, RDF, RDFS, SKOS

from linkmill.ontology import shapes, vocabulary
from linkmill.shared.rdf.namespaces import PREFIXES


def stored_quads(store):
    backup = io.BytesIO()
    store.backup(backup)
    return set(pyoxigraph.parse(backup.getvalue(), pyoxigraph.RdfFormat.N_QUADS))


def assert_conforms(store):
    quads = stored_quads(store)
    assert quads, "the store is empty"
    terms = {term for quad in quads for term in quad}
    assert all(isinstance(term, pyoxigraph.NamedNode | pyoxigraph.Literal) for term in terms)
    iris = {term.value for term in terms if isinstance(term, pyoxigraph.NamedNode)}
    assert not [name for name in iris if name.startswith("file:")]

    ours = {str(subject) for subject in vocabulary().subjects()}
    assert not {name for name in iris if name.startswith(PREFIXES["lm"])} - ours, "not in the vocabulary"
    for namespace in (DCTERMS, FOAF, OWL, PROV, RDF, RDFS, SKOS):
        assert not [name for name in iris if name.startswith(str(namespace)) and name not in namespace]

    copies = Counter(quad.triple for quad in quads if str(quad.subject).startswith(f"<{store.base_iri}"))
    assert not [triple for triple, number in copies.items() if number > 1], "in more than one graph"

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # pySHACL's own use of rdflib
        ntriples = pyoxigraph.serialize({quad.triple for quad in quads}, format=pyoxigraph.RdfFormat.N_TRIPLES)
        valid, _, report = pyshacl.validate(rdflib.Graph().parse(data=ntriples, format="nt"), shacl_graph=shapes())
    assert valid, report[:4000]
