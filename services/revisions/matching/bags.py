"""Instances as bags of words, and their similarities (the paper's sections IV-B1 and IV-B2)."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count, pairwise, repeat

import numpy as np
from numpy.typing import NDArray

from linkmill.services.revisions.memo import Memo
from linkmill.services.revisions.model import Instance

WORDS_PER_CELL = 10  # the paper's, so that one long cell does not dominate

# Kana and ideographs are a word each. Elsewhere a word runs to the next space or punctuation mark:
# \w would cut words at the vowel signs of Indic and Semitic scripts.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(f"[{_UNSPACED}]|[^\x00-/:-@\\[-`{{-\xbf\u2000-\u206f\u3000-\u303f{_UNSPACED}]+")
_CSV_CELL = re.compile(r',((?:"[^"]*")+|[^,]*)')

Scores = NDArray[np.float64]


@dataclass(frozen=True, slots=True, eq=False)
class Bag:
    """Equal bags are one object, so that `is` compares them."""

    words: NDArray[np.int32]
    counts: NDArray[np.int32]


def bags_of(instances: Iterable[Instance]) -> tuple[dict[Instance, Bag], int]:
    """The bag of each instance, and the size of their vocabulary."""
    vocabulary: defaultdict[str, int] = defaultdict(count().__next__)

    def read_text(text: str) -> bytes:
        return array("i", [vocabulary[word] for word in _WORD.findall(text.casefold())[:WORDS_PER_CELL]]).tobytes()

    def read_row(two_lines: str) -> bytes:
        """The grid repeats a spanning cell, which must count once: so skip what repeats a neighbour."""
        above, row = (_CSV_CELL.findall("," + line) for line in two_lines.split("\n"))
        beside = zip(row, chain([""], row), chain(above, repeat("")), strict=False)
        return b"".join([texts[cell] for cell, left, upper in beside if cell not in (left, upper)])

    texts, rows = Memo(read_text), Memo(read_row)
    distinct: dict[bytes, Bag] = {}
    bags = {}
    for instance in instances:
        lines = pairwise(["", *instance.content.csv.split("\n")])
        parts = [rows[f"{above}\n{line}"] for above, line in lines]
        parts += [texts[text] for text in (instance.content.caption, *instance.headings)]
        words, counts = np.unique(np.frombuffer(b"".join(parts), np.int32), return_counts=True)
        bag = Bag(words, counts.astype(np.int32))
        bags[instance] = distinct.setdefault(bag.words.tobytes() + bag.counts.tobytes(), bag)
    return bags, len(vocabulary)


@dataclass(frozen=True, slots=True)
class Overlaps:
    """Weighted sizes of old bags (rows), new bags (columns) and their intersections."""

    shared: Scores
    old: Scores
    new: Scores

    def strict(self) -> Scores:
        """Ruzicka similarity: the intersection over the union."""
        return self._over(self.old[:, None] + self.new - self.shared)

    def relaxed(self) -> Scores:
        """Containment: the intersection over the smaller bag."""
        return self._over(np.minimum(self.old[:, None], self.new))

    def _over(self, sizes: Scores) -> Scores:
        return self.shared / np.where(sizes > 0, sizes, 1)


class Frequencies:
    """In how many known objects, and in how many new instances, each word occurs."""

    def __init__(self, vocabulary_size: int) -> None:
        self._in_objects = np.zeros(vocabulary_size, np.int32)
        self._in_instances = np.zeros(vocabulary_size, np.int32)
        self._probe = np.zeros(vocabulary_size, np.int32)  # one bag, spread out; all zero between uses

    def count_object(self, bag: Bag, change: int) -> None:
        self._in_objects[bag.words] += change

    def count_instance(self, bag: Bag, change: int) -> None:
        self._in_instances[bag.words] += change

    def overlaps(self, old: Sequence[Bag], new: Sequence[Bag]) -> Overlaps:
        arrays = [bag.words for bag in old]
        words = np.concatenate(arrays, dtype=np.intp)
        counts = np.concatenate([bag.counts for bag in old])
        owners = np.repeat(np.arange(len(old)), list(map(len, arrays)))
        weights = self._weights(words)
        shared = np.empty((len(old), len(new)))
        for column, bag in enumerate(new):
            self._probe[bag.words] = bag.counts
            shared[:, column] = np.bincount(owners, np.minimum(self._probe[words], counts) * weights, len(old))
            self._probe[bag.words] = 0
        old_sizes = np.bincount(owners, counts * weights, len(old)).astype(np.float64)
        return Overlaps(shared, old_sizes, np.array([(bag.counts * self._weights(bag.words)).sum() for bag in new]))

    def _weights(self, words: NDArray[np.integer]) -> Scores:
        """The paper's inverse object frequency."""
        weights: Scores = 1 / np.maximum(np.maximum(self._in_objects[words], self._in_instances[words]), 1)
        return weights
