"""Measures of the tokens that two labels share (the paper's tables 3 and 4), as sparse products."""

from collections.abc import Callable
from functools import wraps

import numpy as np

from linkmill.services.linker.alignment.arrays import Floats
from linkmill.services.linker.iota.measures.block import Block, Tokens, vocabulary_of

TVERSKY_WEIGHT = 0.5  # on both sides, as in the paper, which makes the index equal to Dice's


def _of_sizes(formula: Callable[[Floats, Floats, Floats], Floats]) -> Callable[[Block], Floats]:
    """A measure from the sizes of the intersection and of the two sets. Only pairs that share a token cost time."""

    @wraps(formula)
    def measure(block: Block) -> Floats:
        ours, theirs = (tokens.counts.sign() for tokens in _tokens(block))
        pairs = (ours @ theirs.T).tocoo()
        pairs.data = formula(pairs.data, ours.sum(axis=1)[pairs.row], theirs.sum(axis=1)[pairs.col])
        scores: Floats = pairs.toarray()
        return scores

    return measure


@_of_sizes
def cosine(shared: Floats, ours: Floats, theirs: Floats) -> Floats:
    return shared / np.sqrt(ours * theirs)


@_of_sizes
def dice(shared: Floats, ours: Floats, theirs: Floats) -> Floats:
    return 2 * shared / (ours + theirs)


@_of_sizes
def jaccard(shared: Floats, ours: Floats, theirs: Floats) -> Floats:
    return shared / (ours + theirs - shared)


@_of_sizes
def overlap(shared: Floats, ours: Floats, theirs: Floats) -> Floats:
    return shared / np.minimum(ours, theirs)


@_of_sizes
def tversky(shared: Floats, ours: Floats, theirs: Floats) -> Floats:
    return shared / (shared + TVERSKY_WEIGHT * (ours - shared) + TVERSKY_WEIGHT * (theirs - shared))


def tfidf(block: Block) -> Floats:
    """The cosine of the weights ln(1 + tf) * ln(N / df)."""
    sources, targets = _tokens(block)
    # The floor keeps a direction for a label whose every token is in all labels, so that it still equals itself.
    weights = np.maximum(np.log([block.rarity[token] for token in sources.vocabulary]), 1e-6)
    ours, theirs = (tokens.weighted(tokens.counts.log1p(), weights) for tokens in (sources, targets))
    scores: Floats = (ours @ theirs.T).toarray()
    return scores


def _tokens(block: Block) -> tuple[Tokens, Tokens]:
    vocabulary = vocabulary_of([*block.sources, *block.targets])
    return Tokens(block.sources, vocabulary), Tokens(block.targets, vocabulary)
