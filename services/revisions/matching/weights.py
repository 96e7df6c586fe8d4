"""The weights of the default method. `tests/benchmarks/track_fit.py` fits them, and writes `weights.json`."""

import json
from collections.abc import Sequence
from importlib.resources import files
from math import tanh
from operator import mul

from linkmill.services.revisions.matching.matcher import SCORE_DIGITS

FITTED: dict[str, dict[str, float]] = json.loads(files(__package__).joinpath("weights.json").read_text())


def weigh(evidence: Sequence[float], weights: Sequence[float]) -> float:
    """The log-odds that this evidence adds to a pair's being one object."""
    return sum(map(mul, evidence, weights))


def confidence(log_odds: float) -> float:
    return round((1 + tanh(log_odds / 2)) / 2, SCORE_DIGITS)
