"""Measures of how labels sound in English (the paper's table 4)."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np

from linkmill.services.linker.alignment.arrays import Floats, Indices
from linkmill.services.linker.iota.measures.block import Block, bands

SOUNDEX_DIGITS = str.maketrans("BFPVCGJKQSXZDTLMNR", "111122222222334556", "AEIOUYWH")
SOUNDEX_LENGTH = 4

EDITEX_GROUPS = ("AEIOUY", "BP", "CKQ", "DT", "LR", "MN", "GJ", "FPV", "SXZ", "CSZ")
SILENT = "HW"
WITHIN_A_GROUP, MISMATCH = 1, 2
LABELS_PER_BAND = 128  # the fastest of 32 to 256 on CPV
LOOP_FROM_PAIRS = 200  # for fewer pairs, one call of NumPy costs more than its work


def soundex(block: Block) -> Floats:
    _, codes = np.unique([soundex_code(label) for label in (*block.sources, *block.targets)], return_inverse=True)
    ours, theirs = np.split(codes, [len(block.sources)])
    scores: Floats = np.equal.outer(ours, theirs).astype(np.float32)
    return scores


def soundex_code(label: str) -> str:
    """The paper's six steps. Digits, and letters of other scripts, stand for themselves."""
    letters = "".join(filter(str.isalnum, _capitals(label))) or label
    digits = re.sub(r"(.)\1+", r"\1", letters[1:].translate(SOUNDEX_DIGITS))
    return (letters[0] + digits).ljust(SOUNDEX_LENGTH, "0")[:SOUNDEX_LENGTH]


def editex(block: Block, groups: Sequence[str] = EDITEX_GROUPS) -> Floats:
    """Zobel and Dart's edit distance, as a share of the greatest that labels of these lengths can have.

    The distance is the cost of deleting both labels, less the most that aligning their letters can save.
    """
    related = {pair for group in groups for pair in product(group, group)}
    ours, theirs = _Spellings(block.sources, related), _Spellings(block.targets, related)
    savings = np.pad(ours.savings(theirs), (0, 1))  # the bands' -1 saves nothing
    saved = np.empty(block.shape, np.float32)
    their_bands = list(bands(theirs.sequences, LABELS_PER_BAND))
    for source in bands(ours.sequences, LABELS_PER_BAND):
        for target in their_bands:
            saved[np.ix_(source.rows, target.rows)] = _most_saved(source.items, target.items, savings)
    distances = np.add.outer(ours.deleting_all, theirs.deleting_all) - saved
    scores: Floats = 1 - distances / (MISMATCH * np.maximum.outer(ours.lengths, theirs.lengths))
    return scores


class _Spellings:
    """Labels as sequences of symbols. A symbol is a letter, with what it costs to delete it where it stands."""

    def __init__(self, labels: Sequence[str], related: set[tuple[str, str]]) -> None:
        self._related = related
        spelled = [[(pair[1], self._deleting(*pair)) for pair in pairwise(" " + _capitals(each))] for each in labels]
        symbols = sorted({symbol for each in spelled for symbol in each})
        numbers = {symbol: number for number, symbol in enumerate(symbols)}
        self.letters = np.array([letter for letter, _ in symbols])
        self.costs = np.array([cost for _, cost in symbols])
        self.sequences = [[numbers[symbol] for symbol in each] for each in spelled]
        self.lengths = np.array([len(each) for each in spelled], np.float32)
        self.deleting_all = np.array([sum(cost for _, cost in each) for each in spelled], np.float32)

    def _deleting(self, before: str, letter: str) -> int:
        if before == letter:
            return 0
        return WITHIN_A_GROUP if before in SILENT or (before, letter) in self._related else MISMATCH

    def savings(self, other: "_Spellings") -> Indices:
        """For each two symbols, how much less it costs to replace one by the other than to delete both."""
        replacing = np.full((len(self.letters), len(other.letters)), MISMATCH)
        for ours, theirs in self._related:
            replacing[np.ix_(self.letters == ours, other.letters == theirs)] = WITHIN_A_GROUP
        replacing[self.letters[:, None] == other.letters] = 0
        savings: Indices = np.maximum(np.add.outer(self.costs, other.costs) - replacing, 0).astype(np.uint8)
        return savings


def _most_saved(ours: Indices, theirs: Indices, savings: Indices) -> Indices:
    """The recurrence of the longest common subsequence, with weights, for all pairs of two bands at once."""
    smallest_type = np.min_scalar_type(2 * MISMATCH * min(ours.shape[1], theirs.shape[1]))
    # By the targets' position, then our symbol, then the target.
    by_symbol = np.ascontiguousarray(savings[:, theirs.T].transpose(1, 0, 2), smallest_type)
    saved = np.zeros((theirs.shape[1] + 1, len(ours), len(theirs)), smallest_type)
    positions = list(pairwise(saved))
    for symbols in ours.T:
        aligned = by_symbol.take(symbols, axis=1)
        aligned += saved[:-1]
        np.maximum(saved[1:], aligned, out=saved[1:])
        if saved[0].size < LOOP_FROM_PAIRS:
            np.maximum.accumulate(saved, out=saved)
        else:  # the same, but `accumulate` uses no vector instructions
            for before, here in positions:
                np.maximum(before, here, out=here)
    most: Indices = saved[-1]
    return most


def _capitals(label: str) -> str:
    return unicodedata.normalize("NFKD", label.upper())
