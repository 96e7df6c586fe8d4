"""What a measure is given: some labels of each list, and the forms in which measures read them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from scipy import sparse

from linkmill.services.linker.alignment.arrays import Floats, Indices, Sparse

# Within a band, the longest sequence is at most this many times the shortest, which bounds the work on padding.
BAND_SPREAD = 1.3


@dataclass(frozen=True)
class Block:
    """A measure returns a matrix of sources by targets, from 0 to 1. No label is blank."""

    sources: Sequence[str]
    targets: Sequence[str]
    rarity: Mapping[str, float]
    """For each token of the labels: the size of the whole corpus over the number of its labels that have it."""

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.sources), len(self.targets)


def rarity_in(corpus: Sequence[str]) -> dict[str, float]:
    frequencies = Counter(chain.from_iterable(set(label.split()) for label in corpus))
    return {token: len(corpus) / frequency for token, frequency in frequencies.items()}


class Tokens:
    """Labels as numbers of their tokens, so that each distinct token is worked on once."""

    def __init__(self, labels: Sequence[str], vocabulary: Sequence[str] | None = None) -> None:
        self.vocabulary = vocabulary or vocabulary_of(labels)
        numbers = {token: number for number, token in enumerate(self.vocabulary)}
        self.bags = [[numbers[token] for token in label.split()] for label in labels]

    @cached_property
    def counts(self) -> Sparse:
        """Labels by tokens."""
        rows = np.repeat(np.arange(len(self.bags)), [len(bag) for bag in self.bags])
        columns = np.fromiter(chain.from_iterable(self.bags), np.int64)
        shape = len(self.bags), len(self.vocabulary)
        return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)

    def weighted(self, counts: Sparse, weights: Iterable[float]) -> Sparse:
        """`counts` times each token's weight, with each label scaled to a length of 1."""
        vectors = counts.multiply(np.fromiter(weights, np.float32, len(self.vocabulary)))
        lengths: Floats = np.sqrt(vectors.power(2).sum(axis=1))
        return vectors.multiply(1 / np.maximum(lengths, 1e-9)[:, None]).tocsr()


def vocabulary_of(labels: Iterable[str]) -> list[str]:
    return sorted({token for label in labels for token in label.split()})


@dataclass(frozen=True)
class Band:
    """Sequences of about one length, as a rectangle that NumPy can step through for all of them at once."""

    rows: Indices
    """Which of the sequences these are."""
    items: Indices
    """A row per sequence, filled up with -1."""


def bands(sequences: Sequence[Sequence[int]], most: int) -> Iterator[Band]:
    lengths = np.array([len(sequence) for sequence in sequences])
    order = np.argsort(lengths, kind="stable")
    while len(order):
        first = order[:most]
        rows = first[lengths[first] <= BAND_SPREAD * lengths[first[0]]]
        items = np.full((len(rows), lengths[rows[-1]]), -1)
        items[np.arange(items.shape[1]) < lengths[rows, None]] = list(chain(*(sequences[row] for row in rows)))
        yield Band(rows, items)
        order = order[len(rows) :]
