"""A page's identity graph: its objects, each a chain of versions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from linkmill.services.revisions.matching.matcher import Match, Matcher
from linkmill.services.revisions.matching.methods import MATCHERS
from linkmill.services.revisions.model import KINDS, Content, Context, Instance, Kind, Revision, Snapshot
from linkmill.services.revisions.settings import TrackSettings


class Place(NamedTuple):
    """Where a version stands, from one revision on."""

    start: int  # an index into `History.revisions`
    position: int
    headings: tuple[str, ...]


@dataclass(slots=True)
class Version:
    """A stretch of revisions in which an object is present and its content is unchanged."""

    content: Content
    score: float | None  # of the match to the version before
    places: list[Place]  # where it first stood, then its moves
    end: int | None = None  # the revision that changed or removed it

    def stretches(self, revision_count: int) -> Iterator[tuple[Place, int]]:
        """Each place, with the index of the revision at which the version left it."""
        ends = [place.start for place in self.places[1:]]
        return zip(self.places, [*ends, revision_count if self.end is None else self.end], strict=True)


@dataclass(frozen=True, slots=True)
class Chain:
    """The versions of one object, oldest first."""

    versions: list[Version]

    @property
    def kind(self) -> Kind:
        return self.versions[0].content.kind

    @property
    def origin(self) -> tuple[int, Kind, int]:
        """The first instance, which names the object."""
        first = self.versions[0].places[0]
        return first.start, self.kind, first.position


@dataclass(frozen=True, slots=True)
class History:
    context: Context
    revisions: list[Revision]  # those whose text is known, oldest first
    hidden: list[Revision]
    objects: list[Chain]  # by origin

    def snapshots(self) -> list[Snapshot]:
        """What the history was built from, so that it can be matched again with more revisions."""
        found: list[list[Instance]] = [[] for _ in self.revisions]
        stretches = [
            (place, end, Instance(version.content, place.headings))
            for chain in self.objects
            for version in chain.versions
            for place, end in version.stretches(len(self.revisions))
        ]
        for place, end, instance in sorted(stretches, key=lambda stretch: stretch[0].position):
            for instances in found[place.start : end]:
                instances.append(instance)
        return [*map(Snapshot, self.revisions, map(tuple, found)), *map(Snapshot, self.hidden)]


def build_history(context: Context, snapshots: Iterable[Snapshot], settings: TrackSettings) -> History:
    """Snapshots may come in any order. Those with one id are merged."""
    by_id: dict[str, Snapshot] = {}
    for snapshot in snapshots:
        earlier = by_id.get(snapshot.revision.id)
        by_id[snapshot.revision.id] = earlier.merged(snapshot) if earlier else snapshot
    ordered = sorted(by_id.values(), key=lambda snapshot: snapshot.revision.order)
    known = [snapshot for snapshot in ordered if not snapshot.is_hidden]
    objects = []
    for kind in KINDS:
        timeline = [[found for found in snapshot.instances if found.content.kind == kind] for snapshot in known]
        distinct = dict.fromkeys(instance for instances in timeline for instance in instances)
        if distinct:
            objects += _follow(timeline, MATCHERS[settings.method](distinct, settings))
    return History(
        context,
        [snapshot.revision for snapshot in known],
        [snapshot.revision for snapshot in ordered if snapshot.is_hidden],
        sorted(objects, key=lambda chain: chain.origin),
    )


def _follow(timeline: Sequence[Sequence[Instance]], matcher: Matcher) -> list[Chain]:
    chains: list[Chain] = []
    before: Sequence[Instance] = []
    present: set[int] = set()
    for index, instances in enumerate(timeline):
        if instances == before:
            continue
        matches = matcher.match(instances)
        for position, (instance, match) in enumerate(zip(instances, matches, strict=True)):
            if match.number == len(chains):
                chains.append(Chain([]))
            _extend(chains[match.number].versions, index, position, instance, match)
        still_present = {match.number for match in matches}
        for number in present - still_present:
            chains[number].versions[-1].end = index
        before, present = instances, still_present
    return chains


def _extend(versions: list[Version], index: int, position: int, instance: Instance, match: Match) -> None:
    if versions and (latest := versions[-1]).end is None:
        if latest.content == instance.content:
            place = latest.places[-1]
            if place.position != position or place.headings != instance.headings:
                latest.places.append(Place(index, position, instance.headings))
            return
        latest.end = index
    versions.append(Version(instance.content, match.score, [Place(index, position, instance.headings)]))
