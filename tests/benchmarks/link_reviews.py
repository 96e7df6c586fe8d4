"""Measure the gain from reviewing the least sure 5% of the links, with the known links as the reviewer.

python -m tests.benchmarks.link_reviews DATA CASE...

The reviewer accepts or rejects each link. After a rejection, it accepts what is right among the source's stored
candidates. F1 is given before, with the reviews alone, and after a rerun that uses them.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from linkmill.services.linker.alignment.arrays import ranks
from linkmill.services.linker.alignment.model import load_rounds
from linkmill.services.linker.alignment.rounds import LINKED_FROM, Hints
from linkmill.services.linker.crosswalk import STORED_PER_SOURCE
from linkmill.shared.encoder import open_encoder
from tests.training.linker.corpus import read_problems
from tests.training.linker.fit import measure, solve

REVIEWED_SHARE = 0.05


def reviews_of(problem, belief):
    pairs, probabilities = belief.pairs, belief.probabilities
    right, known = problem.answers(pairs)
    links = np.flatnonzero(known & (probabilities >= LINKED_FROM))
    seen = np.zeros(len(pairs), bool)
    seen[links[np.argsort(probabilities[links])[: round(REVIEWED_SHARE * len(links))]]] = True
    rejected = pairs.where(seen & ~right)
    offered = np.isin(pairs.sources, rejected.sources) & (ranks(pairs.sources, probabilities) < STORED_PER_SOURCE)
    return replace(Hints.none(pairs.shape), accepted=pairs.where((seen | offered) & right), rejected=rejected)


def main(data, names):
    encoder, rounds = open_encoder("labse"), load_rounds("labse")
    for problem in read_problems(data):
        if problem.name in names:
            sides = problem.sides(encoder)
            first = solve(sides, rounds)
            hints = reviews_of(problem, first)
            print(f"{problem.name}: {len(hints.accepted)} accepted, {len(hints.rejected)} rejected")
            print("  before  ", measure(problem, first))
            print("  reviewed", measure(problem, hints.settled(first)))
            print("  rerun   ", measure(problem, hints.settled(solve(sides, rounds, hints))), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
