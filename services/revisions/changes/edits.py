"""What each revision did to an object, and which of those edits were undone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import pairwise

from linkmill.services.revisions.changes.diffs import Comparer
from linkmill.services.revisions.history import Chain
from linkmill.services.revisions.model import Content, Instance, Revision
from linkmill.shared.histories.changes import Change

REVERT_RADIUS = 15
"""The most edits that one revert undoes. It is MediaWiki's default for $wgManualRevertSearchRadius."""
REVERT_WINDOW = timedelta(days=7)
"""A later return is more likely a change of the facts, such as winter's opening hours. A longer window finds few more
of the reverts that editors announce: docs/histories.md has the counts."""


@dataclass(frozen=True, slots=True)
class State:
    """An object from one revision on."""

    start: int  # an index into the page's revisions
    version: int | None = None  # from 1; None while the object is not on its page
    content: Content | None = None
    name: str = ""
    markup: int = 0

    @property
    def look(self) -> tuple[Content | None, str, int]:
        return self.content, self.name, self.markup


def states_of(chain: Chain) -> list[State]:
    """They start before the object did, so each further state is one edit. A new position alone is none."""
    states = [State(chain.origin[0] - 1)]
    following = [version.places[0].start for version in chain.versions[1:]]
    for number, (version, successor) in enumerate(zip(chain.versions, [*following, None], strict=True), start=1):
        for place in version.places:
            name = Instance(version.content, place.headings).name
            state = State(place.start, number, version.content, name, place.markup)
            if state.look != states[-1].look:
                states.append(state)
        if version.end is not None and version.end != successor:
            states.append(State(version.end))
    return states


def changes_between(before: State, after: State, comparer: Comparer) -> list[Change]:
    if after.content is None:
        return [Change("object deleted", "structure")]
    if before.content is None:
        return [Change("object created" if after.version == 1 else "object restored", "structure")]
    changes = comparer.changes(before.content, after.content)
    if before.name != after.name and before.content.caption == after.content.caption:
        changes.insert(0, Change("name changed", "presentation", old=before.name, new=after.name))
    return changes or [Change("markup changed", "presentation")]


def reverts(states: Sequence[State], revisions: Sequence[Revision]) -> Iterator[tuple[State, State]]:
    """Each state that was undone, with the one that undid it. No later state alters a pair.

    A revert is not itself undone, so vandalism that comes again is reverted again.
    """
    standing = [states[0]]
    for before, state in pairwise(states):
        time = revisions[state.start].time
        for count in range(1, min(len(standing), REVERT_RADIUS + 1)):
            if time - revisions[standing[-count].start].time > REVERT_WINDOW:
                continue
            if _restores(before, state, standing[-count - 1], standing[-count].start, revisions):
                yield from ((undone, state) for undone in standing[-count:])
                del standing[-count:]
                break
        else:
            standing.append(state)


def _restores(before: State, state: State, earlier: State, earlier_end: int, revisions: Sequence[Revision]) -> bool:
    if state.content != earlier.content:
        return False
    if state.content is None:
        # Blanking a page does not revert the making of its objects: the whole page must be as it was.
        return earlier_end > 0 and revisions[state.start].sha256 == revisions[earlier_end - 1].sha256
    return state.content != before.content or state.look == earlier.look
