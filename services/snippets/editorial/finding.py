"""From the names that an editor types to what is stored."""

from collections.abc import Iterable, Iterator, Sequence

from linkmill.services.snippets.editorial.values import snippet_id
from linkmill.services.snippets.graphs import Dossier, entity_iri, read_dossiers
from linkmill.services.snippets.values import Entity, Snippet
from linkmill.shared.errors import InputError, NotFoundError
from linkmill.shared.rdf.terms import iri, literal
from linkmill.shared.store import Store

_ENTITIES_PER_QUERY = 100


def find_entity(store: Store, name: str) -> Entity:
    """A stand-in for the stored entity, which has just its key."""
    if any(store.select(f"SELECT ?name {{ {iri(entity_iri(store.base_iri, Entity(name)))} rdfs:label ?name }}")):
        return Entity(name)
    keys = sorted(
        row["key"]
        for row in store.select(
            f"""SELECT DISTINCT ?key {{
                ?entity a lm:Entity ; rdfs:label ?label ; rdfs:label|skos:altLabel|dcterms:identifier ?name
                FILTER(LCASE(?name) = LCASE({literal(name.strip())}))
                OPTIONAL {{ ?entity dcterms:identifier ?id }} BIND(COALESCE(?id, ?label) AS ?key) }}"""
        )
    )
    if not keys:
        raise NotFoundError(f'no entity "{name}" is stored; `linkmill harvest` stores one')
    if len(keys) > 1:
        raise InputError(f'{len(keys)} entities are called "{name}"; name one by its id: {", ".join(keys[:10])}')
    return Entity(keys[0])


def read_dossier(store: Store, entity: Entity) -> Dossier:
    if (dossier := read_dossiers(store, [entity]).get(entity.key)) is None:
        raise NotFoundError(f'the entity "{entity.key}" has just been deleted')
    return dossier


def find_snippet(dossier: Dossier, name: str) -> Snippet:
    for snippet in dossier.snippets:
        if name in (snippet.iri, snippet_id(snippet)):
            return snippet
    raise NotFoundError(f'"{dossier.entity.key}" has no snippet "{name}"; `linkmill snippets list` shows their ids')


def dossiers_of(store: Store, entity_iris: Iterable[str]) -> Iterator[Dossier]:
    names = sorted(set(entity_iris))
    for start in range(0, len(names), _ENTITIES_PER_QUERY):
        yield from read_dossiers(store, _stand_ins(store, names[start : start + _ENTITIES_PER_QUERY])).values()


def _stand_ins(store: Store, entity_iris: Sequence[str]) -> list[Entity]:
    rows = store.select(
        f"""SELECT * {{ VALUES ?entity {{ {" ".join(map(iri, entity_iris))} }}
            ?entity rdfs:label ?name OPTIONAL {{ ?entity dcterms:identifier ?id }} }}"""
    )
    return [Entity(row["name"], row.get("id", "")) for row in rows]
