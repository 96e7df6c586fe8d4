"""Algorithm 1 of Bleifuß et al., "Structured Object Matching across Web Page Revisions" (ICDE 2021)."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from math import inf

import numpy as np

from linkmill.services.revisions.matching.assignment import Edge, best_matching
from linkmill.services.revisions.matching.bags import Bag, Overlaps, RearView, Scores, Vocabulary, WordBags
from linkmill.services.revisions.matching.matcher import SCORE_DIGITS, Match
from linkmill.services.revisions.matching.roster import Roster
from linkmill.services.revisions.model import Instance, Kind
from linkmill.services.revisions.settings import TrackSettings

# Each tie-break weighs less than one step of what precedes it: the rounded similarity, then the lifetime.
LIFETIME_WEIGHT = 1e-7
DISTANCE_WEIGHT = 1e-11


@dataclass(frozen=True, slots=True)
class _Stage:
    similarity: Callable[[Overlaps], Scores]
    threshold: float
    reach: float = inf  # how far an instance may stand from an object's last position


@dataclass(slots=True)
class _Step:
    """One revision's instances, and what is left to match."""

    roster: Roster
    old: dict[int, Bag]  # the latest of each object, by number
    new: dict[int, Bag]  # by position
    matches: dict[int, Match]


class PaperMatcher:
    def __init__(self, kind: Kind, settings: TrackSettings) -> None:
        self._settings = settings
        self._is_ordered = kind != "dataset"
        local = _Stage(Overlaps.strict, settings.local_threshold, settings.neighbourhood)
        self._stages = (
            *([local] if self._is_ordered else []),
            _Stage(Overlaps.strict, settings.strict_threshold),
            _Stage(Overlaps.relaxed, settings.relaxed_threshold),
        )
        self._vocabulary = Vocabulary()
        bags = WordBags(self._vocabulary)
        self._bag = cache(lambda instance: bags.read(*self._texts(instance)))

    def match(self, roster: Roster, instances: Sequence[Instance]) -> dict[int, Match]:
        old = [self._bag(known.looks[-1]) for known in roster.known]
        new = [self._bag(instance) for instance in instances]
        self._vocabulary.count(old, new)
        step = _Step(roster, dict(enumerate(old)), dict(enumerate(new)), {})
        for stage in self._stages:
            self._settle(step, self._unchanged_pairs(step, stage))
            self._settle(step, self._similar_pairs(step, stage))
        return step.matches

    def _texts(self, instance: Instance) -> tuple[str, Sequence[str]]:
        """The CSV and the other texts whose words make the bag."""
        return instance.content.csv, (instance.content.caption, *instance.headings)

    def _unchanged_pairs(self, step: _Step, stage: _Stage) -> dict[Edge, float]:
        """Nothing beats an equal bag, and nine instances in ten have one: they need no arithmetic."""
        holders = defaultdict(list)
        for number, bag in step.old.items():
            holders[bag].append(number)
        return {
            (number, position): 1.0
            for position, bag in step.new.items()
            for number in holders.get(bag, ())
            if abs(step.roster.known[number].position - position) <= stage.reach
        }

    def _similar_pairs(self, step: _Step, stage: _Stage) -> dict[Edge, float]:
        if not step.new or not step.old:
            return {}
        numbers = np.array(list(step.old))
        last_positions = np.array([step.roster.known[number].position for number in step.old])
        has_candidates = (np.abs(last_positions[:, None] - list(step.new)) <= stage.reach).any(axis=1)
        numbers, last_positions = numbers[has_candidates], last_positions[has_candidates]
        if not len(numbers):
            return {}
        decays = self._settings.decay ** np.arange(self._settings.window)
        depth = int((decays >= stage.threshold).sum())  # older versions cannot reach the threshold
        windows = [list(map(self._bag, step.roster.known[number].recent(depth))) for number in numbers.tolist()]
        rear_view = RearView(self._vocabulary, windows, self._settings.decay)
        pairs = {}
        for position, bag in step.new.items():
            scores = rear_view.best(stage.similarity(rear_view.overlaps(bag))).round(SCORE_DIGITS)
            passes = (scores >= stage.threshold) & (scores > 0) & (np.abs(last_positions - position) <= stage.reach)
            for number, score in zip(numbers[passes].tolist(), scores[passes].tolist(), strict=True):
                pairs[number, position] = score
        return pairs

    def _settle(self, step: _Step, scores: dict[Edge, float]) -> None:
        """Match for the greatest total score; in a tie prefer long-lived objects, then short moves."""
        weights = {}
        for (number, position), score in scores.items():
            known = step.roster.known[number]
            lifetime = known.lifetime / step.roster.steps
            distance = abs(known.position - position) if self._is_ordered else 0
            weights[number, position] = score + LIFETIME_WEIGHT * lifetime - DISTANCE_WEIGHT * distance
        for number, position in best_matching(weights):
            step.matches[position] = Match(number, scores[number, position])
            del step.old[number], step.new[position]
