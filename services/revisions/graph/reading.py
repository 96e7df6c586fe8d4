"""Read a history back from its graph."""

from collections import defaultdict
from datetime import datetime
from typing import cast
from urllib.parse import unquote

from linkmill.services.revisions.graph.iris import history_iri
from linkmill.services.revisions.history import Chain, History, Place, Version
from linkmill.services.revisions.model import HEADING_SEPARATOR, Content, Context, Kind, Revision
from linkmill.shared.rdf.namespaces import DCTERMS, LM, PROV, RDF, RDFS
from linkmill.shared.rdf.terms import Term, iri
from linkmill.shared.store import Store

Properties = dict[Term, str]


def stored_digests(store: Store, context: Context) -> dict[str, str]:
    """The SHA-256 of each stored revision's text, by its id."""
    graph = iri(history_iri(store.base_iri, context))
    rows = store.select(f"SELECT * {{ GRAPH {graph} {{ ?revision lm:sha256 ?digest ; dcterms:identifier ?id }} }}")
    return {row["id"]: row["digest"] for row in rows}


def stored_history(store: Store, context: Context) -> History:
    """One scan of the graph, which is one consistent state, and faster than joins with optional parts."""
    resources: defaultdict[str, Properties] = defaultdict(dict)
    moves: defaultdict[str, list[Properties]] = defaultdict(list)
    graph = iri(history_iri(store.base_iri, context))
    for subject, predicate, value in store.solutions(f"SELECT ?s ?p ?o {{ GRAPH {graph} {{ ?s ?p ?o }} }}"):
        if (term := Term(str(predicate))) == LM.move:
            moves[subject.value].append(resources[value.value])
        else:
            resources[subject.value][term] = value.value

    revisions = {name: _revision(found) for name, found in resources.items() if _is_a(found, LM.Revision)}
    ordered = sorted(revisions, key=lambda name: revisions[name].order)
    indexes = {name: index for index, name in enumerate(name for name in ordered if revisions[name].sha256)}

    versions: defaultdict[str, list[Version]] = defaultdict(list)
    for name, found in resources.items():
        if _is_a(found, LM.Version):
            tracked = found[PROV.specializationOf]
            content = Content(
                cast(Kind, resources[tracked][LM.kind]),
                resources[found[LM.content]][PROV.value],
                found.get(LM.caption, ""),
                int(found.get(LM.headerRows, 0)),
            )
            score = float(found[LM.matchScore]) if LM.matchScore in found else None
            end = indexes[found[LM.endRevision]] if LM.endRevision in found else None
            versions[tracked].append(Version(content, score, _places([found, *moves[name]], indexes), end))
    chains = [Chain(sorted(chain, key=lambda version: version.places[0].start)) for chain in versions.values()]
    return History(
        context,
        [revisions[name] for name in indexes],
        [revisions[name] for name in ordered if name not in indexes],
        sorted(chains, key=lambda chain: chain.origin),
    )


def _is_a(properties: Properties, kind: Term) -> bool:
    return f"<{properties.get(RDF.type)}>" == kind


def _revision(properties: Properties) -> Revision:
    author = properties.get(PROV.wasAttributedTo)
    return Revision(
        id=properties[DCTERMS.identifier],
        time=datetime.fromisoformat(properties[PROV.generatedAtTime]),
        sha256=properties.get(LM.sha256),
        author=author and unquote(author.rpartition("/")[2]),
        anonymous=LM.anonymous in properties,
        comment=properties.get(RDFS.comment),
    ).without(properties.get(LM.suppressed, "").split())


def _places(described: list[Properties], indexes: dict[str, int]) -> list[Place]:
    places = []
    headings: tuple[str, ...] = ()
    for properties in sorted(described, key=lambda properties: indexes[properties[LM.revision]]):
        if LM.headings in properties:  # a move names them only when they change
            headings = tuple(filter(None, properties[LM.headings].split(HEADING_SEPARATOR)))
        places.append(Place(indexes[properties[LM.revision]], int(properties[LM.position]), headings))
    return places
