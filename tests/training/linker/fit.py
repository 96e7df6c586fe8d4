"""Refit the linker's weights for one encoder, or measure them on families that they were not fitted on.

python -m tests.training.linker.fit DATA labse              writes the package's weights/labse.json
python -m tests.training.linker.fit DATA labse --leave-out cpv nace esif     prints figures, writes nothing
"""

import argparse
import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from linkmill.services.linker.alignment import model
from linkmill.services.linker.alignment.arrays import ranks
from linkmill.services.linker.alignment.model import Judge, Round
from linkmill.services.linker.alignment.rounds import LINKED_FROM, Hints, align, observe
from linkmill.services.linker.alignment.signals import mirrored
from linkmill.services.linker.alignment.support import splitting
from linkmill.services.linker.selection import relations
from linkmill.shared.encoder import ENCODER_NAMES, open_encoder
from tests.training.linker.corpus import ONLY_MEASURED, ONLY_WHOLE, read_problems
from tests.training.linker.variations import variations

ROUNDS = 4
HIDDEN_UNITS = 32
EPOCHS, AVERAGED_EPOCHS = 20, 8  # the mean of the last epochs' weights varies less from fit to fit than the last
# These signals have one value per problem, by which the network would recognise it, and they feed on themselves
# from round to round. Noise leaves it only their broad meaning.
OF_THE_WHOLE_LISTS = ("source overlap", "target overlap", splitting("source"), splitting("target"))
BLUR = 0.06
PENALTY = 0.02
# Pairs that are far behind both their concepts' best are many and easy: a few stand for all.
FAR_BEHIND, FAR_SHARE = -4.0, 0.1
# So that a few large lists do not drown the small ones, a problem weighs its size to this power.
SIZE_POWER = 0.6
FAMILY_WEIGHTS = {"cpv": 3, "nace": 3, "government": 1, "esif": 0.6}


def fit(problems, sides):
    random = np.random.default_rng(0)
    weights = _problem_weights(problems)
    beliefs, rounds = [None] * len(problems), []
    for _ in range(ROUNDS):
        observations = [
            observe(each, belief, Hints.none(each.nearest.shape)) for each, belief in zip(sides, beliefs, strict=True)
        ]
        examples = [
            (observation, *problem.answers(observation.pairs), weight)
            for problem, observation, weight in zip(problems, observations, weights, strict=True)
            if observation.pairs
        ]
        evidence_weights = _fit_evidence(examples, random)
        rounds.append(Round(evidence_weights, _fit_judge(examples, evidence_weights, random)))
        beliefs = [observation.judged(rounds[-1]) for observation in observations]
    return rounds


def _problem_weights(problems):
    """The weight of one pair of each problem."""
    sizes = [len(problem.source.labels) + len(problem.target.labels) + 100 for problem in problems]
    totals = Counter()
    for problem, size in zip(problems, sizes, strict=True):
        totals[problem.family] += size**SIZE_POWER
    return [
        FAMILY_WEIGHTS[problem.family] * size**SIZE_POWER / totals[problem.family] / size
        for problem, size in zip(problems, sizes, strict=True)
    ]


def _fit_evidence(examples, random):
    """Weights under which a right pair outscores the wrong pairs that share one of its concepts."""
    differences, weights = [], []
    for observation, right, known, weight in examples:
        table = np.column_stack(list(observation.evidence.values()))
        for concepts in (observation.pairs.sources, observation.pairs.targets):
            right_pair = np.full(concepts.max() + 1, -1)
            right_pair[concepts[right]] = np.flatnonzero(right)
            rivals = np.flatnonzero(known & ~right & (right_pair[concepts] >= 0) & (random.random(len(right)) < 0.15))
            differences.append(table[right_pair[concepts[rivals]]] - table[rivals])
            weights.append(np.full(len(rivals), weight))
    table, weights = np.vstack(differences).astype(float), np.concatenate(weights)
    signs = random.choice([-1, 1], len(table))
    regression = LogisticRegression(fit_intercept=False, C=1, solver="newton-cholesky")
    regression.fit(table * signs[:, None], signs, sample_weight=weights / weights.mean())
    return dict(zip(examples[0][0].evidence, _rounded(regression.coef_[0]), strict=True))


