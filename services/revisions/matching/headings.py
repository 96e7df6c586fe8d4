"""What headings and captions say about which instance is which object."""

from collections import Counter
from collections.abc import Mapping, Sequence

from linkmill.services.revisions.matching.roster import Roster
from linkmill.services.revisions.model import Instance

# In log-odds. Headings are the key that fitting hides, so these are set by reasoning: about one changed object
# in ten has a new heading, and few strangers have its old one.
SAME_HEADING = 4.0
RIVAL_HEADING = -3.0


class Headings:
    """The headings and captions of the objects and instances that are in doubt."""

    def __init__(self, roster: Roster, instances: Sequence[Instance], settled: Mapping[int, int]) -> None:
        taken = set(settled.values())
        self._old = {number: _path(known.looks[-1]) for number, known in enumerate(roster.known) if number not in taken}
        self._new = {position: _path(one) for position, one in enumerate(instances) if position not in settled}
        self._objects: dict[tuple[str, ...], list[int]] = {}
        for number, path in self._old.items():
            self._objects.setdefault(path[-1:], []).append(number)
        self._on_page = {self._old[number] for number in roster.on_page if number not in taken}
        self._paths = Counter(self._new.values())
        self._names = Counter(path[-1:] for path in self._new.values())

    def objects_under(self, position: int) -> list[int]:
        return self._objects.get(name, []) if (name := self._new[position][-1:]) else []

    def log_odds(self, number: int, position: int, same_schema: float) -> float:
        """A heading says less the more instances share it, and little of a table with other columns."""
        old, new = self._old[number], self._new[position]
        if not old or not new:
            return 0
        if old != new and (old in self._paths or new in self._on_page):
            return RIVAL_HEADING
        sharers = self._paths[new] if old == new else self._names[new[-1:]]
        return SAME_HEADING * (1 + 3 * same_schema) / 4 / sharers if old[-1] == new[-1] else 0


def _path(instance: Instance) -> tuple[str, ...]:
    return (*instance.headings, instance.content.caption) if instance.content.caption else instance.headings
