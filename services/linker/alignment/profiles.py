"""What can be known of each list's concepts before any pair is looked at."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

from linkmill.services.linker.alignment.arrays import Directions, Flags, Floats, Indices, Sparse, row_shares

# How much of its relatives' meaning a concept's context holds, beside 1 of its own. Round numbers: the
# model weighs label and context against each other afterwards.
PARENT_SHARE, SIBLINGS_SHARE, CHILDREN_SHARE = 0.5, 0.5, 0.7
# A list's mean vector is mostly its language and its subject, and is taken out. In a short list it is also
# the labels themselves, so it is shrunk as if this many empty labels were added.
MEAN_SHRINKAGE = 20
LONGEST_ACRONYM = 5


@dataclass(frozen=True)
class Tree:
    parents: Indices
    """Each concept's parent's position, or -1. There are no cycles."""

    @cached_property
    def up(self) -> Sparse:
        """1 at (child, parent)."""
        children = np.flatnonzero(self.parents >= 0)
        ones = np.ones(len(children), np.float32)
        return sparse.csr_array((ones, (children, self.parents[children])), shape=(len(self.parents),) * 2)

    @cached_property
    def grandparents(self) -> Indices:
        return np.where(self.parents >= 0, self.parents[self.parents], -1)

    @cached_property
    def child_counts(self) -> Indices:
        return np.bincount(self.parents[self.parents >= 0], minlength=len(self.parents))

    @cached_property
    def sibling_counts(self) -> Indices:
        return np.where(self.parents >= 0, self.child_counts[self.parents] - 1, 0)

    @property
    def is_flat(self) -> bool:
        return not self.child_counts.any()


@dataclass(frozen=True)
class Profile:
    tree: Tree
    labelled: Flags
    meaning: Directions
    """The encoder's vectors."""
    distinctive: Directions
    """The same, less what all labels of the list have in common."""
    context: Directions
    """The distinctive vectors, mixed with those of parent, siblings and children."""
    characters: Sparse
    """TF-IDF of character n-grams, rows of length 1."""
    lengths: Floats
    """The logarithm of the label's length, less the list's mean: some languages are wordier."""
    wording: Indices
    """Equal, in either list, for labels that differ only in case, accents and punctuation."""
    numbers: Indices
    """Equal, in either list, for labels that hold the same numbers; 0 for none."""

    @cached_property
    def namesakes(self) -> Indices:
        """How many concepts of the list have each one's wording, itself included."""
        return np.bincount(self.wording)[self.wording]

    def __len__(self) -> int:
        return len(self.labelled)


def readable(label: str) -> str:
    """A label as the encoder knows text: it has seen little in capitals."""
    label = " ".join(unicodedata.normalize("NFC", label).split())
    return label.capitalize() if label.isupper() and len(label) > LONGEST_ACRONYM else label


def spelling_vectors(labels: Sequence[str]) -> Floats:
    """What stands in for meaning when there is no encoder: hashed pairs and triples of characters."""
    hasher = HashingVectorizer(analyzer="char_wb", ngram_range=(2, 3), n_features=768, dtype=np.float32)
    return np.asarray(hasher.transform(map(_folded, labels)).toarray())


def profile_lists(
    labels: tuple[Sequence[str], Sequence[str]], trees: tuple[Tree, Tree], vectors: Floats
) -> tuple[Profile, Profile]:
    """`vectors` has a row for each source label, then each target label. An empty label is only structure."""
    folded = [_folded(label) for side in labels for label in side]
    hasher = HashingVectorizer(
        analyzer="char_wb", ngram_range=(3, 4), alternate_sign=False, norm=None, dtype=np.float32
    )
    characters = sparse.csr_array(TfidfTransformer(sublinear_tf=True).fit_transform(hasher.transform(folded)))
    wording = _numbered(folded)
    numbers = _numbered([" ".join(sorted(re.findall(r"\d+", label))) for label in folded])

    def profile(side: int, rows: slice) -> Profile:
        labelled = np.array([bool(label) for label in labels[side]])
        lengths = np.log([len(label) + 5 for label in labels[side]])
        distinctive = vectors[rows] - vectors[rows][labelled].sum(axis=0) / int(labelled.sum() + MEAN_SHRINKAGE)
        distinctive[~labelled] = 0
        return Profile(
            tree=trees[side],
            labelled=labelled,
            meaning=Directions.of(vectors[rows]),
            distinctive=Directions.of(distinctive),
            context=Directions.of(_with_relatives(distinctive, trees[side])),
            characters=characters[rows],
            lengths=lengths - lengths[labelled].mean(),
            wording=wording[rows],
            numbers=numbers[rows],
        )

    boundary = len(labels[0])
    return profile(0, slice(0, boundary)), profile(1, slice(boundary, None))


def _with_relatives(vectors: Floats, tree: Tree) -> Floats:
    children = row_shares(tree.up.T) @ vectors
    mixed: Floats = tree.up @ (PARENT_SHARE * vectors + SIBLINGS_SHARE * children)
    children *= CHILDREN_SHARE
    mixed += children
    mixed += vectors
    return mixed


def _folded(label: str) -> str:
    decomposed = unicodedata.normalize("NFKD", label.casefold())
    plain = "".join(character for character in decomposed if not unicodedata.combining(character))
    return " ".join(re.findall(r"[^\W_]+", plain)) or label


def _numbered(texts: list[str]) -> Indices:
    numbers = {"": 0}
    return np.array([numbers.setdefault(text, len(numbers)) for text in texts])
