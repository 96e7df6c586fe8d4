"""From an entity to the queries for it, by its concept's templates (the thesis's section 3.2.2)."""

import re
from collections.abc import Iterable, Sequence
from textwrap import shorten

import regex

from linkmill.services.snippets.values import Entity
from linkmill.shared.errors import InputError
from linkmill.shared.tabular import heading_key

DEFAULT_TEMPLATES = ("{name}", "{name} {concept} {modifiers}", "{name} {description}")
"""Most engines demand every word, so the narrow queries lift the right pages and the bare name finds the rest."""
MOST_TEMPLATES = 10
# Wikipedia takes 300 characters, and Brave 400 in 50 words.
_MOST_CHARACTERS, _MOST_WORDS = 300, 50
_DESCRIPTION_WORDS = 8

_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_CONCEPT = re.compile(r"([^{}=:\"]*)=(.*)", re.DOTALL)
# Marks count only inside a word or, as in "C++", after it. Before a word they are operators: -not !bang :lang
_WORD = regex.compile(r"\w+(?:['’.&-]\w+)*[+#]*")
_OPERATORS = frozenset({"AND", "OR", "NOT", "NEAR"})


def read_templates(given: Sequence[str], concepts: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """Templates by concept, from `CONCEPT=TEMPLATE`, or from a bare template for all of `concepts`.

    >>> read_templates(["City={name} guide", "ship="], [])
    {'city': ('{name} guide',), 'ship': ()}
    """
    everyone = {heading_key(concept) for concept in concepts}
    templates: dict[str, set[str]] = {}
    for text in given:
        named = _CONCEPT.fullmatch(text)
        template = " ".join((named[2] if named else text).split())
        if re.search("[{}]", _PLACEHOLDER.sub("", template)):
            raise InputError(f'the template "{template}" has a brace without its pair')
        if template and not columns_of([template]) & {"name", "id", "aliases"}:
            raise InputError(f'the template "{template}" would be the same for every entity; put {{name}} in it')
        for concept in [heading_key(named[1])] if named else everyone:
            templates.setdefault(concept, set()).update(filter(None, [template]))
    if any(len(own) > MOST_TEMPLATES for own in templates.values()):
        raise InputError(f"a concept may have {MOST_TEMPLATES} templates; give fewer")
    return {concept: tuple(sorted(own)) for concept, own in templates.items()}


def columns_of(templates: Iterable[str]) -> set[str]:
    return {heading_key(name) for template in templates for name in _PLACEHOLDER.findall(template)}


def queries_for(entity: Entity, templates: Sequence[str] = ()) -> list[str]:
    """A template is the editor's, and may use an engine's operators. What is put into it is only ever words.

    >>> queries_for(Entity('Bath OR "x"', modifiers=("-spa",)), ["{name} site:example.org"])
    ['Bath or x site:example.org spa']
    """
    values = {column.name: column.value for column in entity.columns} | {
        "name": entity.name,
        "id": entity.id,
        "concept": entity.concept,
        "description": " ".join(entity.description.split()[:_DESCRIPTION_WORDS]),
        "aliases": " ".join(entity.aliases),
        "modifiers": " ".join(entity.modifiers),
        "language": entity.language,
    }
    modified = [one if "modifiers" in columns_of([one]) else f"{one} {{modifiers}}" for one in templates]
    filled = (
        _PLACEHOLDER.sub(lambda found: as_words(values.get(heading_key(found[1]), "")), template)
        for template in modified or DEFAULT_TEMPLATES
    )
    return list(dict.fromkeys(filter(None, map(_within_limits, filled))))


def as_words(text: str) -> str:
    """The text without anything that a search engine would take for an operator."""
    return " ".join(word.lower() if word in _OPERATORS else word for word in _WORD.findall(text))


def _within_limits(query: str) -> str:
    query = " ".join(query.split()[:_MOST_WORDS]).strip(" ,")
    return query if len(query) <= _MOST_CHARACTERS else shorten(query, _MOST_CHARACTERS, placeholder="")
