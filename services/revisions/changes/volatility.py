"""How often each cell has changed: the heatmap of figure 2 in Bleifuß et al., ICDE 2021."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from linkmill.services.revisions.changes.lineage import steps
from linkmill.services.revisions.model import Content


@dataclass(frozen=True, slots=True)
class ColumnVolatility:
    name: str
    versions: int
    """How many in a row, up to the last, have this column."""
    changes: int
    """Also in rows that are gone."""
    volatility: float


@dataclass(frozen=True, slots=True)
class RowVolatility:
    number: int
    """From 1, header included."""
    label: str
    versions: int
    changes: tuple[int, ...]
    """One count for each column."""


@dataclass(frozen=True)
class Volatility:
    """The cells of the last version, under its header."""

    columns: tuple[ColumnVolatility, ...]
    rows: tuple[RowVolatility, ...]

    def shares(self, row: RowVolatility) -> Iterator[float]:
        """For each cell, the share of the later versions in its life that gave it a new value."""
        for changes, column in zip(row.changes, self.columns, strict=True):
            yield changes and changes / (min(row.versions, column.versions) - 1)


def volatility_of(contents: Iterable[Content]) -> Volatility:
    (last,) = deque(steps(contents), maxlen=1)
    count, grid = last.index + 1, last.grid
    columns = (
        ColumnVolatility(name, count - line.born, line.changes, line.volatility)
        for name, line in zip(grid.columns, last.columns, strict=True)
    )
    rows = (
        RowVolatility(index + 1, grid.label(index), count - line.born, line.counts(last.columns))
        for index, line in enumerate(last.rows)
        if index >= grid.header_rows
    )
    return Volatility(tuple(columns), tuple(rows))
