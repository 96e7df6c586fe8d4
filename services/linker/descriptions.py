"""Which of its labels and notes speak for a concept, when its list is compared with a certain other."""

from collections import Counter

from linkmill.services.linker.alignment.texts import Texts
from linkmill.services.linker.codelists.concepts import CodeList, Concept

# Each text costs as much to encode as a label, and a note more, while each further one adds less.
FURTHER_LANGUAGES, ALTERNATIVE_LABELS, NOTE_CHARACTERS = 2, 3, 300
SPOKEN_FROM = 0.5  # of a list's concepts, for it to have a language
BEST_ENCODED = "en"


def describe(source: CodeList, target: CodeList) -> tuple[Texts, Texts]:
    """If the lists have a language in common, their labels are compared in it."""
    ours, theirs = _languages(source), _languages(target)
    common = next(
        (language for language in (*ours[:1], *theirs[:1], *ours) if language in ours and language in theirs), None
    )
    return _texts(source, ours, common), _texts(target, theirs, common)


def _languages(code_list: CodeList) -> list[str]:
    """Its own first, then the most useful."""
    counts = Counter(language for concept in code_list.concepts for language in _labels(concept) if language)
    labelled = sum(bool(concept.label) for concept in code_list.concepts)
    spoken = sorted(
        (each for each in counts if counts[each] >= SPOKEN_FROM * labelled),
        key=lambda each: (each != BEST_ENCODED, each),
    )
    return list(dict.fromkeys([_primary(code_list.language), *spoken] if code_list.language else spoken))


def _texts(code_list: CodeList, languages: list[str], common: str | None) -> Texts:
    own = _primary(code_list.language or "")
    labels, synonyms, notes = [], [], []
    for concept in code_list.concepts:
        translations = _labels(concept) | {own: concept.label} if concept.label else {}
        label = translations.get(common or own, concept.label)
        further = [
            text
            for each in (own, *languages, *sorted(translations))
            if (text := translations.get(each, label)) != label
        ]
        alternatives = sorted(concept.alternative_labels, key=lambda each: _primary(each.language) != (common or own))
        others = [
            *list(dict.fromkeys(further))[:FURTHER_LANGUAGES],
            *(each.text for each in alternatives[:ALTERNATIVE_LABELS]),
        ]
        labels.append(label)
        synonyms.append([text for text in others if label and text not in (label, concept.code)])
        notes.append(_note(concept, own) if label else "")
    return Texts.of(labels, synonyms, notes)


def _note(concept: Concept, language: str) -> str:
    notes = sorted(concept.notes, key=lambda each: _primary(each.language) != language)
    return " ".join(each.text for each in notes if each.text != concept.label)[:NOTE_CHARACTERS]


def _labels(concept: Concept) -> dict[str, str]:
    return {_primary(label.language): label.text for label in concept.preferred_labels}


def _primary(tag: str) -> str:
    return tag.partition("-")[0].lower()
