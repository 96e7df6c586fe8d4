"""Linking problems with known answers, and variations of them that cost no new vectors."""

import csv
import json
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from linkmill.services.linker.alignment.profiles import Tree, profile_lists, readable, spelling_vectors
from linkmill.services.linker.alignment.sides import prepare


@dataclass(frozen=True)
class Codes:
    labels: dict[str, str]
    parents: dict[str, str]

    def ancestors(self, code):
        while code := self.parents.get(code):
            yield code

    def keeping(self, codes):
        """Each kept concept moves under its nearest kept ancestor."""
        kept = sorted(codes := set(codes))
        parents = {code: next((up for up in self.ancestors(code) if up in codes), "") for code in kept}
        return Codes({code: self.labels[code] for code in kept}, parents)

    def leaves(self):
        return sorted(self.labels.keys() - set(self.parents.values()))

    def top(self, code):
        return [code, *self.ancestors(code)][-1]

    def tree(self):
        position = {code: number for number, code in enumerate(self.labels)}
        return Tree(np.array([position.get(self.parents.get(code), -1) for code in self.labels]))


@dataclass(frozen=True)
class Problem:
    name: str
    family: str
    source: Codes
    target: Codes
    gold: frozenset
    leaves_only: bool

    def keeping(self, sources, targets):
        source, target = self.source.keeping(sources), self.target.keeping(targets)
        gold = frozenset((s, t) for s, t in self.gold if s in source.labels and t in target.labels)
        return replace(self, source=source, target=target, gold=gold)

    def swapped(self):
        return replace(self, source=self.target, target=self.source, gold=frozenset((t, s) for s, t in self.gold))

    def flattened(self, both=True):
        kept = self.keeping(self.source.leaves(), self.target.leaves()) if self.leaves_only else self
        return replace(
            self,
            source=Codes(kept.source.labels, {}),
            target=Codes(kept.target.labels, {}) if both else self.target,
        )

    def sides(self, encoder):
        labels = tuple([readable(label) for label in side.labels.values()] for side in (self.source, self.target))
        vectors = (encoder.encode if encoder else spelling_vectors)(labels[0] + labels[1])
        profiles = profile_lists(labels, (self.source.tree(), self.target.tree()), vectors)
        return prepare(*profiles, leaves_only=self.leaves_only, workers=map, progress=lambda *_: None)

    def answers(self, pairs):
        """Whether each pair is right, and whether the known links say anything of it."""
        ours, theirs = ({code: n for n, code in enumerate(side.labels)} for side in (self.source, self.target))
        keys = [ours[s] * len(theirs) + theirs[t] for s, t in self.gold]
        right = np.isin(pairs.sources * len(theirs) + pairs.targets, keys)
        is_leaf = self.source.tree().child_counts[pairs.sources] == 0
        return right, is_leaf | (not self.leaves_only)


def read_cases(folder: Path) -> list[Problem]:
    """Folders named `link-*`, each with source.csv, target.csv, gold.csv and case.json."""

    def rows(path):
        with path.open(newline="", encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))

    def codes(path):
        listed = sorted(rows(path), key=lambda row: row["code"])
        return Codes({r["code"]: r["label"] for r in listed}, {r["code"]: r.get("parent", "") for r in listed})

    problems = []
    for case in sorted(folder.glob("link-*")):
        gold = frozenset((row["source"], row["target"]) for row in rows(case / "gold.csv"))
        flags = json.loads((case / "case.json").read_text()).get("flags", [])
        family = next((name for name in ("nace", "esif") if name in case.name), "cpv")  # "unrelated" is CPV too
        lists = codes(case / "source.csv"), codes(case / "target.csv")
        problems.append(Problem(case.name, family, *lists, gold, "--leaves" in flags))
    return problems


