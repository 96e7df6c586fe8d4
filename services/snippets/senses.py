"""Which of the pages that have an entity's name are about that entity, and not about a namesake.

The pages that match the entity's clues anchor its sense. Other pages join if they are like the anchors.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from linkmill.services.snippets.passages import Reading
from linkmill.services.snippets.text.languages import Language, language
from linkmill.services.snippets.text.names import full_names, short_name, stem
from linkmill.services.snippets.text.words import fold, folded_words, is_unspaced, words
from linkmill.services.snippets.values import Entity

Vector = NDArray[np.float64]

# Cutting words short stands in for a stemmer in every language: "physics" meets "physicist".
_TERM_LETTERS = 6
# What is said within a sentence or so of the name says more about its bearer than the rest of a page.
_NEAR_WORDS, _NEAR_WEIGHT = 25, 3
# Other names tell bearers apart better than common words do.
_NAME_WEIGHT = 1.5
# As if this many unrelated pages had been seen, so that what two pages out of two share still counts.
_UNSEEN_PAGES = 5
# These three were chosen for the best F0.5 over people and places in tests/benchmarks/harvest_namesakes.py.
ANCHOR_SHARE = 0.8
"""A page is an anchor if it matches the clues this well, as a share of the best match."""
LEAST_LIKENESS = 0.08
"""The cosine with the anchors' centre at which another page joins them."""
NEIGHBOUR_SHARE = 0.7
"""Nor does a page join if it is much more like some other page, which then shows its sense."""
_NAMING_WORDS = 5
_PAGES_PER_PRODUCT = 256
# Above this cosine a page is a copy of the other, and shows nothing more.
_COPY = 0.7
# A second round, from the pages that have joined, raised recall by 0.07 in the same benchmark at no cost in precision.
_ROUNDS = 2


@dataclass(frozen=True)
class Sense:
    fits: list[tuple[Reading, float]]
    """The pages about the entity, each with its fit: 1 for the best."""
    guessed_from: list[str]
    """Words that typify the sense, if there was no clue to choose it by."""


def choose_sense(entity: Entity, readings: Sequence[Reading], rivals: Sequence[Entity] = ()) -> Sense:
    """`rivals` are the known namesakes. A page that suits one of them better is left to it."""
    if not readings:
        return Sense([], [])
    pages = _Pages(entity, readings)
    match = pages.match(entity.clues)
    if not entity.description and not entity.modifiers and not match.any():
        anchors = pages.main_sense()
        fits = pages.spread(anchors)
        return Sense(_kept(readings, fits), pages.typical_words(fits))
    claims = np.array([match, *(pages.match(rival.clues) for rival in rivals)])
    best = claims.max(axis=1, keepdims=True)
    shares = claims / np.where(best > 0, best, 1)
    anchors = np.where((shares >= ANCHOR_SHARE) & (claims >= claims.max(axis=0)), shares, 0)
    fits = np.array([pages.spread(row) for row in anchors])
    is_ours = (fits[0] > 0) & (fits[0] >= fits.max(axis=0))
    # Among the pages that have joined, those that also match the clues are the surer ones.
    return Sense(_kept(readings, np.where(is_ours, (fits[0] + shares[0]) / 2, 0)), [])


def _kept(readings: Sequence[Reading], fits: Vector) -> list[tuple[Reading, float]]:
    return [(reading, round(float(fit / fits.max()), 4)) for reading, fit in zip(readings, fits, strict=True) if fit]


