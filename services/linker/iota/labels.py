"""The first two steps: bring both lists' labels into one language, and into one letter case."""

import unicodedata
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from linkmill.services.linker.alignment.arrays import Indices
from linkmill.services.linker.codelists.concepts import CodeList, some
from linkmill.services.linker.iota.translators.batches import TRANSLATORS, translate
from linkmill.services.linker.iota.translators.interface import Direction, language_of
from linkmill.services.linker.settings import LinkSettings
from linkmill.shared.errors import InputError
from linkmill.shared.fetch import Fetcher
from linkmill.shared.monitor import Monitor

WAYS_TO_TRANSLATE = (
    "give --translator, or a translated column with --source-translation or --target-translation, "
    "or use the default method, which needs no translation"
)


@dataclass(frozen=True)
class Labels:
    """The labels of one list's linkable concepts, as they are compared."""

    positions: Indices
    """Of the concepts, in their list."""
    texts: list[str]
    translated_by: str | None = None
    """The translator's name, if one was asked."""


def comparable_labels(
    source: CodeList, target: CodeList, settings: LinkSettings, monitor: Monitor[Any]
) -> tuple[Labels, Labels]:
    lists = {"source": source, "target": target}
    untranslated = {role: each for role, each in lists.items() if not getattr(settings, role).translation}
    for role in sorted(lists.keys() - untranslated.keys()):
        _check_translations(lists[role], role, settings)
    directions = _directions(untranslated, settings, monitor)

    with Fetcher(monitor) as fetcher:
        # Both are opened before either works, so that a missing language pair costs no time or quota.
        name = settings.iota.translator
        translators = {role: TRANSLATORS[name](each, fetcher) for role, each in directions.items()} if name else {}

        def labels_of(role: str) -> Labels:
            positions = np.flatnonzero(lists[role].linkable(settings.leaves))
            if not len(positions):
                raise InputError(f"{lists[role].name}: no leaf has a label; leave --leaves out")
            concepts = [lists[role].concepts[position] for position in positions]
            texts = [concept.label if role in untranslated else concept.translation for concept in concepts]
            if translator := translators.get(role):
                texts = translate(texts, translator, directions[role], monitor)
            return Labels(positions, list(map(preprocess, texts)), translator.name if translator else None)

        return labels_of("source"), labels_of("target")


def preprocess(label: str) -> str:
    return " ".join(unicodedata.normalize("NFC", label).lower().split())


def _check_translations(code_list: CodeList, role: str, settings: LinkSettings) -> None:
    linkable = compress(code_list.concepts, code_list.linkable(settings.leaves))
    if lacking := [concept.place for concept in linkable if not concept.translation]:
        raise InputError(
            f'{code_list.name}: no translation under "{getattr(settings, role).translation}" for {some(lacking)}; '
            f"fill it in, or give --translator in place of --{role}-translation"
        )


def _directions(lists: dict[str, CodeList], settings: LinkSettings, monitor: Monitor[Any]) -> dict[str, Direction]:
    """What a translator must do for the lists that bring no translation of their own, by role."""
    languages = {role: each.language for role, each in lists.items() if each.language}
    unknown = [role for role in lists if role not in languages]
    pivot = settings.iota.pivot or languages.get("target")
    directions = {
        role: Direction(language, pivot)
        for role, language in languages.items()
        if pivot and language_of(language) != language_of(pivot)
    }
    if settings.iota.translator:
        if unknown:
            role = unknown[0]
            raise InputError(f"{lists[role].name}: the translator must be told its language; give --{role}-language")
        if lists and not pivot:
            raise InputError("name the language of the target's translated column with --pivot")
    elif directions:
        role, direction = next(iter(directions.items()))
        raise InputError(
            f"{lists[role].name} is in {direction.source}, and iota would compare its spelling with labels in "
            f"{direction.target}; {WAYS_TO_TRANSLATE}"
        )
    elif unknown and len(lists) > 1:
        monitor.note(f"{lists[unknown[0]].name}: its language is unknown, so it is taken for that of the other list")
    return directions
