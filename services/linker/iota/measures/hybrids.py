"""Measures that match tokens by their spelling (the paper's table 3). Each pair of distinct tokens is scored once."""

from collections.abc import Iterator

import numpy as np

from linkmill.services.linker.alignment.arrays import Floats, Indices
from linkmill.services.linker.iota.measures.block import Block, Tokens, bands
from linkmill.services.linker.iota.measures.sequences import jaro_of, jaro_winkler_of

ALIKE_ABOVE = 0.5  # the paper's table 5
LABELS_PER_BAND = 64  # two bands' tokens then fit in the processor's cache


def monge_elkan(block: Block) -> Floats:
    """The mean, over the source's tokens, of the Jaro-Winkler score of the target's closest token."""
    ours, theirs = Tokens(block.sources), Tokens(block.targets)
    closest = np.empty((len(block.targets), len(ours.vocabulary)), np.float32)
    for rows, _, alike in _by_target(theirs, jaro_winkler_of(theirs.vocabulary, ours.vocabulary)):
        closest[rows] = alike.max(axis=1)
    scores: Floats = ours.counts @ closest.T / ours.counts.sum(axis=1)[:, None]
    return scores


def soft_tfidf(block: Block) -> Floats:
    """A cosine of the weights tf * N / df, in which a source's token meets the target's closest one.

    Several tokens may meet the same one, so the sum can pass 1. It is cut off there.
    """
    ours, theirs = Tokens(block.sources), Tokens(block.targets)
    our_weights, their_weights = (
        tokens.weighted(tokens.counts, map(block.rarity.__getitem__, tokens.vocabulary)) for tokens in (ours, theirs)
    )
    met = np.empty((len(block.targets), len(ours.vocabulary)), np.float32)
    for rows, items, alike in _by_target(theirs, _alike(theirs, ours)):
        weights = np.take_along_axis(their_weights[rows].toarray(), items, axis=1)
        met[rows] = alike.max(axis=1) * np.take_along_axis(weights, alike.argmax(axis=1), axis=1)
    scores: Floats = np.minimum(our_weights @ met.T, 1)
    return scores


def generalized_jaccard(block: Block) -> Floats:
    """Jaccard's index, in which tokens are paired off greedily and each pair counts as its Jaro score."""
    ours, theirs = Tokens(block.sources), Tokens(block.targets)
    alike = np.pad(_alike(ours, theirs), (0, 1))  # for the bands' -1
    # Sorted, so that of two equally close pairs the first in the alphabet is taken.
    our_bands, their_bands = (
        list(bands([sorted(set(bag)) for bag in tokens.bags], LABELS_PER_BAND)) for tokens in (ours, theirs)
    )
    scores = np.empty(block.shape, np.float32)
    for source in our_bands:
        to_all_tokens = alike[source.items]
        for target in their_bands:
            by_pair = to_all_tokens[:, :, target.items].transpose(0, 2, 1, 3)
            total, paired = _pair_off(by_pair.reshape(-1, *by_pair.shape[2:]))
            sizes = np.add.outer((source.items >= 0).sum(axis=1), (target.items >= 0).sum(axis=1))
            scores[np.ix_(source.rows, target.rows)] = (total / (sizes.ravel() - paired)).reshape(sizes.shape)
    return scores


def _pair_off(alike: Floats) -> tuple[Floats, Indices]:
    """For each matrix of tokens by tokens: the sum and the number of its greedy pairs."""
    alike = np.ascontiguousarray(alike)
    count, height, width = alike.shape
    each, flat = np.arange(count), alike.reshape(count, -1)
    total, paired = np.zeros(count, np.float32), np.zeros(count, np.int32)
    for _ in range(min(height, width)):
        places = flat.argmax(axis=1)
        best = flat[each, places]
        total += best
        paired += best > 0
        rows, columns = np.divmod(places, width)
        alike[each, rows] = alike[each, :, columns] = 0
    return total, paired


def _alike(ours: Tokens, theirs: Tokens) -> Floats:
    scores = jaro_of(ours.vocabulary, theirs.vocabulary)
    scores *= scores > ALIKE_ABOVE
    return scores


def _by_target(targets: Tokens, alike: Floats) -> Iterator[tuple[Indices, Indices, Floats]]:
    """Some targets, their tokens, and each of those tokens' row of `alike`."""
    padded = np.pad(alike, ((0, 1), (0, 0)))  # for the bands' -1
    for band in bands(targets.bags, LABELS_PER_BAND):
        yield band.rows, band.items, padded[band.items]
