"""The default method on pages: weigh each pair's content, rivals, place and headings, then assign all at once."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import log, log1p
from typing import NamedTuple

import numpy as np

from linkmill.services.revisions.matching.assignment import Edge, best_matching
from linkmill.services.revisions.matching.likeness import (
    Lens,
    Lineup,
    Outline,
    containment,
    grams_of,
    jaccard,
    ratio,
    values_of,
)
from linkmill.services.revisions.matching.matcher import Match
from linkmill.services.revisions.matching.order import Gaps, heaviest_in_order, plain_edits, unchanged_pairs
from linkmill.services.revisions.matching.roster import EDGE, Roster
from linkmill.services.revisions.matching.weights import confidence, weigh
from linkmill.services.revisions.model import Instance

WINDOW = 5  # the paper's
CANDIDATES = 6  # for each instance
ROUNDS = 2  # of letting neighbours vouch for each other
_OUTLINES = 2000

# In log-odds. Headings are the key that fitting hides, so these are set by reasoning: about one changed object
# in ten has a new heading, and few strangers have its old one.
SAME_HEADING = 4.0
RIVAL_HEADING = -3.0
_TIE_BREAK = 1e-4  # for a short move


class Evidence(NamedTuple):
    """What speaks for an instance's being an object, whatever becomes of the others."""

    bias: float
    is_list: float
    crowd: float  # the log of the number of instances in doubt
    grams: float
    grams_over_objects: float
    grams_over_instances: float
    grams_mutual: float  # the lesser margin, if each is the other's closest
    values: float
    values_over_objects: float
    values_over_instances: float
    words: float
    words_contained: float  # which growth leaves alone
    schema: float
    rows: float
    size: float
    row_length: float
    lead: float
    list_lead: float  # of a list that is split, the head goes on
    restored: float  # the object once had just this content
    lifetime: float
    deleted: float
    absence: float
    deleted_mutual: float
    in_gap: float
    fills_gap: float  # the gap has as many instances as it had objects
    back_in_gap: float
    back_alone: float
    same_position: float
    at_edge: float
    back_at_edge: float


class Company(NamedTuple):
    """What speaks for it given the other matches."""

    in_order: float
    back_in_order: float
    neighbours: float  # how many of its two it still has
    old_neighbours: float  # the same, of an object that was deleted


@dataclass(frozen=True, slots=True)
class Weighing:
    """How a revision was decided."""

    settled: dict[int, int]  # objects by position
    evidence: dict[Edge, tuple[float, ...]]
    log_odds: dict[Edge, float]
    chosen: list[Edge]

    def matches(self) -> dict[int, Match]:
        matches = {position: Match(number, 1.0) for position, number in self.settled.items()}
        return matches | {edge[1]: Match(edge[0], confidence(self.log_odds[edge])) for edge in self.chosen}


