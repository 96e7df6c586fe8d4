"""The default method on portals, where position means nothing and all of a file's numbers may be new."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import log1p
from typing import NamedTuple

import numpy as np

from linkmill.services.revisions.matching.assignment import Edge, best_matching
from linkmill.services.revisions.matching.bags import RearView, Vocabulary, words_of
from linkmill.services.revisions.matching.likeness import containment, jaccard
from linkmill.services.revisions.matching.matcher import Match
from linkmill.services.revisions.matching.order import unchanged_pairs
from linkmill.services.revisions.matching.pages import Weighing
from linkmill.services.revisions.matching.profiles import Profile, drift, level_gap
from linkmill.services.revisions.matching.roster import Roster
from linkmill.services.revisions.matching.weights import confidence, weigh
from linkmill.services.revisions.model import Instance

CANDIDATES = 8
SAME_PATH = 12.0
SAME_STEM = 6.0
NAME_WORDS = 3.0
_PROFILES = 12_000


class Evidence(NamedTuple):
    bias: float
    header: float
    header_contained: float
    header_words: float
    same_header: float
    keys: float
    keys_contained: float
    first_key: float
    labels: float
    rows: float
    rows_contained: float
    values: float
    restored: float
    length_gap: float
    shrinkage: float
    level_gap: float
    level_gap_squared: float
    agreement: float
    deleted: float
    absence: float


class PortalMatcher:
    FEATURES = Evidence._fields

    def __init__(self, weights: Mapping[str, float]) -> None:
        self._weights = Evidence(*(weights[name] for name in Evidence._fields))
        self._profile = lru_cache(_PROFILES)(Profile.of)

    def match(self, roster: Roster, instances: Sequence[Instance]) -> dict[int, Match]:
        return self.weigh(roster, instances).matches()

    def weigh(self, roster: Roster, instances: Sequence[Instance]) -> Weighing:
        settled = unchanged_pairs(roster, instances)
        taken = set(settled.values())
        numbers = [number for number in range(len(roster.known)) if number not in taken]
        positions = [position for position in range(len(instances)) if position not in settled]
        if not numbers or not positions:
            return Weighing(settled, {}, {}, [])
        evidence = {
            edge: self._evidence(roster, edge[0], instances[edge[1]])
            for edge in self._candidates(roster, numbers, instances, positions)
        }
        log_odds = {edge: weigh(found, self._weights) for edge, found in evidence.items()}
        chosen = best_matching({edge: odds for edge, odds in log_odds.items() if odds > 0})
        return Weighing(settled, dict(evidence), log_odds, chosen)

    def _candidates(self, roster, numbers, instances, positions) -> list[Edge]:
        vocabulary = Vocabulary()
        old = [self._profile(roster.known[number].looks[-1].content) for number in numbers]
        new = [self._profile(instances[position].content) for position in positions]
        old_bags, new_bags = ([vocabulary.bag_of(one.header_words | one.labels) for one in side] for side in (old, new))
        vocabulary.count(old_bags, new_bags)
        rear_view = RearView(vocabulary, [[bag] for bag in old_bags], 1)
        sizes = np.array([(log1p(one.length), one.level) for one in old])
        edges = []
        for position, profile, bag in zip(positions, new, new_bags, strict=True):
            gaps = np.abs(sizes - (log1p(profile.length), profile.level)).sum(axis=1)
            promise = rear_view.overlaps(bag).cosine() + 0.2 / (1 + gaps)
            shortlist = {numbers[at] for at in np.argsort(-promise, kind="stable")[:CANDIDATES].tolist()}
            shortlist |= roster.holders.get(instances[position].content, set()) & set(numbers)
            edges += [(number, position) for number in sorted(shortlist)]
        return edges

    def _evidence(self, roster: Roster, number: int, instance: Instance) -> Evidence:
        known = roster.known[number]
        old, new = self._profile(known.looks[-1].content), self._profile(instance.content)
        growth = log1p(new.length) - log1p(old.length)
        gap = level_gap(old, new)
        return Evidence(
            1,
            jaccard(old.header, new.header),
            containment(old.header, new.header),
            jaccard(old.header_words, new.header_words),
            old.header == new.header,
            *old.keys.overlap(new.keys),
            old.first_key == new.first_key,
            jaccard(old.labels, new.labels),
            *old.rows.overlap(new.rows),
            jaccard(old.values, new.values),
            number in roster.holders.get(instance.content, ()),
            -abs(growth),
            min(growth, 0),
            -gap,
            -gap * gap,
            drift(old, new),
            known.last_step < roster.steps,
            log1p(roster.steps - known.last_step),
        )
