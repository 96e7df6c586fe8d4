"""What speaks for or against a pair when it is looked at alone. Each signal has one value per pair."""

import re

import numpy as np

from linkmill.services.linker.alignment.arrays import Floats, Pairs, best_of_groups, row_products
from linkmill.services.linker.alignment.sides import Sides

Signals = dict[str, Floats]

SYNONYMS_LIKENESS = 0.95  # a little under that of equal labels
OF_MEANING = ("meaning", "distinctive meaning", "context", "meaning as neighbours translate")
OF_DIFFERENT_WORDS = ("length gap", "other numbers", "words lack their partners")


def likeness(sides: Sides, pairs: Pairs) -> Signals:
    """How alike the two concepts are."""
    source, target = sides.source.profile, sides.target.profile
    ours, theirs = pairs.sources, pairs.targets
    both_have_levels = not (source.tree.is_flat or target.tree.is_flat)
    children = source.tree.child_counts[ours], target.tree.child_counts[theirs]
    siblings = source.tree.sibling_counts[ours], target.tree.sibling_counts[theirs]
    same_label = (source.wording[ours] == target.wording[theirs]) & source.labelled[ours]
    same_name = pairs.read(sides.named_alike) > 0
    same_numbers = source.numbers[ours] == target.numbers[theirs]
    signals = {
        "meaning": source.meaning.cosines(target.meaning, pairs),
        "distinctive meaning": source.distinctive.cosines(target.distinctive, pairs),
        "context": source.context.cosines(target.context, pairs),
        "spelling": np.maximum(np.sqrt(row_products(source.characters, target.characters, pairs)), same_name),
        "hubness": sides.source.hubness[ours] + sides.target.hubness[theirs],
        "same wording": same_label | same_name,
        "same rare wording": np.maximum(same_label / (source.namesakes[ours] * target.namesakes[theirs]), same_name),
        "same numbers": same_numbers & (source.numbers[ours] > 0),
        "other numbers": ~same_numbers,
        "length gap": abs(source.lengths[ours] - target.lengths[theirs]),
        "leaf with branch": both_have_levels & ((children[0] == 0) != (children[1] == 0)),
        "children gap": both_have_levels * abs(np.log1p(children[0]) - np.log1p(children[1])),
        "siblings gap": both_have_levels * abs(np.log1p(siblings[0]) - np.log1p(siblings[1])),
    }
    return {name: values.astype(np.float32) for name, values in signals.items()}


def with_synonyms(sides: Sides, pairs: Pairs, evidence: Signals) -> Signals:
    """Two concepts that alone share a synonym or an acronym are as alike as if that were their label."""
    source, target = sides.source.profile, sides.target.profile
    synonymous = (pairs.read(sides.named_alike) > 0) & (source.wording[pairs.sources] != target.wording[pairs.targets])
    if not synonymous.any():
        return evidence
    lift = synonymous * np.maximum(SYNONYMS_LIKENESS - evidence["distinctive meaning"], 0)
    lifted = {name: np.minimum(evidence[name] + lift, 1) for name in OF_MEANING if name in evidence}
    return evidence | lifted | {name: evidence[name] * ~synonymous for name in OF_DIFFERENT_WORDS if name in evidence}


def circumstances(sides: Sides, pairs: Pairs, likeness: Signals) -> Signals:
    """What says how far to trust the other signals."""
    source, target = sides.source.profile, sides.target.profile
    ours, theirs = pairs.sources, pairs.targets
    signals = {
        "crowding": sides.source.crowding[ours] + sides.target.crowding[theirs],
        "both have parents": (source.tree.parents[ours] >= 0) & (target.tree.parents[theirs] >= 0),
        "both have children": (source.tree.child_counts[ours] > 0) & (target.tree.child_counts[theirs] > 0),
    }
    for role, side, concepts in (("source", sides.source, ours), ("target", sides.target, theirs)):
        # A concept with a near twin in the other list is seldom split or merged.
        signals[f"{role}'s best meaning"] = best_of_groups(concepts, likeness["distinctive meaning"])
        signals[f"{role}'s best spelling"] = best_of_groups(concepts, likeness["spelling"])
        signals[f"{role}'s length"] = side.profile.lengths[concepts]
        signals[f"{role}'s hubness"] = side.hubness[concepts]
    return {name: values.astype(np.float32) for name, values in signals.items()}


def mirrored(name: str) -> str:
    """The signal that says the same when the two lists change places."""
    return re.sub("source|target", lambda role: "target" if role[0] == "source" else "source", name)