class PageMatcher:
    FEATURES = (*Evidence._fields, *Company._fields)

    def __init__(self, weights: Mapping[str, float]) -> None:
        self._alone = Evidence(*(weights[name] for name in Evidence._fields))
        self._together = Company(*(weights[name] for name in Company._fields))
        self._lenses = Lens(grams_of), Lens(values_of)
        self._outline = lru_cache(_OUTLINES)(Outline.of)

    def match(self, roster: Roster, instances: Sequence[Instance]) -> dict[int, Match]:
        return self.weigh(roster, instances).matches()

    def weigh(self, roster: Roster, instances: Sequence[Instance]) -> Weighing:
        settled = unchanged_pairs(roster, instances)
        settled |= plain_edits(roster, instances, settled)
        if len(settled) in (len(instances), len(roster.known)):
            return Weighing(settled, {}, {}, [])
        gaps = Gaps(roster, settled, len(instances))
        headings = _Headings(roster, instances, settled)
        evidence = self._evidence(roster, instances, settled, gaps, headings)
        alone = {
            (number, position): weigh(found, self._alone)
            + headings.log_odds(number, position, max(found.schema, found.is_list))
            - _TIE_BREAK * log1p(abs(roster.known[number].position - position))
            for (number, position), found in evidence.items()
        }
        company, log_odds, chosen = self._in_company(roster, settled, gaps, alone)
        return Weighing(settled, {edge: evidence[edge] + company[edge] for edge in evidence}, log_odds, chosen)

    def _evidence(
        self, roster: Roster, instances: Sequence[Instance], settled: dict[int, int], gaps: Gaps, headings: "_Headings"
    ) -> dict[Edge, Evidence]:
        taken = set(settled.values())
        windows = [
            [look.content for look in known.recent(1 if number in taken else WINDOW)]
            for number, known in enumerate(roster.known)
        ]
        by_grams, by_values = (Lineup(lens, windows, [one.content for one in instances]) for lens in self._lenses)
        is_open = np.array([number not in taken for number in range(len(windows))])
        is_present = np.array([known.last_step == roster.steps for known in roster.known])
        ranks = np.array([gaps.ranks[number] for number in range(len(windows))])
        places = np.array([known.position for known in roster.known])
        positions = [position for position in range(len(instances)) if position not in settled]
        found = {}
        for position in positions:
            content = instances[position].content
            low, high = gaps.ranks_around(position)
            in_gap = is_open & (low < ranks) & (ranks < high)
            holders = roster.holders.get(content, set())
            promise = 2 * by_grams.focus(position) + by_values.focus(position) + in_gap * (0.1 + 0.3 * is_present)
            promise[list(holders)] += 1
            promise[headings.objects_under(position)] += 0.5
            promise -= _TIE_BREAK * np.abs(places - position)
            shortlist = np.argsort(np.where(is_open, -promise, np.inf), kind="stable")[: min(CANDIDATES, is_open.sum())]
            new, width = self._outline(content), gaps.width(position)
            for number in shortlist.tolist():
                known = roster.known[number]
                old = self._outline(known.looks[-1].content)
                grams, values = by_grams.resemblance(number), by_values.resemblance(number)
                is_list, present, inside = content.kind == "list", bool(is_present[number]), bool(in_gap[number])
                mutual = max(0, min(grams.over_objects, grams.over_instances))
                edges = (position == 0 and known.before == EDGE) + (
                    position == len(instances) - 1 and known.after == EDGE
                )
                found[number, position] = Evidence(
                    1,
                    is_list,
                    log(len(positions)),
                    *grams,
                    mutual,
                    *values,
                    jaccard(old.words, new.words),
                    containment(old.words, new.words),
                    jaccard(old.schema, new.schema),
                    ratio(old.rows, new.rows),
                    ratio(old.characters, new.characters),
                    ratio(old.characters / max(old.rows, 1), new.characters / max(new.rows, 1)),
                    jaccard(old.lead, new.lead),
                    is_list * jaccard(old.lead, new.lead),
                    number in holders,
                    known.lifetime / roster.steps,
                    not present,
                    log1p(roster.steps - known.last_step),
                    mutual * (not present),
                    inside and present,
                    inside and present and width == int((in_gap & is_present).sum()),
                    inside and not present,
                    (inside and not present) / max(width, int(in_gap.sum())),
                    present and known.position == position,
                    edges * present,
                    edges * (not present),
                )
        return found

    def _in_company(
        self, roster: Roster, settled: dict[int, int], gaps: Gaps, alone: dict[Edge, float]
    ) -> tuple[dict[Edge, Company], dict[Edge, float], list[Edge]]:
        """Align the page as a sequence, which sees a whole run of look-alikes shift. Then let neighbours vouch."""

        def company_of(number: int, in_order: bool, neighbours: int) -> Company:
            if roster.known[number].last_step == roster.steps:
                return Company(in_order, 0, neighbours, 0)
            return Company(0, in_order, 0, neighbours)

        hopes = {edge: odds + weigh(company_of(edge[0], True, 1), self._together) for edge, odds in alone.items()}
        posts = dict.fromkeys(gaps.posts, 100.0)
        aligned = set(heaviest_in_order(posts | _positive(hopes), gaps.ranks))
        neighbours = dict.fromkeys(alone, 1)
        for _ in range(ROUNDS + 1):
            company = {edge: company_of(edge[0], edge in aligned, neighbours[edge]) for edge in alone}
            log_odds = {edge: odds + weigh(company[edge], self._together) for edge, odds in alone.items()}
            chosen = best_matching(_positive(log_odds))
            at = settled | {position: number for number, position in chosen}
            neighbours = {
                (number, position): (at.get(position - 1) == roster.known[number].before)
                + (at.get(position + 1) == roster.known[number].after)
                for number, position in alone
            }
        return company, log_odds, chosen


def _positive(weights: dict[Edge, float]) -> dict[Edge, float]:
    return {edge: weight for edge, weight in weights.items() if weight > 0}


class _Headings:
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
