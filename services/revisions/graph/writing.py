"""Describe a history in PROV-O."""

import hashlib
from dataclasses import dataclass
from functools import cache

from linkmill.services.revisions.graph.changes import describe_changes
from linkmill.services.revisions.graph.iris import editors_iri, history_iri, object_iri
from linkmill.services.revisions.history import Chain, History, Place, Version
from linkmill.services.revisions.model import HEADING_SEPARATOR, Instance, Revision
from linkmill.shared.rdf.graph import Graph
from linkmill.shared.rdf.namespaces import DCTERMS, FOAF, LM, PROV, RDF, RDFS
from linkmill.shared.rdf.terms import Term, iri, literal, mint

_DIGEST_BYTES = 10  # 80 bits tell apart the contents of one page


@dataclass(frozen=True)
class Description:
    graph: Graph
    editors: Graph
    characters: int
    """The size of the contents, which the number of triples does not tell."""


@dataclass(frozen=True, slots=True)
class _RevisionTerms:
    name: Term
    time: Term
    author: Term | None


def describe(history: History, base_iri: str, run_iri: str) -> Description:
    return _Writer(history, base_iri).write(run_iri)


class _Writer:
    def __init__(self, history: History, base_iri: str) -> None:
        self._history = history
        self._graph = Graph(history_iri(base_iri, history.context))
        self._editors = Graph(editors_iri(base_iri, history.context))
        self._page = iri(self._graph.name)
        self._authors: dict[str, Term] = {}
        self._contents: dict[str, Term] = {}
        self._revisions: list[_RevisionTerms] = []
        self._literal = cache(literal)  # positions and headings repeat

    def write(self, run_iri: str) -> Description:
        context = self._history.context
        self._graph.describe(
            self._page,
            {
                RDF.type: [LM.History, PROV.Entity],
                RDFS.label: literal(str(context)),
                DCTERMS.title: literal(context.title),
                LM.wiki: _text(context.site),
                PROV.wasGeneratedBy: iri(run_iri),
            },
        )
        self._revisions = [self._revision(revision) for revision in self._history.revisions]
        for revision in self._history.hidden:
            self._revision(revision)
        for chain in self._history.objects:
            self._object(chain)
        describe_changes(self._graph, self._history)
        return Description(self._graph, self._editors, sum(map(len, self._contents)))

    def _revision(self, revision: Revision) -> _RevisionTerms:
        terms = _RevisionTerms(
            iri(mint(self._graph.name, "revision", revision.id)),
            literal(revision.time),
            self._author(revision.author) if revision.author else None,
        )
        self._graph.describe(
            terms.name,
            {
                RDF.type: LM.Revision,
                DCTERMS.isPartOf: self._page,
                DCTERMS.identifier: literal(revision.id),
                PROV.generatedAtTime: terms.time,
                PROV.wasAttributedTo: terms.author,
                LM.anonymous: literal(True) if revision.anonymous else None,
                RDFS.comment: _text(revision.comment),
                LM.sha256: _text(revision.sha256),
                LM.suppressed: _text(" ".join(revision.suppressed)),
            },
        )
        return terms

    def _author(self, name: str) -> Term:
        if name not in self._authors:
            self._authors[name] = author = iri(mint(self._editors.name, name))
            self._editors.describe(author, {RDF.type: PROV.Agent, FOAF.name: literal(name)})
        return self._authors[name]

    def _object(self, chain: Chain) -> None:
        name = object_iri(self._graph.name, self._history, chain)
        latest = chain.versions[-1]
        self._graph.describe(
            iri(name),
            {
                RDF.type: [LM.TrackedObject, PROV.Entity],
                DCTERMS.isPartOf: self._page,
                LM.kind: literal(chain.kind),
                RDFS.label: _text(Instance(latest.content, latest.places[-1].headings).name),
            },
        )
        predecessor = None
        for number, version in enumerate(chain.versions, start=1):
            predecessor = self._version(f"{name}/{number}", version, iri(name), predecessor)

    def _version(self, name: str, version: Version, tracked: Term, predecessor: Term | None) -> Term:
        first, *moves = version.places
        start = self._revisions[first.start]
        end = None if version.end is None else self._revisions[version.end]
        self._graph.describe(
            term := iri(name),
            {
                RDF.type: LM.Version,
                PROV.specializationOf: tracked,
                PROV.wasRevisionOf: predecessor,
                PROV.generatedAtTime: start.time,
                PROV.invalidatedAtTime: end.time if end else None,
                PROV.wasAttributedTo: start.author,
                LM.endRevision: end.name if end else None,
                LM.content: self._content(version.content.csv),
                LM.caption: _text(version.content.caption),
                LM.headerRows: self._literal(version.content.header_rows) if version.content.header_rows else None,
                LM.matchScore: None if version.score is None else literal(version.score),
            },
        )
        self._place(term, first, with_headings=bool(first.headings))
        for number, (before, move) in enumerate(zip(version.places, moves, strict=False), start=1):
            move_term = Term(f"<{name}/move/{number}>")
            self._graph.add(term, LM.move, move_term)
            self._place(move_term, move, with_headings=move.headings != before.headings)
        return term

    def _place(self, subject: Term, place: Place, *, with_headings: bool) -> None:
        self._graph.add(subject, LM.revision, self._revisions[place.start].name)
        self._graph.add(subject, LM.position, self._literal(place.position))
        if with_headings:
            self._graph.add(subject, LM.headings, self._literal(HEADING_SEPARATOR.join(place.headings)))

    def _content(self, csv: str) -> Term:
        if csv not in self._contents:
            digest = hashlib.sha256(csv.encode()).digest()[:_DIGEST_BYTES].hex()
            self._contents[csv] = content = iri(f"{self._graph.name}/content/{digest}")
            self._graph.add(content, PROV.value, literal(csv))
        return self._contents[csv]


def _text(text: str | None) -> Term | None:
    return literal(text) if text else None
