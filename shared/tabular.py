"""CSV and TSV files as people save them, and CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import IO

from linkmill.shared.errors import InputError, LimitError
from linkmill.shared.inputs import InputFile
from linkmill.shared.text import decode

MAX_BYTES = 512 * 2**20
SEPARATORS = ",;\t|"  # the earlier one wins a tie
SAMPLE_ROWS = 200  # the separator and the header are judged on this many

_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\r?\n', re.IGNORECASE)  # Excel's way to name the separator
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19]")
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MARKUP = re.compile(r"\s*(<[?!]|<html|\{\s*\"|\[\s*\{|%PDF)", re.IGNORECASE)
# https://owasp.org/www-community/attacks/CSV_Injection
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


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


def heading_key(heading: str) -> str:
    """A heading without its letter case, accents and punctuation.

    >>> heading_key(" Libellé_COURT ")
    'libelle court'
    """
    decomposed = unicodedata.normalize("NFKD", heading.casefold())
    plain = "".join(character for character in decomposed if not unicodedata.combining(character))
    return " ".join(re.findall(r"[^\W_]+", plain))


def read_table(file: InputFile, headings: Collection[str] = ()) -> Table:
    """Read a file with any common separator and encoding, passing over a title and empty rows.

    `headings` are some that the caller expects; they help to tell the header from a title.
    """
    text = _read_text(file)
    named = _SEPARATOR_LINE.match(text)
    if named:
        text = text[named.end() :]
    expected = {heading_key(heading) for heading in headings}
    separator = named[1] if named else max(SEPARATORS, key=lambda each: _fit(text, each, expected))
    rows = list(_rows(text, separator, file.shown))
    if not rows or not text.strip(SEPARATORS + " \r\n"):
        raise InputError(f"{file.shown}: the file holds no rows")
    start = _header_position(rows[:SAMPLE_ROWS], expected)
    header, body = rows[start], rows[start + 1 :]
    width = len(header.cells)
    ends_early = [len(row.cells) < width for row in body]
    if body and ends_early[-1] and sum(ends_early) == 1 and not text.endswith(("\n", "\r")):
        raise InputError(f"{file.shown}: row {body[-1].number} breaks off; the file seems cut short, so copy it again")
    for row in body:
        if any(row.cells[width:]):
            raise InputError(
                f"{file.shown}: row {row.number} has more cells than the header in row {header.number}; "
                f"put quotes around text that holds {separator!r}"
            )
    padding = ("",) * width
    padded = tuple(Row(row.number, (row.cells + padding)[:width]) for row in body)
    return Table(file.shown, header.cells, header.number, padded)


def write_csv(output: IO[str], header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write to a file opened with `newline=""`. Text that a spreadsheet would run gets a leading apostrophe."""
    writer = csv.writer(output)
    writer.writerow(map(_inert, header))
    writer.writerows(map(_inert, row) for row in rows)


def _inert(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS) else value


def _read_text(file: InputFile) -> str:
    if file.path.stat().st_size > MAX_BYTES:
        raise LimitError(f"{file.shown}: a table may have at most {MAX_BYTES >> 20} MiB; split it")
    data = file.path.read_bytes()
    if data.startswith(_WORKBOOK_SIGNATURES):
        raise InputError(f"{file.shown}: this is a workbook or an archive; save the table as CSV")
    text = decode(data, file.shown).removeprefix("\ufeff")
    if _CONTROL_CHARACTER.search(text):
        raise InputError(f"{file.shown}: this is not a text file; save the table as CSV")
    if _MARKUP.match(text):
        raise InputError(f"{file.shown}: this is a document or markup, not a table; save the table as CSV")
    return text.removesuffix("\x1a")  # the end-of-file mark of DOS


def _rows(text: str, separator: str, shown: str) -> Iterator[Row]:
    """The rows that hold something."""
    record: list[str] = []

    def lines() -> Iterator[str]:
        for line in io.StringIO(text, newline=""):
            record.append(line)
            yield line

    number = 0
    try:
        for number, cells in enumerate(csv.reader(lines(), delimiter=separator, skipinitialspace=True), 1):
            # A stray quote within a line does no harm. One that swallows the next lines would lose rows.
            if len(record) > 1 or record[0].count('"') % 2:
                _check_quotes(record, separator, f"{shown}: row {number}")
            record.clear()
            stripped = tuple(cell.strip() for cell in cells)
            if any(stripped):
                yield Row(number, stripped)
    except csv.Error as error:
        raise InputError(f"{shown}: row {number + 1}: {error}; look for a quote that is never closed") from None


def _check_quotes(record: list[str], separator: str, place: str) -> None:
    try:
        list(csv.reader(record, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        raise InputError(f"{place} opens a quote and does not close it; close it, or copy the whole file") from None


def _fit(text: str, separator: str, expected: set[str]) -> tuple[int, float, float]:
    """How well a separator explains the file: expected headings, rows as wide as the header, rows no wider."""
    sample: list[Row] = []
    try:
        for row in islice(_rows(text, separator, ""), SAMPLE_ROWS):
            sample.append(row)
    except InputError:
        pass  # if the rows before the fault make this the best separator, the real reading reports it
    if not sample:
        return 0, 0.0, 0.0
    rows = sample[_header_position(sample, expected) :]
    width = len(rows[0].cells)
    even = sum(len(row.cells) == width > 1 for row in rows) / len(sample)
    contained = sum(len(row.cells) <= width for row in rows) / len(sample)
    return _expected_in(rows[0], expected), even, contained


def _header_position(rows: list[Row], expected: set[str]) -> int:
    """The first row that fills about as many cells as most rows do, or a better match for `expected` near it."""
    filled = [sum(map(bool, row.cells)) for row in rows]
    counts = Counter(filled)
    usual = max(counts, key=lambda count: (counts[count], count))
    wide = next(position for position, count in enumerate(filled) if count >= min(usual, max(2, usual / 2)))
    # A title may fill as many cells as the header: "Exported:", then a date.
    near = range(min(len(rows), wide + 6))
    best = max(near, key=lambda position: _expected_in(rows[position], expected))
    matches = _expected_in(rows[best], expected)
    return best if matches > _expected_in(rows[wide], expected) and 2 * matches >= min(filled[best], 4) else wide


def _expected_in(row: Row, expected: set[str]) -> int:
    return len(expected & {heading_key(cell) for cell in row.cells})
