"""Translations that a list brings with it."""

from dataclasses import replace

from linkmill.services.linker.codelists.concepts import CodeList, Reading, some
from linkmill.services.linker.codelists.reading import read_code_list
from linkmill.shared.errors import InputError
from linkmill.shared.monitor import Monitor


def with_given_translations(code_list: CodeList, reading: Reading) -> CodeList:
    """The list as a method is to see it: its concepts in the same order, labelled by `translation` if that is set."""
    wanted = reading.settings.translation
    if not wanted:
        return code_list
    translations = _in_language(code_list, wanted) or _in_column(code_list, reading, wanted)
    labelled = [concept for concept in code_list.concepts if concept.label]
    if lacking := [concept.place for concept in labelled if not translations.get(concept.key)]:
        raise InputError(
            f'{reading.file.shown}: no translation under "{wanted}" for {some(lacking)}; '
            f"fill it in, or give --translator in place of --{reading.role}-translation"
        )
    concepts = (replace(each, label=each.label and translations[each.key]) for each in code_list.concepts)
    return replace(code_list, concepts=tuple(concepts))


def _in_language(code_list: CodeList, tag: str) -> dict[str, str]:
    return {
        concept.key: label.text
        for concept in code_list.concepts
        for label in concept.preferred_labels
        if label.language.lower() == tag.lower()
    }


def _in_column(code_list: CodeList, reading: Reading, column: str) -> dict[str, str]:
    if all(concept.iri for concept in code_list.concepts):  # RDF has languages, and no columns
        return {}
    # With a monitor of its own, since the first reading has said all that there is to say of the file.
    again = replace(reading, settings=replace(reading.settings, label=column), monitor=Monitor())
    try:
        concepts = read_code_list(again).concepts
    except InputError as error:
        raise InputError(str(error).replace(f"--{reading.role}-label", f"--{reading.role}-translation")) from None
    if [each.label for each in concepts] == [each.label for each in code_list.concepts]:
        raise InputError(
            f'{reading.file.shown}: "{column}" gives no labels besides the list\'s own; name another column or '
            f"language with --{reading.role}-translation, or the list's own column with --{reading.role}-label"
        )
    return {concept.key: concept.label for concept in concepts}
