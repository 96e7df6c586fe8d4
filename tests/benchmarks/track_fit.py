"""Fit the weights of track's default method, and score each family of histories with weights fitted without it.

    python tests/benchmarks/track_fit.py CORPUS [--write]

Each instance in doubt chooses among its candidates and "new", and each object among its candidates and "gone".
The weights maximise the likelihood of the known choices, with the history so far taken from the keys.
"""

import argparse
import json
import subprocess
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from itertools import count, product
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from linkmill.services.revisions.evaluation.identities import HiddenKeys, Labelled, ListedIdentities
from linkmill.services.revisions.evaluation.job import labelled_timelines
from linkmill.services.revisions.evaluation.measures import Measures, measure
from linkmill.services.revisions.matching.methods import Follower
from linkmill.services.revisions.matching.pages import PageMatcher
from linkmill.services.revisions.matching.portals import PortalMatcher
from linkmill.services.revisions.matching.roster import Roster
from linkmill.shared.inputs import read_input
from linkmill.shared.monitor import Monitor

WEIGHTS = Path(__file__).parents[2] / "services/revisions/matching/weights.json"
ROUNDS = 2  # the evidence of order and neighbours depends on the weights
LABEL_NOISE = 0.002  # a key can be wrong, as when two headings are swapped
RENAME_COST = 0.25
SIGNED = ("bias", "is_list", "crowd", "deleted", "absence")  # all other evidence can only speak for a pair

# A wiki that a case was cut from belongs to that case's family.
FAMILIES = {
    ("wikivg", "table"): "wiki-tables",
    **{(wiki, "list"): "wiki-lists" for wiki in ("Greta_Thunberg", "Naomi_Klein", "raumzeitlabor", "wikivg")},
}
STRIDE = 20  # thinning makes the steps as hard as those of the cases


@dataclass(frozen=True)
class Model:
    matcher: type
    prior: dict  # where the weights start, and what they are drawn to
    pull: float
    likeness: str  # the evidence that tells a renamed object from a new one
    renamed_above: float
    case_weight: float  # of a case's choices, beside those of the other histories
    nudges: dict  # what may be added to some weights afterwards


PAGES = Model(
    PageMatcher,
    {"bias": -5, "grams": 1, "grams_mutual": 5, "grams_over_objects": 3, "grams_over_instances": 3, "restored": 1}
    | {"in_gap": 1, "neighbours": 1},
    pull=0.1,
    likeness="grams",
    renamed_above=0.25,
    case_weight=4,
    nudges={"bias": (0, 0.3, 0.6), "is_list": (0, -0.3), "lead": (0, 1.5)},
)
PORTALS = Model(
    PortalMatcher,
    {"bias": -7, "header": 4, "header_contained": 2, "header_words": 2, "words": 2, "words_mutual": 4, "keys": 2}
    | {"rows_contained": 2, "restored": 2, "length": 3, "level": 2, "level_gap": 2, "agreement": 1, "deleted": -2},
    pull=5,
    likeness="words",
    renamed_above=0.5,
    case_weight=1,
    nudges={"bias": (0, 2)},
)


def read_cases(corpus):
    cases = {}
    for case in sorted((corpus / "cases").glob("track-*")):
        with tempfile.TemporaryDirectory() as scratch:
            subprocess.run(["tar", "-xf", case / "input.tar.xz", "-C", scratch], check=True)
            gold = ListedIdentities(read_input(case / "gold.csv").only_file())
            timelines = labelled_timelines(list(Path(scratch).iterdir()), gold, Monitor())
            cases[case.name.removeprefix("track-")] = [timeline for _, timeline in timelines]
    return cases


