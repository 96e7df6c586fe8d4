"""A table, whatever file it came from, and where its header is."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, replace

from linkmill.shared.errors import InputError

MAX_BYTES = 512 * 2**20
SAMPLE_ROWS = 200  # the separator and the header are judged on this many


@dataclass(frozen=True)
class Row:
    number: int
    """As a spreadsheet shows it: from 1, with the title, the header and empty rows counted."""
    cells: tuple[str, ...]
    """Without surrounding space. In a `Table`, one per column."""


@dataclass(frozen=True)
class Table:
    shown: str
    header: tuple[str, ...]
    header_number: int
    rows: tuple[Row, ...]
    sheet: str = ""
    """The sheet's name, in a workbook."""
    separator: str = ","

    def columns(self, *names: str) -> list[int]:
        """The positions of the columns that have one of these headings, however they are spelled."""
        wanted = {heading_key(name) for name in names}
        return [position for position, heading in enumerate(self.header) if heading_key(heading) in wanted]

    def column(self, name: str) -> int | None:
        """The position of the one column with this heading."""
        found = self.columns(name)
        if len(found) > 1:
            raise InputError(f'{self.shown}: {len(found)} columns are headed "{name}"; rename all but one')
        return found[0] if found else None

    def without_header(self) -> "Table":
        """For a table whose first row turns out to be data."""
        return replace(self, header=("",) * len(self.header), rows=(Row(self.header_number, self.header), *self.rows))


def heading_key(heading: str) -> str:
    """A heading without its letter case, accents and punctuation.

    >>> heading_key(" Libellé_COURT ")
    'libelle court'
    """
    decomposed = unicodedata.normalize("NFKD", heading.casefold())
    plain = "".join(character for character in decomposed if not unicodedata.combining(character))
    return " ".join(re.findall(r"[^\W_]+", plain))


def under_header(rows: list[Row], width: int) -> tuple[Row, ...]:
    """The rows, each with one cell per column."""
    padding = ("",) * width
    return tuple(Row(row.number, (row.cells + padding)[:width]) for row in rows)


def header_position(rows: list[Row], expected: set[str]) -> int:
    """The first row that fills about as many cells as most rows do, or a better match for `expected` near it."""
    filled = [sum(map(bool, row.cells)) for row in rows]
    counts = Counter(filled)
    usual = max(counts, key=lambda count: (counts[count], count))
    wide = next(position for position, count in enumerate(filled) if count >= min(usual, max(2, usual / 2)))
    # A title may fill as many cells as the header: "Exported:", then a date.
    near = range(min(len(rows), wide + 6))
    best = max(near, key=lambda position: expected_in(rows[position], expected))
    matches = expected_in(rows[best], expected)
    return best if matches > expected_in(rows[wide], expected) and 2 * matches >= min(filled[best], 4) else wide


def expected_in(row: Row, expected: set[str]) -> int:
    return len(expected & {heading_key(cell) for cell in row.cells}) if expected else 0
