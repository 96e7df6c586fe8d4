"""What speaks for or against a pair when it is looked at alone. Each signal has one value per pair."""

import numpy as np

from linkmill.services.linker.alignment.arrays import Floats, Pairs, row_products
from linkmill.services.linker.alignment.sides import Sides

Signals = dict[str, Floats]


def likeness(sides: Sides, pairs: Pairs) -> Signals:
    """How alike the two concepts are."""
    source, target = sides.source.profile, sides.target.profile
    ours, theirs = pairs.sources, pairs.targets
    both_have_levels = not (source.tree.is_flat or target.tree.is_flat)
    children = source.tree.child_counts[ours], target.tree.child_counts[theirs]
    siblings = source.tree.sibling_counts[ours], target.tree.sibling_counts[theirs]
    same_wording = (source.wording[ours] == target.wording[theirs]) & source.labelled[ours]
    same_numbers = source.numbers[ours] == target.numbers[theirs]
    signals = {
        "meaning": source.meaning.cosines(target.meaning, pairs),
        "distinctive meaning": source.distinctive.cosines(target.distinctive, pairs),
        "context": source.context.cosines(target.context, pairs),
        "spelling": np.sqrt(row_products(source.characters, target.characters, pairs)),
        "hubness": sides.source.hubness[ours] + sides.target.hubness[theirs],
        "same wording": same_wording,
        "same rare wording": same_wording / (source.namesakes[ours] * target.namesakes[theirs]),
        "same numbers": same_numbers & (source.numbers[ours] > 0),
        "other numbers": ~same_numbers,
        "length gap": abs(source.lengths[ours] - target.lengths[theirs]),
        "leaf with branch": both_have_levels & ((children[0] == 0) != (children[1] == 0)),
        "children gap": both_have_levels * abs(np.log1p(children[0]) - np.log1p(children[1])),
        "siblings gap": both_have_levels * abs(np.log1p(siblings[0]) - np.log1p(siblings[1])),
    }
    return {name: values.astype(np.float32) for name, values in signals.items()}


def circumstances(sides: Sides, pairs: Pairs) -> Signals:
    """What says how far to trust the other signals."""
    source, target = sides.source.profile.tree, sides.target.profile.tree
    ours, theirs = pairs.sources, pairs.targets
    signals = {
        "crowding": sides.source.crowding[ours] + sides.target.crowding[theirs],
        "both have parents": (source.parents[ours] >= 0) & (target.parents[theirs] >= 0),
        "both have children": (source.child_counts[ours] > 0) & (target.child_counts[theirs] > 0),
    }
    return {name: values.astype(np.float32) for name, values in signals.items()}