def read_wikis(corpus):
    """The histories that have several objects of a kind, keyed by their hidden names, by family."""
    families = defaultdict(list)
    for dump in sorted((corpus / "wikis").glob("*.zst")):
        for kind, timeline in labelled_timelines([dump], HiddenKeys(), Monitor()):
            thin = [keyed_only(revision) for revision in timeline[STRIDE // 3 :: STRIDE]]
            if any(len(revision.keys) > 1 for revision in thin):
                families[FAMILIES.get((dump.name.partition(".")[0], kind), "other wikis")].append(thin)
    return dict(families)


def keyed_only(revision):
    instances = [instance for instance, key in zip(revision.instances, revision.keys, strict=True) if key]
    return Labelled(revision.time, instances, list(filter(None, revision.keys)))


def choices(model, weights, timeline):
    """For each choice, a row of evidence for each option, and which options may be right. The last is "none"."""
    matcher, roster, numbers, keys = model.matcher(weights), Roster(), {}, {}
    likeness = model.matcher.FEATURES.index(model.likeness)
    last_seen = {key: step for step, revision in enumerate(timeline) for key in revision.keys}
    for step, revision in enumerate(map(keyed_only, timeline)):
        known = {position: numbers[key] for position, key in enumerate(revision.keys) if key in numbers}
        looks = [roster.known[number].looks[-1] for number in roster.on_page]
        if looks == revision.instances and list(known.values()) == roster.on_page:
            continue
        weighing = matcher.weigh(roster, revision.instances)
        ended = {number for number, key in keys.items() if last_seen[key] < step}
        of_instance, of_object = defaultdict(list), defaultdict(list)
        for (number, position), row in weighing.evidence.items():
            may_be_renamed = number in ended and position not in known
            is_right = known.get(position) == number
            of_instance[position].append((row, is_right or (may_be_renamed and row[likeness] > model.renamed_above)))
            of_object[number].append((row, is_right or may_be_renamed))
        for options, goes_on in ((of_instance, known), (of_object, known.values())):
            for chooser, pairs in options.items():
                rows, rights = zip(*pairs, ([0] * len(model.matcher.FEATURES), chooser not in goes_on), strict=True)
                if any(rights):
                    yield rows, rights
        renamed = {position: match.number for position, match in weighing.matches().items() if match.number in ended}
        unused, chosen = count(len(roster.known)), renamed | known
        for position, key in enumerate(revision.keys):
            numbers[key] = chosen[position] if position in chosen else next(unused)
            keys[numbers[key]] = key
        roster.record(revision.instances, [numbers[key] for key in revision.keys])


def maximise(model, weighted_choices):
    names = model.matcher.FEATURES
    rows = np.array([row for (options, _), _ in weighted_choices for row in options], float)
    rights = np.array([right for (_, options), _ in weighted_choices for right in options]) + LABEL_NOISE
    sizes = np.array([len(options) for (options, _), _ in weighted_choices])
    starts, shares = sizes.cumsum() - sizes, np.array([share for _, share in weighted_choices])
    prior = np.array([model.prior.get(name, 0) for name in names], float)

    def loss(weights):
        scores = rows @ weights
        odds = np.exp(scores - np.maximum.reduceat(scores, starts).repeat(sizes))
        total, right = np.add.reduceat(odds, starts), np.add.reduceat(odds * rights, starts)
        slope = rows.T @ (odds * ((shares / total).repeat(sizes) - rights * (shares / right).repeat(sizes)))
        drift = weights - prior
        return shares @ np.log(total / right) + model.pull * drift @ drift, slope + 2 * model.pull * drift

    bounds = [(None, None) if name in SIGNED else (0, None) for name in names]
    best = minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=bounds).x
    return dict(zip(names, best.round(2).tolist(), strict=True))


def fit(model, cases, others):
    weights = {name: model.prior.get(name, 0) for name in model.matcher.FEATURES}
    shares = [(timeline, model.case_weight) for timelines in cases.values() for timeline in timelines]
    shares += [(timeline, 1) for timelines in others.values() for timeline in timelines]
    for _ in range(ROUNDS):
        found = [(choice, share) for timeline, share in shares for choice in choices(model, weights, timeline)]
        weights = maximise(model, found)
    return nudged(model, weights, [timeline for timelines in (cases or others).values() for timeline in timelines])


def nudged(model, weights, timelines):
    """Likelihood takes each step alone, but an error also spoils later steps. So choose among a few variants by
    their errors on whole histories, where an edge that may be a rename counts a little."""

    def cost(variant):
        measures = score(lambda: model.matcher(variant), timelines)
        return measures.wrong + RENAME_COST * measures.renames

    variants = [
        weights | {name: round(weights[name] + step, 2) for name, step in zip(model.nudges, steps, strict=True)}
        for steps in product(*model.nudges.values())
    ]
    return min(variants, key=cost)


def score(matcher_for, timelines):
    total = Measures()
    for timeline in timelines:
        follower = Follower(matcher_for())
        numbers = [[match.number for match in follower.follow(revision.instances)] for revision in timeline]
        total += measure(timeline, numbers, may_rename=True)
    return total


def report(model, cases, others):
    """Print each family's errors, and return the weights fitted on all."""
    weights = fit(model, cases, others)
    for family in cases | others:
        unseen = fit(
            model, *({name: each for name, each in part.items() if name != family} for part in (cases, others))
        )
        timelines = cases.get(family) or others[family]
        fitted, left_out = (score(lambda one=one: model.matcher(one), timelines) for one in (weights, unseen))
        print(
            f"{model.matcher.__name__} {family}: {fitted.instances} instances, {fitted.wrong} wrong and "
            f"{fitted.renames} renames; left out, {left_out.wrong} and {left_out.renames}",
            flush=True,
        )
    return weights


def tables_in(families):
    """Without their order, a page's tables stand in for a portal."""
    tables = [
        timeline
        for timeline in families["other wikis"]
        if any(one.content.kind == "table" for revision in timeline for one in revision.instances)
    ]
    return {"tables of other wikis": tables}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the shipped weights")
    arguments = parser.parse_args()
    cases, wikis = read_cases(arguments.corpus), read_wikis(arguments.corpus)
    portals = {"portal": cases.pop("portal")}
    fitted = {"pages": report(PAGES, cases, wikis), "portals": report(PORTALS, portals, tables_in(wikis))}
    text = json.dumps(fitted, indent=2) + "\n"
    print(text)
    if arguments.write:
        WEIGHTS.write_text(text)


if __name__ == "__main__":
    main()
