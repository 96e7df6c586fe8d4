"""What tracking gives back."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from linkmill.services.revisions.model import KINDS, Kind


@dataclass(frozen=True, slots=True)
class Stay:
    """A run of revisions in which an object keeps its position and name."""

    start: int
    """An index into the page's `revisions`."""
    end: int
    """The index after the last."""
    position: int
    name: str
    """The caption, or the infobox's template, or else the nearest heading."""


@dataclass(frozen=True, slots=True)
class TrackedObject:
    iri: str
    kind: Kind
    versions: int
    stays: tuple[Stay, ...]


class InstanceRow(NamedTuple):
    context: str
    revision: str
    kind: Kind
    position: int
    name: str
    object: str


@dataclass(frozen=True, slots=True)
class TrackedPage:
    """The whole stored history of a page, including what earlier runs brought."""

    iri: str
    """Also the name of its graph."""
    context: str
    revisions: tuple[str, ...]
    """The ids of the revisions whose text is known, oldest first."""
    objects: tuple[TrackedObject, ...]

    def instances(self) -> Iterator[InstanceRow]:
        """Every object in every revision, by revision, kind and position."""
        starting: dict[int, list[tuple[TrackedObject, Stay]]] = {}
        for tracked in self.objects:
            for stay in tracked.stays:
                starting.setdefault(stay.start, []).append((tracked, stay))
        present: list[tuple[TrackedObject, Stay]] = []
        for index, revision in enumerate(self.revisions):
            present = [(tracked, stay) for tracked, stay in present if stay.end > index]
            if index in starting:
                present += starting[index]
                present.sort(key=lambda pair: (KINDS.index(pair[0].kind), pair[1].position))
            for tracked, stay in present:
                yield InstanceRow(self.context, revision, tracked.kind, stay.position, stay.name, tracked.iri)


@dataclass(frozen=True)
class TrackSummary:
    """Counts over the whole stored histories of the pages in the input."""

    pages: int = 0
    revisions: int = 0
    new_revisions: int = 0
    """Those that the store did not hold before."""
    hidden_revisions: int = 0
    """Those whose text is hidden or unreadable."""
    tables: int = 0
    lists: int = 0
    infoboxes: int = 0
    versions: int = 0
    datasets: int = 0
