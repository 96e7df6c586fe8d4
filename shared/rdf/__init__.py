"""RDF as the jobs write it: terms in N-Triples syntax, which SPARQL reads too, gathered into graphs."""
