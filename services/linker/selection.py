"""Which pairs become links, and in which relation, given a method's confidences and the user's demands."""

from collections.abc import Sequence

import numpy as np

from linkmill.services.linker.alignment.arrays import Flags, Floats, Pairs, others_of_groups
from linkmill.services.linker.results import Cardinality, Relation

# A mean confidence could be made up by padding sure links with hopeless ones. Below this, none is added.
LEAST_FOR_A_PRECISION = 0.2
# How likely a concept must be to have a second partner. From 0.55 to 0.66, most relations agree with known links'.
SEVERAL_FROM = 0.6
# A list is called "many" if more than this share of the links has a partner in common with another link.
# A round number, which leaves room for the wrong links between translations of one list.
MANY_FROM = 0.15


def within_cardinality(pairs: Pairs, confidences: Floats, wanted: Flags, accepted: Flags, kind: Cardinality) -> Flags:
    """The wanted pairs that are left when the surer ones have taken their concepts. Accepted pairs always stay."""
    one_target, one_source = kind.endswith("-one"), kind.startswith("one-")
    kept = np.zeros(len(pairs), bool)
    sources: set[int] = set()
    targets: set[int] = set()
    order = np.lexsort((-confidences, ~accepted))
    for row in order[wanted[order]].tolist():
        source, target = int(pairs.sources[row]), int(pairs.targets[row])
        if accepted[row] or not ((one_target and source in sources) or (one_source and target in targets)):
            kept[row] = True
            sources.add(source)
            targets.add(target)
    return kept


def at_precision(confidences: Floats, wanted: Flags, precision: float) -> Flags:
    """As many of the surest wanted pairs as have that mean confidence."""
    rows = np.flatnonzero(wanted)
    rows = rows[np.argsort(-confidences[rows], kind="stable")]
    means = np.cumsum(confidences[rows], dtype=np.float64) / np.arange(1, len(rows) + 1)
    kept = np.zeros(len(wanted), bool)
    kept[rows[means >= precision]] = True
    return kept


def relations(pairs: Pairs, confidences: Floats, linked: Flags) -> list[Relation]:
    """A concept that gathers several others, which link to nothing else, is broader than each."""
    surprises = -np.log1p(-np.minimum(confidences, 0.999))
    splits, gathers = (
        1 - np.exp(-others_of_groups(each, surprises)) >= SEVERAL_FROM for each in (pairs.sources, pairs.targets)
    )
    kinds: tuple[Relation, ...] = ("closeMatch", "broadMatch", "narrowMatch")
    return [kinds[kind] for kind in np.where(linked & (splits != gathers), 1 + splits, 0).tolist()]


def cardinality_of(links: Sequence[tuple[int, int]]) -> Cardinality | None:
    """What these links mostly are."""
    if not links:
        return None
    splits, gathers = ((np.bincount(each)[each] > 1).mean() > MANY_FROM for each in np.array(links).T)
    if gathers:
        return "many-to-many" if splits else "many-to-one"
    return "one-to-many" if splits else "one-to-one"
