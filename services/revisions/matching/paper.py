"""Algorithm 1 of Bleifuß et al., "Structured Object Matching across Web Page Revisions" (ICDE 2021)."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from linkmill.services.revisions.matching.assignment import Edge, best_matching
from linkmill.services.revisions.matching.bags import Bag, Frequencies, Overlaps, Scores, bags_of
from linkmill.services.revisions.matching.matcher import Match
from linkmill.services.revisions.model import Instance
from linkmill.services.revisions.settings import TrackSettings

# Similarities are rounded, so that equal ones tie whatever the order of their sums. The two
# tie-breaks then each weigh less than one step of what precedes them.
SCORE_DIGITS = 6
LIFETIME_WEIGHT = 1e-7
DISTANCE_WEIGHT = 1e-11


@dataclass(frozen=True, slots=True)
class _Stage:
    similarity: Callable[[Overlaps], Scores]
    threshold: float
    reach: float = float("inf")  # how far an instance may stand from an object's last position


@dataclass(slots=True)
class _Known:
    """A previously identified object, on the page or deleted."""

    recent: list[Bag]  # the rear-view window, newest first
    position: int
    lifetime: int = 0  # the steps at which it was present


@dataclass(slots=True)
class _Step:
    """One revision's instances, and what is left to match."""

    bags: list[Bag]
    objects: set[int]
    positions: set[int]
    matches: dict[int, Match]  # by position


class PaperMatcher:
    def __init__(self, instances: Iterable[Instance], settings: TrackSettings) -> None:
        self._settings = settings
        self._stages = (
            _Stage(Overlaps.strict, settings.local_threshold, settings.neighbourhood),
            _Stage(Overlaps.strict, settings.strict_threshold),
            _Stage(Overlaps.relaxed, settings.relaxed_threshold),
        )
        self._bags, vocabulary_size = bags_of(instances)
        self._frequencies = Frequencies(vocabulary_size)
        self._known: list[_Known] = []
        self._by_latest: defaultdict[Bag, list[int]] = defaultdict(list)
        self._on_page: Counter[Bag] = Counter()
        self._steps = 0

    def match(self, instances: Sequence[Instance]) -> list[Match]:
        bags = [self._bags[instance] for instance in instances]
        self._count_instances(bags)
        step = _Step(bags, set(range(len(self._known))), set(range(len(bags))), {})
        for stage in self._stages:
            self._settle(step, self._unchanged_pairs(step, stage))
            self._settle(step, self._similar_pairs(step, stage))
        return [self._record(step.matches.get(position), position, bag) for position, bag in enumerate(bags)]

    def _count_instances(self, bags: list[Bag]) -> None:
        on_page = Counter(bags)
        for bag in {bag for bag, _ in on_page.items() ^ self._on_page.items()}:
            self._frequencies.count_instance(bag, on_page[bag] - self._on_page[bag])
        self._on_page = on_page
        self._steps += 1

    def _unchanged_pairs(self, step: _Step, stage: _Stage) -> dict[Edge, float]:
        """Nothing beats an equal bag, and nine instances in ten have one: they need no arithmetic."""
        return {
            (number, position): 1.0
            for position in sorted(step.positions)
            for number in self._by_latest.get(step.bags[position], ())
            if number in step.objects and abs(self._known[number].position - position) <= stage.reach
        }

    def _similar_pairs(self, step: _Step, stage: _Stage) -> dict[Edge, float]:
        if not step.positions or not step.objects:
            return {}
        numbers, positions = np.array(sorted(step.objects)), np.array(sorted(step.positions))
        last_positions = np.array([self._known[number].position for number in numbers.tolist()])
        in_reach = np.abs(last_positions[:, None] - positions) <= stage.reach
        has_candidates = in_reach.any(axis=1)
        numbers, in_reach = numbers[has_candidates], in_reach[has_candidates]
        if not len(numbers):
            return {}
        scores = self._rear_view(numbers.tolist(), [step.bags[position] for position in positions], stage)
        rows, columns = np.nonzero(in_reach & (scores >= stage.threshold) & (scores > 0))
        edges = zip(numbers[rows].tolist(), positions[columns].tolist(), strict=True)
        return dict(zip(edges, scores[rows, columns].tolist(), strict=True))

    def _rear_view(self, numbers: list[int], bags: list[Bag], stage: _Stage) -> Scores:
        """The best similarity of each object's recent versions to each bag, decayed by their age."""
        decays = self._settings.decay ** np.arange(self._settings.window)
        depth = int((decays >= stage.threshold).sum())  # older versions cannot reach the threshold
        windows = [self._known[number].recent[:depth] for number in numbers]
        lengths = np.array(list(map(len, windows)))
        starts = lengths.cumsum() - lengths
        ages = np.arange(lengths.sum()) - starts.repeat(lengths)
        overlaps = self._frequencies.overlaps([bag for window in windows for bag in window], bags)
        return np.maximum.reduceat(stage.similarity(overlaps) * decays[ages, None], starts).round(SCORE_DIGITS)

    def _settle(self, step: _Step, scores: dict[Edge, float]) -> None:
        """Match for the greatest total score; in a tie prefer long-lived objects, then short moves."""
        weights = {}
        for (number, position), score in scores.items():
            known = self._known[number]
            lifetime, distance = known.lifetime / self._steps, abs(known.position - position)
            weights[number, position] = score + LIFETIME_WEIGHT * lifetime - DISTANCE_WEIGHT * distance
        for number, position in best_matching(weights):
            step.matches[position] = Match(number, scores[number, position])
            step.objects.remove(number)
            step.positions.remove(position)

    def _record(self, match: Match | None, position: int, bag: Bag) -> Match:
        if match is None:
            match = Match(len(self._known), score=None)
            self._known.append(_Known([], position))
        known = self._known[match.number]
        known.position = position
        known.lifetime += 1
        if not known.recent or known.recent[0] is not bag:
            if known.recent:
                self._by_latest[known.recent[0]].remove(match.number)
                self._frequencies.count_object(known.recent[0], -1)
            self._by_latest[bag].append(match.number)
            self._frequencies.count_object(bag, +1)
            known.recent = [bag, *known.recent][: self._settings.window]
        return match
