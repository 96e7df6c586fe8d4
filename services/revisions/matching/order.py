"""What the order of a page says about its objects."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from linkmill.services.revisions.matching.assignment import Edge
from linkmill.services.revisions.matching.roster import Roster
from linkmill.services.revisions.model import Instance


def unchanged_pairs(roster: Roster, instances: Sequence[Instance]) -> dict[int, int]:
    """By position, the objects that the revision plainly left alone: nine in ten.

    Of several equal instances, those count that are as many as before, and lie before or after all edits.
    """
    old = [roster.known[number].looks[-1] for number in roster.on_page]
    were, are = Counter(old), Counter(instances)
    numbers = dict(zip(old, roster.on_page, strict=True))
    pairs = {position: numbers[one] for position, one in enumerate(instances) if were[one] == are[one] == 1}
    if len(are) < len(instances):
        shorter = min(len(old), len(instances))
        head = next((at for at in range(shorter) if old[at] != instances[at]), shorter)
        tail = next((at for at in range(shorter - head) if old[~at] != instances[~at]), shorter - head)
        for at in (*range(head), *range(-tail, 0)):
            if were[old[at]] == are[old[at]]:
                pairs[at % len(instances)] = roster.on_page[at]
    return pairs


def plain_edits(roster: Roster, instances: Sequence[Instance], unchanged: Mapping[int, int]) -> dict[int, int]:
    """The usual edit needs no weighing: nothing moved, and the one object that changed kept most of its rows."""
    if not len(unchanged) + 1 == len(instances) == len(roster.on_page):
        return {}
    moved = [at for at, number in enumerate(roster.on_page) if unchanged.get(at) != number]
    if len(moved) > 1:
        return {}
    number = roster.on_page[moved[0]]
    old, new = roster.known[number].looks[-1], instances[moved[0]]
    if old.headings != new.headings or roster.holders.get(new.content, set()) - {number}:
        return {}
    before, after = (set(one.content.csv.split("\n")[one.content.header_rows : -1]) for one in (old, new))
    return {moved[0]: number} if 2 * len(before & after) > max(len(before), len(after)) else {}


class _Link(NamedTuple):
    total: float
    edge: Edge
    previous: "_Link | None"


def heaviest_in_order(weights: Mapping[Edge, float], ranks: Mapping[int, int]) -> list[Edge]:
    """The edges of the greatest total weight that keep the order of their objects' ranks, by position."""
    ends: list[int] = []  # rising ranks
    links: list[_Link] = []  # the heaviest chain that ends at each; their totals rise too
    for edge in sorted(weights, key=lambda edge: (edge[1], -ranks[edge[0]])):
        rank = ranks[edge[0]]
        start = stop = bisect_left(ends, rank)
        previous = links[start - 1] if start else None
        total = weights[edge] + (previous.total if previous else 0)
        while stop < len(links) and links[stop].total <= total:
            stop += 1
        if stop > start or ends[start : start + 1] != [rank]:
            ends[start:stop], links[start:stop] = [rank], [_Link(total, edge, previous)]
    chain = []
    link = links[-1] if links else None
    while link:
        chain.append(link.edge)
        link = link.previous
    return chain[::-1]


class Gaps:
    """The stretches of a page between the objects that stayed unchanged and in order."""

    def __init__(self, roster: Roster, unchanged: Mapping[int, int], instance_count: int) -> None:
        self.ranks = {number: rank for rank, number in enumerate(roster.order)}
        self.posts = heaviest_in_order({(number, position): 1 for position, number in unchanged.items()}, self.ranks)
        self._positions = [-1, *(position for _, position in self.posts), instance_count]
        self._ranks = [-1, *(self.ranks[number] for number, _ in self.posts), len(self.ranks)]

    def ranks_around(self, position: int) -> tuple[int, int]:
        """An object of a rank strictly between these stood in the same gap."""
        after = bisect_left(self._positions, position)
        return self._ranks[after - 1], self._ranks[after]

    def width(self, position: int) -> int:
        """How many instances share the gap."""
        after = bisect_left(self._positions, position)
        return self._positions[after] - self._positions[after - 1] - 1
