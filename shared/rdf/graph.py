"""A named graph on its way to the store."""

from collections.abc import Mapping, Sequence

from linkmill.shared.rdf.terms import Term


class Graph:
    """Triples kept as N-Triples text. It can be pickled, so a Dask task may return one."""

    def __init__(self, name: str, ntriples: str = "") -> None:
        self.name = name
        self._text = [ntriples]
        self.size = ntriples.count("\n")
        """The number of triples, repeats included."""

    def add(self, subject: Term, predicate: Term, value: Term) -> None:
        self._text.append(f"{subject} {predicate} {value} .\n")
        self.size += 1

    def describe(self, subject: Term, properties: Mapping[Term, Term | Sequence[Term] | None]) -> None:
        """Add a triple for each value of each property. None stands for no value."""
        for predicate, values in properties.items():
            if isinstance(values, str):
                self.add(subject, predicate, Term(values))
            elif values:
                for value in values:
                    self.add(subject, predicate, value)

    def ntriples(self) -> bytes:
        return "".join(self._text).encode()
