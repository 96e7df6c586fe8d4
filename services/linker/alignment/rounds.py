"""Judge the likely pairs several times over, each time knowing the links of the time before."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from linkmill.services.linker.alignment.arrays import Floats, Pairs, ranks
from linkmill.services.linker.alignment.model import Round, weigh
from linkmill.services.linker.alignment.rivalry import rivalry
from linkmill.services.linker.alignment.sides import Sides
from linkmill.services.linker.alignment.signals import Signals, circumstances, likeness
from linkmill.services.linker.alignment.support import Support

# With calibrated probabilities, F1 peaks at a threshold of half the F1 that can be reached: about 0.4 here.
# This lies halfway from there to even odds, since a wrong link costs its user more than a missing one.
LINKED_FROM = 0.45
CARRIED_PER_SOURCE, CARRIED_PER_TARGET = 10, 4  # into the next round
FAINTEST_LINK = 0.03  # fainter ones support nothing, which keeps the products of matrices sparse


@dataclass(frozen=True)
class Belief:
    """The outcome of a round."""

    pairs: Pairs
    probabilities: Floats


@dataclass(frozen=True)
class Observation:
    """What a round has to go by."""

    pairs: Pairs
    evidence: Signals
    circumstances: Signals

    def signals(self, evidence_weights: dict[str, float]) -> Signals:
        return self.evidence | self.circumstances | rivalry(self.pairs, weigh(evidence_weights, self.evidence))

    def judged(self, by: Round) -> Belief:
        if not self.pairs:
            return Belief(self.pairs, np.empty(0, np.float32))
        return Belief(self.pairs, by.judge.probabilities(self.signals(by.evidence_weights)))


def align(sides: Sides, rounds: Sequence[Round], progress: Callable[[int, int], None]) -> tuple[Belief, Signals]:
    """The last round's probabilities, and the evidence for them."""
    belief = None
    for done, each in enumerate(rounds):
        progress(done, len(rounds))
        observation = observe(sides, belief)
        belief = observation.judged(each)
    assert belief is not None
    return belief, observation.evidence


def observe(sides: Sides, belief: Belief | None) -> Observation:
    if belief is None:
        pairs = sides.allowed(sides.nearest)
        return Observation(pairs, likeness(sides, pairs), circumstances(sides, pairs))
    known, probabilities = belief.pairs, belief.probabilities
    noticeable = probabilities >= FAINTEST_LINK
    support = Support(sides, known.where(noticeable).matrix(probabilities[noticeable]))
    carried = known.where(
        (ranks(known.sources, probabilities) < CARRIED_PER_SOURCE)
        | (ranks(known.targets, probabilities) < CARRIED_PER_TARGET)
    )
    pairs = sides.allowed(carried | support.proposals())
    return Observation(
        pairs,
        likeness(sides, pairs) | support.signals(pairs),
        circumstances(sides, pairs) | support.circumstances(pairs),
    )
