"""How alike two contents are: in themselves, and against their look-alikes on the page."""

from collections.abc import Callable, Sequence, Set
from functools import cache
from typing import NamedTuple

import numpy as np

from linkmill.services.revisions.matching.bags import RearView, Scores, Vocabulary, cells_of, words_of
from linkmill.services.revisions.model import Content

# The start of a long table tells it from its neighbours, and bounds what each of its versions costs.
GRAM_CHARACTERS = 2000
SAMPLE_CHARACTERS = 20_000
GRAM_LENGTH = 4
DECAY = 0.95
_FAINT = 0.02  # a cosine that unrelated contents reach, so that a margin between two such is none


def schema_of(content: Content) -> list[str]:
    """An infobox's keys, or a table's header cells. The first row stands in for a header that is not marked."""
    if content.kind == "list":
        return []
    if content.kind == "infobox":
        return [cells_of(line)[0] for line in content.csv.split("\n")[:-1]]
    rows = max(content.header_rows, 1)
    return [cell for line in content.csv.split("\n", rows)[:rows] for cell in cells_of(line)]


def grams_of(content: Content) -> set[str]:
    """Runs of characters survive respelling and new markup, and need no spaces between words."""
    text = (content.caption + content.csv[:GRAM_CHARACTERS]).casefold()
    return {text[at : at + GRAM_LENGTH] for at in range(len(text))}


def values_of(content: Content) -> set[str]:
    """Whole cells, but for the header."""
    body = content.csv[:SAMPLE_CHARACTERS].casefold().split("\n")[content.header_rows :]
    return {*cells_of(",".join(body)), content.caption} - {""}


class Outline(NamedTuple):
    rows: int
    characters: int
    schema: frozenset[str]
    words: frozenset[str]
    lead: frozenset[str]  # the words of the first row below the header

    @classmethod
    def of(cls, content: Content) -> "Outline":
        lines = content.csv[:SAMPLE_CHARACTERS].split("\n", content.header_rows + 1)
        return cls(
            content.csv.count("\n"),
            len(content.csv),
            frozenset(schema_of(content)),
            frozenset(words_of(content.csv[:SAMPLE_CHARACTERS])),
            frozenset(words_of("".join(lines[content.header_rows :][:1]))),
        )


def jaccard(one: Set[object], other: Set[object]) -> float:
    shared = len(one & other)
    return shared / max(len(one) + len(other) - shared, 1)


def containment(one: Set[object], other: Set[object]) -> float:
    return len(one & other) / max(min(len(one), len(other)), 1)


def ratio(one: float, other: float) -> float:
    return min(one, other) / max(one, other, 1)


class Lens:
    """One way to see contents: as sets of some kind of feature, of which the rarer weigh more."""

    def __init__(self, features: Callable[[Content], Set[str]]) -> None:
        self.vocabulary = vocabulary = Vocabulary()
        self.bag = cache(lambda content: vocabulary.bag_of(features(content)))


class Resemblance(NamedTuple):
    """A margin runs from -0.5 to 0.5, and is 0 if the best rival is as close."""

    cosine: float
    over_objects: float  # the margin over any other object that the instance resembles
    over_instances: float  # the margin over any other instance that the object resembles


class Lineup:
    """All known objects and all new instances through one lens. Those that are settled still count as rivals:
    to resemble a table's siblings as much as the table itself says nothing."""

    def __init__(self, lens: Lens, windows: Sequence[Sequence[Content]], contents: Sequence[Content]) -> None:
        self._old = [list(map(lens.bag, window)) for window in windows]
        self._new = list(map(lens.bag, contents))
        lens.vocabulary.count([window[0] for window in self._old], self._new)
        self._objects = RearView(lens.vocabulary, self._old, DECAY)
        self._instances = RearView(lens.vocabulary, [[bag] for bag in self._new], DECAY)
        self._closest: dict[int, _Closest] = {}
        self._position = -1
        self._cosines = np.zeros(0)

    def focus(self, position: int) -> Scores:
        """Turn to an instance, and give its cosine with each object."""
        self._position = position
        self._cosines = self._objects.best(self._objects.overlaps(self._new[position]).cosine())
        self._closest_objects = _Closest.among(self._cosines)
        return self._cosines

    def resemblance(self, number: int) -> Resemblance:
        """Of an object to the instance in focus."""
        if number not in self._closest:
            self._closest[number] = _Closest.among(self._instances.overlaps(self._old[number][0]).cosine())
        cosine = float(self._cosines[number])
        rivals = self._closest_objects.but(number), self._closest[number].but(self._position)
        return Resemblance(cosine, *((cosine + _FAINT) / (cosine + rival + 2 * _FAINT) - 0.5 for rival in rivals))


class _Closest(NamedTuple):
    winner: int
    best: float
    second: float

    @classmethod
    def among(cls, cosines: Scores) -> "_Closest":
        winner = int(cosines.argmax())
        return cls(winner, float(cosines[winner]), float(np.delete(cosines, winner).max(initial=0)))

    def but(self, index: int) -> float:
        return self.second if index == self.winner else self.best
