"""The matrix of all pairs, cut into tiles. Only one tile per task is ever dense."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from linkmill.services.linker.alignment.arrays import Floats, Indices
from linkmill.services.linker.iota.labels import Labels
from linkmill.services.linker.iota.measures.block import Block, rarity_in, vocabulary_of
from linkmill.services.linker.iota.measures.table import MEASURES
from linkmill.services.linker.iota.settings import Measure

LABELS_PER_SIDE = 1024
CHARACTERS_PER_SIDE = 50_000  # bounds the matrices of tokens by tokens, however long the labels are
SCORE_DIGITS = 5  # single precision gives 0.99999994 for equal labels, and 0.8999999 for nine tenths


@dataclass(frozen=True)
class Tile:
    block: Block
    sources: Indices
    """The positions of the block's concepts in their list, ascending. Likewise `targets`."""
    targets: Indices

    def scores(self, measure: Measure) -> Floats:
        return np.round(MEASURES[measure](self.block).astype(np.float64), SCORE_DIGITS)


class Tiling:
    """Can be gone through many times. The tiles of the same sources follow each other."""

    def __init__(self, sources: Labels, targets: Labels) -> None:
        rarity = rarity_in(sources.texts + targets.texts)

        def sides(labels: Labels) -> list[tuple[Indices, list[str], dict[str, float]]]:
            parts = ((labels.positions[part], labels.texts[part]) for part in _parts(labels.texts))
            return [(at, texts, {token: rarity[token] for token in vocabulary_of(texts)}) for at, texts in parts]

        self._rows, self._columns = sides(sources), sides(targets)

    @property
    def tiles_per_row(self) -> int:
        return len(self._columns)

    def __len__(self) -> int:
        return len(self._rows) * len(self._columns)

    def __iter__(self) -> Iterator[Tile]:
        for sources, our_texts, our_rarity in self._rows:
            for targets, their_texts, their_rarity in self._columns:
                yield Tile(Block(our_texts, their_texts, our_rarity | their_rarity), sources, targets)


def _parts(texts: Sequence[str]) -> Iterator[slice]:
    start = characters = 0
    for position, text in enumerate(texts):
        if position - start == LABELS_PER_SIDE or (position > start and characters + len(text) > CHARACTERS_PER_SIDE):
            yield slice(start, position)
            start, characters = position, 0
        characters += len(text)
    yield slice(start, len(texts))
