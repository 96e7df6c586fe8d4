"""The W3C SPARQL 1.1 test manifests, and when two answers are the same."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pyoxigraph as ox
import rdflib
from rdflib import RDF, Namespace
from rdflib.query import Result

MF = Namespace("http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#")
RS = Namespace("http://www.w3.org/2001/sw/DataAccess/tests/result-set#")
QT = Namespace("http://www.w3.org/2001/sw/DataAccess/tests/test-query#")


@dataclass(frozen=True)
class Entry:
    name: str
    kind: str
    node: rdflib.URIRef
    manifest: rdflib.Graph

    def value(self, *path):
        node = self.node
        for predicate in path:
            node = self.manifest.value(node, predicate)
        return node


def entries(manifest_file):
    manifest = rdflib.Graph().parse(manifest_file)
    for included in manifest.objects(None, MF.include):
        for other in manifest.items(included):
            yield from entries(path_of(other))
    for listed in manifest.objects(None, MF.entries):
        for node in manifest.items(listed):
            name = f"{manifest_file.parent.name}/{node.fragment}"
            yield Entry(name, manifest.value(node, RDF.type).fragment, node, manifest)


def path_of(iri):
    return Path(url2pathname(urlsplit(iri).path))


def expected_answer(iri):
    """Its bytes and its ending. The few sets of rows that are written as RDF are given as JSON."""
    path = path_of(iri)
    if path.suffix != ".ttl" or RS.ResultSet not in (graph := rdflib.Graph().parse(path)).objects():
        return path.read_bytes(), path.suffix[1:]
    rows = Result("SELECT")
    rows.vars = [rdflib.Variable(name) for name in graph.objects(None, RS.resultVariable)]
    rows.bindings = [
        {
            rdflib.Variable(graph.value(one, RS.variable)): graph.value(one, RS.value)
            for one in graph.objects(row, RS.binding)
        }
        for row in graph.objects(None, RS.solution)
    ]
    return rows.serialize(format="json"), "srj"


def comparable(data, ending, base_iri=None):
    """An answer in a form that ignores the order of rows and the names of blank nodes.

    Literals go through Oxigraph, which stores `1.0` as `1`: the protocol compares values, not spellings.
    """
    if ending == "csv":
        rows = csv.DictReader(io.StringIO(data.decode()))
        return Counter(frozenset((name, re.sub(r"^_:.*", "_:", cell)) for name, cell in row.items()) for row in rows)
    store = ox.Store()
    if ending == "ttl":
        store.load(data, ox.RdfFormat.TURTLE, base_iri=base_iri)
    else:
        results = ox.parse_query_results(data, ox.QueryResultsFormat.from_extension(ending))
        if isinstance(results, ox.QueryBoolean):
            return bool(results)
        for row in results:
            store.add(ox.Quad(node := ox.BlankNode(), ox.NamedNode("urn:row"), ox.Literal(True)))
            bound = [(variable.value, row[variable]) for variable in results.variables if row[variable] is not None]
            store.extend(ox.Quad(node, ox.NamedNode(f"urn:variable:{name}"), value) for name, value in bound)
    dataset = ox.Dataset(store)
    dataset.canonicalize(ox.CanonicalizationAlgorithm.UNSTABLE)
    return set(dataset)
