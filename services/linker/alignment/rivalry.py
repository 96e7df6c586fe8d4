"""How a pair stands against the other pairs that want its source or its target."""

import numpy as np

from linkmill.services.linker.alignment.arrays import Floats, Pairs, best_of_groups, others_of_groups
from linkmill.services.linker.alignment.signals import Signals

# How far below a typical best pair's evidence it is as good to stay unlinked. One suits lists that overlap
# in part and one lists that match whole; the model sees both outcomes, and the overlap.
RELUCTANCE = {"partial": 2.0, "whole": 8.0}
PASSES = 30  # of belief propagation
LARGEST_LEAD = 12.0  # in log-odds; beyond it a lead says no more


def rivalry(pairs: Pairs, evidence: Floats) -> Signals:
    """`evidence` is in log-odds up to a constant: only differences between pairs count."""
    best = best_of_groups(pairs.sources, evidence), best_of_groups(pairs.targets, evidence)
    typical = max(np.median(evidence[evidence == side]) for side in best)
    relative = np.clip(evidence.astype(np.float64) - typical, -30, 15)
    odds = np.exp(relative)
    floor = np.exp(-LARGEST_LEAD)
    leads = {
        "lead for the source": relative - np.log(others_of_groups(pairs.sources, odds) + floor),
        "lead for the target": relative - np.log(others_of_groups(pairs.targets, odds) + floor),
        "behind the source's best": evidence - best[0],
        "behind the target's best": evidence - best[1],
    }
    for overlap, reluctance in RELUCTANCE.items():
        leads[f"one to one, {overlap}"] = _one_to_one(pairs, odds * np.exp(reluctance))
    return {name: np.clip(lead, -LARGEST_LEAD, LARGEST_LEAD).astype(np.float32) for name, lead in leads.items()}


def _one_to_one(pairs: Pairs, odds: Floats) -> Floats:
    """Each pair's log-odds if no concept may have two partners: a soft optimal assignment, in linear time.

    The method is belief propagation on the graph of pairs.
    """
    target_free: Floats = np.ones(len(pairs))
    for _ in range(PASSES):
        claim = odds / (1 + others_of_groups(pairs.sources, odds * target_free))
        target_free = 1 / (1 + others_of_groups(pairs.targets, claim))
    return np.asarray(np.log(claim * target_free))
