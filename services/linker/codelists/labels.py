"""Of a concept's labels in many languages, the one that is compared."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from linkmill.services.linker.codelists.cells import is_code
from linkmill.services.linker.codelists.concepts import Concept, Label, Reading, some
from linkmill.services.linker.codelists.language import speaks
from linkmill.shared.errors import InputError


def in_one_language(
    concepts: Sequence[Concept], reading: Reading, language: str | None = None
) -> tuple[list[Concept], str | None]:
    """Fill in `label`, and leave one preferred label per language, as SKOS asks. The first one stays preferred."""
    if language is None:
        language = _language(concepts, reading)
    return [_labelled(concept, language) for concept in concepts], language or None


def _language(concepts: Sequence[Concept], reading: Reading) -> str:
    """The one asked for, else the commonest. English wins a tie."""
    counts = Counter(tag for concept in concepts for tag in {label.language for label in concept.preferred_labels})
    tags = sorted(counts, key=lambda tag: (-counts[tag], tag != "en", tag))
    if wanted := reading.settings.language:
        fitting = [tag for tag in tags if speaks(tag, wanted)] or [tag for tag in tags if not tag]
        if tags and not fitting:
            raise InputError(
                f"{reading.file.shown}: no label is in {wanted}; --{reading.role}-language may be {some(tags)}"
            )
        return fitting[0] if fitting else ""
    if len(tags) > 1:
        others = some([tag or "untagged" for tag in tags[1:]])
        reading.note(f"labels in {tags[0] or 'no stated language'}, not {others}; see --{reading.role}-language")
    return tags[0] if tags else ""


def _labelled(concept: Concept, language: str) -> Concept:
    preferred: dict[str, Label] = {}
    for label in concept.preferred_labels:
        preferred.setdefault(label.language, label)
    others = sorted({*concept.alternative_labels, *concept.preferred_labels} - set(preferred.values()))
    labels = sorted(preferred.values())
    return replace(
        concept,
        label=(preferred.get(language) or preferred.get("") or next(iter([*labels, *others]), Label(""))).text,
        preferred_labels=tuple(labels),
        alternative_labels=tuple(others),
        # Publishers also keep a level's number or a code among the notes.
        notes=tuple(sorted({note for note in concept.notes if not is_code(note.text)})),
    )
