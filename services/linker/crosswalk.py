"""From scored pairs, whichever method scored them, to links and candidates."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from linkmill.services.linker.alignment.arrays import Flags, Floats, Pairs, ranks
from linkmill.services.linker.codelists.concepts import CodeList
from linkmill.services.linker.results import Mapping, Relation

STORED_PER_SOURCE = 5
CONFIDENCE_DIGITS = 4
# A doubtful second link must not turn a concept's sure link into a broader or narrower one: two to one odds.
SHAPES_RELATIONS_FROM = 2 / 3


@dataclass(frozen=True)
class Scored:
    """What a method returns."""

    pairs: Pairs
    confidences: Floats
    linked: Flags
    evidence: Callable[[int], str]
    """The reasons for the pair at a position, in words."""
    calibrated: bool
    models: tuple[str, ...]
    """The name and version of each model that was used."""


@dataclass(frozen=True, slots=True)
class Association:
    source: int
    """The concept's position in its list. Likewise `target`."""
    target: int
    relation: Relation
    confidence: float
    linked: bool
    rank: int
    """Among the source's associations, from 0 for the most confident."""
    evidence: str


@dataclass(frozen=True)
class Crosswalk:
    source: CodeList
    target: CodeList
    associations: list[Association]
    """By source, then rank."""

    def best(self, per_source: int) -> Iterator[Association]:
        """Every link, and candidates up to a number per source."""
        return (each for each in self.associations if each.linked or each.rank < per_source)

    def mappings(self, per_source: int) -> list[Mapping]:
        return [
            Mapping(
                source=self.source.identifiers[each.source],
                target=self.target.identifiers[each.target],
                relation=each.relation,
                confidence=each.confidence,
                status="linked" if each.linked else "candidate",
                source_label=self.source.concepts[each.source].label,
                target_label=self.target.concepts[each.target].label,
                evidence=each.evidence,
            )
            for each in self.best(per_source)
        ]


def draw_up(source: CodeList, target: CodeList, scored: Scored, *, leaves_only: bool, candidates: int) -> Crosswalk:
    ours, theirs = np.array(source.linkable(leaves_only)), np.array(target.linkable(leaves_only))
    eligible = np.flatnonzero(ours[scored.pairs.sources] & theirs[scored.pairs.targets])
    sources, targets = scored.pairs.sources[eligible], scored.pairs.targets[eligible]
    confidences, linked = scored.confidences[eligible], scored.linked[eligible]
    places = ranks(sources, confidences)
    kept = np.flatnonzero(linked | (places < max(candidates, STORED_PER_SOURCE)))
    sure = linked & (confidences >= SHAPES_RELATIONS_FROM)
    of_source, of_target = Counter(sources[sure].tolist()), Counter(targets[sure].tolist())

    def association(row: int) -> Association:
        ours, theirs = int(sources[row]), int(targets[row])
        one_name = source.concepts[ours].label.casefold() == target.concepts[theirs].label.casefold()
        others = of_source[ours] - int(sure[row]), of_target[theirs] - int(sure[row])
        return Association(
            source=ours,
            target=theirs,
            relation=_relation(*others) if linked[row] and not one_name else "closeMatch",
            confidence=round(float(confidences[row]), CONFIDENCE_DIGITS),
            linked=bool(linked[row]),
            rank=int(places[row]),
            evidence=scored.evidence(int(eligible[row])),
        )

    in_order = kept[np.lexsort((places[kept], sources[kept]))]
    return Crosswalk(source, target, [association(row) for row in in_order.tolist()])


def _relation(other_links_of_source: int, other_links_of_target: int) -> Relation:
    """A concept that gathers several others, which link to nothing else, is broader than each."""
    if other_links_of_target and not other_links_of_source:
        return "broadMatch"
    if other_links_of_source and not other_links_of_target:
        return "narrowMatch"
    return "closeMatch"
