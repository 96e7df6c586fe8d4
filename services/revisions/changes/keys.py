"""Natural keys, judged by an object's history: section V-E of Bleifuß et al., ICDE 2021.

A key tells the rows apart in every version, and seldom changes. One version shows neither.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import itemgetter

from linkmill.services.revisions.changes.grids import Row
from linkmill.services.revisions.changes.lineage import ColumnLine, Step, steps
from linkmill.services.revisions.model import Content

MOST_KEYS = 10
MOST_COLUMNS = 4
COMBINED_COLUMNS = 12
"""Keys of several columns are sought among this many from the left, where tables keep them."""
MOST_VOLATILITY = 0.1
"""Room for corrected names. Not tuned."""
_QUICK_ROWS = 200  # most candidates fail within these

Candidate = frozenset[ColumnLine]


@dataclass(frozen=True, slots=True)
class NaturalKey:
    columns: tuple[str, ...]
    versions: int
    """How many it held in: all that have its columns."""
    volatility: float
    """That of its most changed column."""


@dataclass(frozen=True, slots=True)
class RuledOut:
    """A column that looks like a key in the last version alone."""

    column: str
    reason: str


@dataclass(frozen=True)
class NaturalKeys:
    keys: tuple[NaturalKey, ...]
    """Likeliest first. None holds a smaller one."""
    ruled_out: tuple[RuledOut, ...]
    versions: int
    """How many were examined."""


def keys_of(contents: Iterable[Content], numbers: Sequence[int]) -> NaturalKeys:
    """`numbers` are those of the versions that hold the contents."""
    candidates: set[Candidate] = set()
    failed_in: dict[ColumnLine, int] = {}
    for step in steps(contents):
        candidates |= {frozenset([line]) for line in step.columns if line.born == step.index}
        candidates = _surviving(candidates, step)
        failed_in |= {
            line: failed_in.get(line, numbers[step.index])
            for line in step.columns
            if frozenset([line]) not in candidates
        }
    rows = _records(step)
    positions = {line: position for position, line in enumerate(step.columns)}
    amounts = {line for line, position in positions.items() if position and step.grid.holds_amounts(position)}
    steady = _steady([key for key in candidates if rows and amounts.isdisjoint(key)])
    ranked = sorted((sorted(map(positions.__getitem__, key)) for key in steady), key=lambda key: _rank(key, step))
    return NaturalKeys(
        tuple(_key(key, step) for key in ranked[:MOST_KEYS]),
        tuple(
            RuledOut(step.grid.columns[position], _reason(line, failed_in.get(line)))
            for line, position in positions.items()
            if rows and [position] not in ranked and _tells_apart([position], rows)
        ),
        len(numbers),
    )


def _steady(candidates: list[Candidate]) -> list[Candidate]:
    """In a short history one corrected name weighs much, so it is forgiven if no other key is left."""
    steady = [key for key in candidates if _volatility(key) <= MOST_VOLATILITY]
    return steady or [key for key in candidates if sum(line.changes for line in key) == 1]


def _surviving(candidates: set[Candidate], step: Step) -> set[Candidate]:
    """A candidate that fails here makes way for those with one more column, which held wherever it did."""
    positions = {line: position for position, line in enumerate(step.columns)}
    combinable = frozenset(step.columns[:COMBINED_COLUMNS])
    rows = _records(step)
    waiting = {candidate for candidate in candidates if all(line in positions for line in candidate)}
    held: set[Candidate] = set()
    for size in range(1, MOST_COLUMNS + 1):
        smaller = [key for key in held if key <= combinable]
        for candidate in [candidate for candidate in waiting if len(candidate) == size]:
            if any(key < candidate for key in smaller):
                continue
            if _tells_apart([positions[line] for line in candidate], rows):
                held.add(candidate)
            elif candidate <= combinable:
                waiting |= {candidate | {line} for line in combinable - candidate}
    return held


def _records(step: Step) -> list[Row]:
    """Empty rows, and those that one text spans, are layout."""
    if step.grid.kind == "dataset" or step.grid.width == 1:
        return [row for row in step.grid.body if any(row)]
    return [row for row in step.grid.body if row.count(row[0]) < len(row)]


def _tells_apart(columns: list[int], rows: list[Row]) -> bool:
    blank = itemgetter(*columns)(("",) * (max(columns) + 1))
    for sample in (rows[:_QUICK_ROWS], rows):
        values = set(map(itemgetter(*columns), sample))
        if len(values) < len(sample) or blank in values:
            return False
    return True


def _volatility(lines: Iterable[ColumnLine]) -> float:
    return max(line.volatility for line in lines)


def _key(positions: list[int], step: Step) -> NaturalKey:
    lines = [step.columns[position] for position in positions]
    names = tuple(step.grid.columns[position] for position in positions)
    return NaturalKey(names, step.index + 1 - max(line.born for line in lines), _volatility(lines))


def _rank(positions: list[int], step: Step) -> tuple[object, ...]:
    """Numbers may differ by chance, and a count of the rows says nothing about them."""
    grid = step.grid
    by_chance = all(position and grid.holds_figures(position) for position in positions)
    return any(map(grid.counts_rows, positions)), by_chance, len(positions), positions[::-1]


def _reason(line: ColumnLine, failed_in: int | None) -> str:
    if failed_in is not None:
        return f"it repeats a value or lacks one in version {failed_in}"
    if line.volatility <= MOST_VOLATILITY:
        return "it holds amounts, which differ by chance"
    return f"from one version to the next, {line.volatility:.0%} of its values change"