def _fit_judge(examples, evidence_weights, random):
    tables, answers, weights = [], [], []
    for observation, right, known, weight in examples:
        signals = observation.signals(evidence_weights)
        behind = np.maximum(signals["behind the source's best"], signals["behind the target's best"])
        chance = np.where((behind < FAR_BEHIND) & ~right, FAR_SHARE, 1)
        drawn = known & (random.random(len(right)) < chance)
        turned = random.random(drawn.sum()) < 0.5  # as if the lists had changed places
        columns = [np.where(turned, signals[mirrored(name)][drawn], signals[name][drawn]) for name in signals]
        tables.append(np.column_stack(columns).astype(np.float32))
        answers.append(right[drawn])
        weights.append(weight / chance[drawn])
    table, weights = np.vstack(tables), np.concatenate(weights)
    mean, spread = table.mean(axis=0), np.maximum(table.std(axis=0), 0.05)
    network = MLPClassifier((HIDDEN_UNITS,), alpha=PENALTY, batch_size=1024, learning_rate_init=0.004, random_state=0)
    table, answers, weights = (table - mean) / spread, np.concatenate(answers), weights / weights.mean()
    of_the_lists = [column for column, name in enumerate(signals) if name in OF_THE_WHOLE_LISTS]
    exact, states = table[:, of_the_lists], []
    for _ in range(EPOCHS):
        table[:, of_the_lists] = exact + random.normal(0, BLUR, exact.shape) / spread[of_the_lists]
        network.partial_fit(table, answers, classes=[False, True], sample_weight=weights)
        states.append([each.copy() for each in (*network.coefs_, *network.intercepts_)])
    hidden, output, biases, bias = (np.mean(each, axis=0) for each in zip(*states[-AVERAGED_EPOCHS:], strict=True))
    hidden /= spread[:, None]  # folds the scaling into the weights
    return Judge(
        hidden_weights=dict(zip(signals, _rounded(hidden), strict=True)),
        hidden_biases=_rounded(biases - mean @ hidden),
        output_weights=_rounded(output[:, 0]),
        output_bias=_rounded(bias)[0],
    )


def _rounded(values):
    return values.astype(float).round(4).tolist()


def solve(sides, rounds, hints=None):
    return align(sides, rounds, hints or Hints.none(sides.nearest.shape), lambda *_: None)[0]


def measure(problem, belief):
    right, known = problem.answers(belief.pairs)
    linked = known & (belief.probabilities >= LINKED_FROM)
    if not problem.gold:
        return f"linked share {len(set(belief.pairs.sources[linked])) / len(problem.source.labels):.3f}"
    precision = right[linked].sum() / max(linked.sum(), 1)
    offered = right & (ranks(belief.pairs.sources, belief.probabilities) < 5)
    return (
        f"F1 {2 * right[linked].sum() / (linked.sum() + len(problem.gold)):.3f}  precision {precision:.3f}  "
        f"top 5 {len(set(belief.pairs.sources[offered])) / len({s for s, _ in problem.gold}):.3f}  "
        f"overconfidence {belief.probabilities[linked].sum() / max(linked.sum(), 1) - precision:+.3f}  "
        f"relations {_relations_right(problem, belief, right, linked):.3f}"
    )


def _relations_right(problem, belief, right, linked):
    """Of the right links, the share with the relation that follows from all the known links."""
    gold = problem.gold_pairs()
    true = np.array(relations(gold, np.ones(len(gold)), np.ones(len(gold), bool)))
    found = np.array(relations(belief.pairs, belief.probabilities, linked))[right & linked]
    return (found == true[gold.among(belief.pairs.where(right & linked))]).sum() / max(len(found), 1)


def save(rounds, encoder_name):
    lines = ",\n".join(json.dumps(asdict(each)) for each in rounds)
    (Path(model.__file__).parent / "weights" / f"{encoder_name}.json").write_text(f"[\n{lines}\n]\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("encoder", choices=ENCODER_NAMES)
    parser.add_argument("--leave-out", nargs="+", choices=FAMILY_WEIGHTS, default=[])
    arguments = parser.parse_args()
    encoder, cases = open_encoder(arguments.encoder), read_problems(arguments.data)
    random = np.random.default_rng(0)
    problems = [
        variation
        for case in cases
        if case.name not in ONLY_MEASURED + ONLY_WHOLE
        for variation in variations(case, random)
    ]
    problems += [case for case in cases if case.name in ONLY_WHOLE]
    sides = [problem.sides(encoder) for problem in problems]
    for family in arguments.leave_out:
        kept = [number for number, problem in enumerate(problems) if problem.family != family]
        rounds = fit([problems[number] for number in kept], [sides[number] for number in kept])
        for case in cases:
            if case.family == family:
                print(f"{case.name:<40}{measure(case, solve(case.sides(encoder), rounds))}", flush=True)
    if not arguments.leave_out:
        save(fit(problems, sides), arguments.encoder)


if __name__ == "__main__":
    main()
