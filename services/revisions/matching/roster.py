"""The objects of one kind that a page has had so far. This is all the state that matching has."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from linkmill.services.revisions.model import Content, Instance

EDGE = -1
"""The neighbour of the first and of the last object on a page."""


@dataclass(slots=True)
class Known:
    """A previously identified object, on the page or deleted."""

    looks: list[Instance]  # oldest first; each differs from the one before
    position: int = 0  # this and the neighbours are as of its last step
    before: int = EDGE
    after: int = EDGE
    last_step: int = 0
    lifetime: int = 0  # the steps at which it was present

    def recent(self, count: int) -> list[Instance]:
        """The rear-view window, newest first."""
        return self.looks[: -count - 1 : -1]


class Roster:
    """It depends only on what `record` was told, so a stored history restores it without any matching.

    Objects are numbered from 0 as they appear. A step is a revision that changes an object of the kind.
    """

    def __init__(self) -> None:
        self.known: list[Known] = []
        self.on_page: list[int] = []
        self.steps = 0
        self.order: list[int] = []
        """All objects in the page's order. A deleted one stays behind the object that it last followed."""
        self.holders: defaultdict[Content, set[int]] = defaultdict(set)
        """The objects that ever had a content."""

    def record(self, instances: Sequence[Instance], numbers: list[int]) -> None:
        self.steps += 1
        self.known += [Known([]) for number in numbers if number >= len(self.known)]
        for position, (instance, number) in enumerate(zip(instances, numbers, strict=True)):
            known = self.known[number]
            known.position, known.last_step = position, self.steps
            known.lifetime += 1
            if not known.looks or known.looks[-1] != instance:
                known.looks.append(instance)
                self.holders[instance.content].add(number)
        if numbers != self.on_page:
            self._rearrange(numbers)

    def _rearrange(self, numbers: list[int]) -> None:
        for before, number, after in zip([EDGE, *numbers], numbers, [*numbers[1:], EDGE], strict=False):
            self.known[number].before, self.known[number].after = before, after
        followers: dict[int, list[int]] = {number: [] for number in (EDGE, *numbers)}
        leader = EDGE
        for number in self.order:
            if number in followers:
                leader = number
            else:
                followers[leader].append(number)
        self.order = [number for leader, deleted in followers.items() for number in (leader, *deleted)][1:]
        self.on_page = numbers
