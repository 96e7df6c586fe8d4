"""Lay out cells with their spans as a rectangle, and write it as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from linkmill.services.revisions.model import Content, Kind
from linkmill.shared.errors import LimitError

MAX_COLSPAN = 1000  # the HTML standard's, which browsers apply too
MAX_CELLS = 5_000_000
MAX_CHARACTERS = 100_000_000

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\ufeff\ufffe\uffff]")
_CSV_CELL = re.compile(r'(?:"((?:[^"]++|"")*+)"|([^,]*+)),')
_LEADING_NUMBER = re.compile(r"\s*\+?([0-9]{1,9})")


class Cell(NamedTuple):
    text: str
    is_header: bool = False
    rowspan: int = 1  # 0 reaches the last row
    colspan: int = 1


def tidy(text: str) -> str:
    """Text as a reader sees it: on one line, with single spaces and no invisible characters."""
    if not text.isprintable():
        text = _INVISIBLE.sub("", text)
    return " ".join(text.split())


def span(attribute: str | None) -> int:
    """Read a `rowspan` or `colspan` as browsers do: "2px" is 2, and nonsense is 1."""
    number = _LEADING_NUMBER.match(attribute) if attribute else None
    return int(number[1]) if number else 1


def to_csv(rows: Iterable[Sequence[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def from_csv(text: str) -> list[list[str]]:
    """The rows of a content. The csv module refuses long cells, unless a limit is raised for the whole process."""
    return list(map(_cells, text.split("\n")[:-1]))


def _cells(line: str) -> list[str]:
    if '"' not in line:
        return line.split(",")
    return [plain or quoted.replace('""', '"') for quoted, plain in _CSV_CELL.findall(line + ",")]


def table(rows: Sequence[Sequence[Cell]], caption: str, kind: Kind = "table") -> Content:
    """A spanning cell's text is repeated in every place that it covers, so that each row stands alone."""
    grid = _lay_out(rows)
    width = max(map(len, grid), default=0)
    check_size(width * len(grid), 0)
    padded = (row + [""] * (width - len(row)) for row in grid if row)
    return Content(kind, to_csv(padded), caption, _count_header_rows(rows))


def _lay_out(rows: Sequence[Sequence[Cell]]) -> list[list[str]]:
    grid = []
    hanging: dict[int, tuple[str, int]] = {}  # by column: a text from above, and the row where it stops
    cells = characters = 0
    for index, row in enumerate(rows):
        line: list[str] = []
        for text, _, rowspan, colspan in row:
            while len(line) in hanging:
                line.append(hanging[len(line)][0])
            if rowspan == colspan == 1:
                line.append(text)
                continue
            for _ in range(min(colspan or 1, MAX_COLSPAN)):
                if rowspan != 1:
                    hanging[len(line)] = text, index + (rowspan or len(rows))
                line.append(text)
            check_size(cells + len(line), characters)
        if hanging:
            line += [hanging.get(column, ("", 0))[0] for column in range(len(line), max(hanging) + 1)]
            hanging = {column: held for column, held in hanging.items() if held[1] > index + 1}
        cells += len(line)
        characters += sum(map(len, line))
        check_size(cells, characters)
        grid.append(line)
    return grid


def check_size(cells: int, characters: int) -> None:
    if cells > MAX_CELLS or characters > MAX_CHARACTERS:
        raise LimitError(
            f"a table spans more than {MAX_CELLS:,} cells or {MAX_CHARACTERS:,} characters; "
            "check its rowspan and colspan"
        )


def _count_header_rows(rows: Sequence[Sequence[Cell]]) -> int:
    """The rows at the top that hold only header cells, an empty corner aside."""
    count = 0
    for row in filter(None, rows):
        if not row[-1].is_header or not all(cell.is_header or not cell.text for cell in row):
            break
        count += 1
    return count