def variations(problem: Problem, random: np.random.Generator) -> list[Problem]:
    """The problem at other sizes, overlaps and shapes, so that the model cannot learn one list's."""
    if not problem.gold:
        return []
    if problem.source.tree().is_flat:
        if len(problem.source.labels) > 1000:
            return []  # a large flat case repeats one that has a hierarchy
        parts = [problem, problem, _thinned(problem, 0.7, random), problem.flattened()]
    else:
        large, middle, small, tiny = (_branches(problem, size, random) for size in (1500, 500, 120, 25))
        other = _branches(problem, 700, random)
        parts = [large, small, tiny, other.flattened(), _branches(problem, 60, random).flattened()]
        parts += [_branches(problem, 250, random).flattened(both=False), _apart(middle, random)]
        parts += [_apart(small, random).flattened(), _lopsided(middle, random)]
        if not problem.leaves_only:
            parts += [_thinned(_branches(problem, 1000, random), random.uniform(0.5, 0.8), random)]
            parts += [_thinned(middle, 0.7, random).flattened(), _thinned(_with_itself(small), 0.8, random)]
            general = _upper_levels(_branches(problem, 2500, random))
            parts += [general, _thinned(general, 0.6, random), _thinned(small, 0.6, random)]
    for size in (3, 8, 30):
        parts += [_thinned(_handful(problem, size, random), 0.85, random)]
        parts += [_thinned(_with_itself(_handful(problem, size, random)), 0.85, random)]
    parts = [part for part in parts if part.source.labels and part.target.labels]
    return [part.swapped() if random.random() < 0.5 else part for part in parts]


def _branches(problem, size, random):
    """Whole branches of the source, about `size` concepts in all, and the part of the target that they link to."""
    below = {code: [code] for code in problem.source.labels}
    for code in problem.source.labels:
        for ancestor in problem.source.ancestors(code):
            below[ancestor].append(code)
    fitting = {code for code, branch in below.items() if len(branch) <= size / 2}
    tops = sorted(code for code in fitting if problem.source.parents[code] not in fitting and len(below[code]) > 2)
    sources = set()
    for top in random.permutation(tops).tolist():
        if len(sources) < size:
            sources.update(below[top])
    targets = {t for s, t in problem.gold if s in sources}
    parents = {problem.target.parents[t] for t in targets}
    linked = {t for _, t in problem.gold}
    targets |= {t for t in problem.target.leaves() if t not in linked and problem.target.parents[t] in parents}
    if problem.leaves_only:
        targets |= {up for t in targets for up in problem.target.ancestors(t)}
    return problem.keeping(sources, targets)


def _handful(problem, size, random):
    """A few linked concepts from all over the lists, with no hierarchy."""
    gold = sorted(problem.gold)
    chosen = [gold[number] for number in random.choice(len(gold), size, replace=False)]
    return replace(problem.keeping(*zip(*chosen, strict=True)), leaves_only=False).flattened()


def _thinned(problem, share, random):
    kept = ([code for code in side.labels if random.random() < share] for side in (problem.source, problem.target))
    return problem.keeping(*kept)


def _half_of_the_branches(side, random):
    tops = sorted({side.top(code) for code in side.labels})
    chosen = set(random.permutation(tops)[: len(tops) // 2].tolist())
    return {code for code in side.labels if side.top(code) in chosen}


def _apart(problem, random):
    """Two parts with no link between them."""
    sources = _half_of_the_branches(problem.source, random)
    taken = {problem.target.top(t) for s, t in problem.gold if s in sources}
    return problem.keeping(sources, [t for t in problem.target.labels if problem.target.top(t) not in taken])


def _lopsided(problem, random):
    """A list against one that covers much more."""
    return problem.keeping(_half_of_the_branches(problem.source, random), problem.target.labels)


def _with_itself(problem):
    return replace(problem, target=problem.source, gold=frozenset((code, code) for code in problem.source.labels))


def _upper_levels(problem):
    """Without the lowest levels: labels that are short and general."""
    sides = problem.source, problem.target
    return problem.keeping(*([code for code in side.labels if len(list(side.ancestors(code))) < 2] for side in sides))
