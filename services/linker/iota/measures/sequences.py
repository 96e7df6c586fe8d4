"""Measures that read a label as a sequence of characters (the paper's table 2)."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Indel, Jaro, LCSseq, Levenshtein, Prefix
from rapidfuzz.utils import default_process

from linkmill.services.linker.alignment.arrays import Floats
from linkmill.services.linker.iota.measures.block import Block

# Winkler's values.
PREFIX_LENGTH = 4
PREFIX_WEIGHT = 0.1


def all_pairs(ours: Sequence[str], theirs: Sequence[str], scorer: Callable[..., float], **options: Any) -> Floats:
    scores: Floats = process.cdist(ours, theirs, scorer=scorer, dtype=np.float32, **options)
    return scores


def bag(block: Block) -> Floats:
    """The characters that two bags share are the longest common subsequence of the bags, once sorted."""
    ours, theirs = (["".join(sorted(label)) for label in labels] for labels in (block.sources, block.targets))
    return all_pairs(ours, theirs, LCSseq.normalized_similarity)


def levenshtein(block: Block) -> Floats:
    return all_pairs(block.sources, block.targets, Levenshtein.normalized_similarity)


def jaro(block: Block) -> Floats:
    return jaro_of(block.sources, block.targets)


def jaro_of(ours: Sequence[str], theirs: Sequence[str]) -> Floats:
    return all_pairs(ours, theirs, Jaro.similarity)


def jaro_winkler(block: Block) -> Floats:
    return jaro_winkler_of(block.sources, block.targets)


def jaro_winkler_of(ours: Sequence[str], theirs: Sequence[str]) -> Floats:
    """The paper gives every pair the bonus for its prefix; rapidfuzz's own measure only those above 0.7."""
    scores = jaro_of(ours, theirs)
    our_starts, their_starts = ([text[:PREFIX_LENGTH] for text in texts] for texts in (ours, theirs))
    scores += PREFIX_WEIGHT * all_pairs(our_starts, their_starts, Prefix.similarity) * (1 - scores)
    return scores


def ratio(block: Block) -> Floats:
    return all_pairs(block.sources, block.targets, Indel.normalized_similarity)


def partial_ratio(block: Block) -> Floats:
    return all_pairs(block.sources, block.targets, fuzz.partial_ratio, score_multiplier=0.01)


def token_sort(block: Block) -> Floats:
    return ratio(_sorted_words(block))


def partial_token_sort(block: Block) -> Floats:
    return partial_ratio(_sorted_words(block))


def _sorted_words(block: Block) -> Block:
    def in_order(label: str) -> str:
        # A label of punctuation alone stays as it is, or all such labels would be equal.
        return " ".join(sorted(default_process(label).split())) or label

    return Block(list(map(in_order, block.sources)), list(map(in_order, block.targets)), block.rarity)
