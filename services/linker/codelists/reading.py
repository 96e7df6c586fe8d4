"""From a file to a checked code list."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from linkmill.services.linker.codelists.concepts import CodeList, Concept, Contents, Reading, some
from linkmill.services.linker.codelists.hierarchy import checked_hierarchy, with_parents_from_codes
from linkmill.services.linker.codelists.language import detect_language
from linkmill.services.linker.codelists.skos import RDF_FORMATS, read_skos
from linkmill.services.linker.codelists.tables import read_rows
from linkmill.shared.errors import InputError, LimitError
from linkmill.shared.rdf.terms import mint

MAX_CONCEPTS = 250_000
MAX_LABEL_LENGTH = 10_000

# By the file's ending. Any other file is tried as a table, since those are saved under many endings.
READERS: dict[str, Callable[[Reading], Contents]] = dict.fromkeys(RDF_FORMATS, read_skos)


def read_code_list(reading: Reading) -> CodeList:
    file_name, settings = PurePosixPath(reading.file.name), reading.settings
    contents = READERS.get(file_name.suffix.lower(), read_rows)(reading)
    concepts = contents.concepts
    _check_labels(concepts, reading)
    if settings.parent == "none":
        concepts = [replace(concept, parents=()) for concept in concepts]
    elif contents.may_show_levels_in_codes:
        concepts = with_parents_from_codes(concepts, reading)
    concepts = sorted(checked_hierarchy(concepts, reading), key=lambda concept: concept.key)

    name = settings.name or contents.iri or file_name.stem
    graph = mint(reading.base_iri, "scheme", name)
    language = settings.language or contents.language or detect_language([each.label for each in concepts])
    return CodeList(name, name if name == contents.iri else graph, graph, language, tuple(concepts))


def _check_labels(concepts: Sequence[Concept], reading: Reading) -> None:
    shown = reading.file.shown
    if len(concepts) > MAX_CONCEPTS:
        raise LimitError(f"{shown}: {len(concepts):,} concepts, and the limit is {MAX_CONCEPTS:,}; split the list")
    if too_long := [concept.place for concept in concepts if len(concept.label) > MAX_LABEL_LENGTH]:
        raise LimitError(f"{shown}: labels of over {MAX_LABEL_LENGTH:,} characters: {some(too_long)}; shorten them")
    unlabelled = [concept.place for concept in concepts if not concept.label]
    if len(unlabelled) == len(concepts):
        raise InputError(f"{shown}: no concept has a label, so there is nothing to compare")
    if unlabelled:
        reading.note(f"no label, so kept as structure but not linked: {some(unlabelled)}")
