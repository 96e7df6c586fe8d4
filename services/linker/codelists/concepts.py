"""The one form of a code list, whatever file it came from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from linkmill.services.linker.settings import ListSettings
from linkmill.shared.inputs import InputFile
from linkmill.shared.monitor import Monitor
from linkmill.shared.rdf.terms import mint

NAMED_IN_A_MESSAGE = 5


@dataclass(frozen=True, order=True, slots=True)
class Label:
    text: str
    language: str = ""


@dataclass(frozen=True, slots=True)
class Concept:
    key: str
    """Unique within the list: the publisher's IRI, else the code, else the label."""
    place: str
    """Where a message says that it is, such as "row 12"."""
    label: str
    """The label that is compared. Without one, the concept is only structure."""
    code: str | None = None
    parents: tuple[str, ...] = ()
    """Keys. The first is the one that linking goes by."""
    iri: str | None = None
    """The publisher's."""
    preferred_labels: tuple[Label, ...] = ()
    """One per language, where the file tags its labels. Otherwise `label` is published, in the list's language."""
    alternative_labels: tuple[Label, ...] = ()
    notes: tuple[Label, ...] = ()
    """What the concept means or includes. Never what it excludes, which would point to other concepts."""


@dataclass(frozen=True)
class Contents:
    """What the reader of a format finds in a file."""

    concepts: Sequence[Concept]
    iri: str | None = None
    language: str | None = None
    may_show_levels_in_codes: bool = False


@dataclass(frozen=True)
class Reading:
    """What the reader of a format is given."""

    file: InputFile
    role: str
    """`source` or `target`, as in the names of the flags."""
    settings: ListSettings
    base_iri: str
    monitor: Monitor[Any]

    def note(self, text: str) -> None:
        self.monitor.note(f"{self.file.shown}: {text}")


@dataclass(frozen=True)
class CodeList:
    """Its concepts are sorted by key, so that the order of a file's rows changes nothing. They form no cycle."""

    name: str
    iri: str
    graph: str
    language: str | None
    concepts: tuple[Concept, ...]

    @cached_property
    def iris(self) -> list[str]:
        return [concept.iri or mint(self.graph, concept.key) for concept in self.concepts]

    @cached_property
    def identifiers(self) -> list[str]:
        """What results call each concept: its code, or its IRI if the codes do not tell the concepts apart."""
        codes = [concept.code for concept in self.concepts if concept.code]
        if len(set(codes)) < len(codes):
            return self.iris
        return [concept.code or iri for concept, iri in zip(self.concepts, self.iris, strict=True)]

    @cached_property
    def positions(self) -> dict[str, int]:
        return {concept.key: position for position, concept in enumerate(self.concepts)}

    def linkable(self, leaves_only: bool) -> list[bool]:
        passed_over = {key for concept in self.concepts for key in concept.parents} if leaves_only else set()
        return [bool(concept.label) and concept.key not in passed_over for concept in self.concepts]


def some(items: Sequence[str]) -> str:
    """A list for a message, cut short if it is long."""
    rest = len(items) - NAMED_IN_A_MESSAGE
    return ", ".join(items[:NAMED_IN_A_MESSAGE]) + (f" and {rest} more" if rest > 0 else "")