class _Pages:
    """The pages that share a name, as bags of terms without that name."""

    def __init__(self, entity: Entity, readings: Sequence[Reading]) -> None:
        self._name = {word for word in folded_words(short_name(entity.name)) if len(word) > 1}
        heads = tuple(stem(folded_words(name)[-1]) for name in full_names(entity))
        self._languages = [language(code) for code in {reading.page.language_code for reading in readings}]
        self._spellings: dict[str, str] = {}
        self._columns: dict[str, int] = {}
        rows, columns, values = [], [], []
        for row, reading in enumerate(readings):
            for term, count in self._count(reading, heads).items():
                rows.append(row)
                columns.append(self._columns.setdefault(term, len(self._columns)))
                values.append(count)
        self._counts = sparse.csr_array((values, (rows, columns)), (len(readings), len(self._columns)), float)
        pages_with_term = np.bincount(columns, minlength=len(self._columns))
        is_name = np.array([self._spellings[term][0].isupper() for term in self._columns], bool)
        self._rarity = np.log((len(readings) + _UNSEEN_PAGES) / pages_with_term) * np.where(is_name, _NAME_WEIGHT, 1)
        weighted = self._counts.log1p() * self._rarity
        lengths = np.sqrt(weighted.power(2).sum(axis=1))
        self._vectors = sparse.csr_array(weighted / np.where(lengths > 0, lengths, 1)[:, None])

    @cached_property
    def _nearest(self) -> Vector:
        """Each page's cosine with the other page that is most like it."""
        parts = []
        for start in range(0, self._vectors.shape[0], _PAGES_PER_PRODUCT):
            cosines = (self._vectors[start : start + _PAGES_PER_PRODUCT] @ self._vectors.T).toarray()
            parts.append(np.where(cosines < _COPY, cosines, 0).max(axis=1))
        return np.concatenate(parts)

    def match(self, clues: str) -> Vector:
        """Each page's cosine with the clues."""
        terms = {term for term in self._terms(words(clues), self._languages) if term in self._columns}
        columns = sorted(self._columns[term] for term in terms)
        rarity = self._rarity[columns]
        return np.asarray(self._vectors[:, columns] @ rarity / (np.linalg.norm(rarity) or 1))

    def main_sense(self) -> Vector:
        """One anchor: the page that is most like the others, else the one that says most."""
        alike = self._vectors @ self._vectors.sum(axis=0) - self._vectors.power(2).sum(axis=1)
        anchors = np.zeros(len(alike))
        anchors[np.lexsort((self._counts.sum(axis=1), alike.round(6)))[-1]] = 1
        return anchors

    def spread(self, anchors: Vector) -> Vector:
        """Each page's fit: an anchor's own, or less for a page that is only like the anchors."""
        fits = anchors
        for _ in range(_ROUNDS):
            centre = fits @ self._vectors
            likeness = self._vectors @ centre / (np.linalg.norm(centre) or 1)
            joins = (likeness >= LEAST_LIKENESS) & (likeness >= NEIGHBOUR_SHARE * self._nearest)
            fits = np.where(fits > 0, fits, np.where(joins, ANCHOR_SHARE * np.sqrt(likeness), 0))
        return fits

    def typical_words(self, fits: Vector) -> list[str]:
        centre, terms = (fits > 0) @ self._vectors, list(self._columns)
        return [self._spellings[terms[at]] for at in np.argsort(-centre, kind="stable")[:_NAMING_WORDS] if centre[at]]

    def _count(self, reading: Reading, heads: tuple[str, ...]) -> Counter[str]:
        tokens = words(" ".join([reading.page.title, *(block.text for block in reading.page.blocks)]))
        is_name = np.array([fold(token).startswith(heads) for token in tokens])
        is_near = np.convolve(is_name, np.ones(2 * _NEAR_WORDS + 1))[_NEAR_WORDS:-_NEAR_WORDS] > 0
        counts: Counter[str] = Counter()
        for term, token, near in zip(
            self._terms(tokens, [reading.page.language]), tokens, is_near.tolist(), strict=True
        ):
            if term:
                counts[term] += _NEAR_WEIGHT if near else 1
                # A word that is ever written in lower case is no name.
                if term not in self._spellings or token.islower():
                    self._spellings[term] = token if len(token) > 1 else term
        return counts

    def _terms(self, tokens: list[str], languages: Sequence[Language]) -> list[str]:
        """A term per token, or "" for one that tells nothing. In a script without spaces, two characters."""
        ignored = self._name.union(*(known.stop_words for known in languages))
        folded = [fold(token) for token in tokens]
        return [
            (word + following if is_unspaced(word) and is_unspaced(following[:1]) else "")
            if len(word) == 1
            else ("" if word in ignored else word[:_TERM_LETTERS])
            for word, following in zip(folded, [*folded[1:], ""], strict=False)
        ]
