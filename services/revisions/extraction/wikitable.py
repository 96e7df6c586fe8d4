"""Read one table in wikitext, by the rules of MediaWiki's `Parser::handleTables`."""

import re
from typing import NamedTuple

from linkmill.services.revisions.extraction.grid import Cell, span, table
from linkmill.services.revisions.extraction.markup import plain_text
from linkmill.services.revisions.extraction.template_tables import template_rows
from linkmill.services.revisions.memo import Memo
from linkmill.services.revisions.model import Content

_ROW_START = re.compile(r"\n[ \t]*\|-.*")
_CELL_START = re.compile(r"\n[ \t]*(?=[|!])")
_HEADER_DIVIDER = re.compile(r"!!|\|\|")
_SPAN = re.compile(r"""\b(row|col)span\s*=\s*["']?([^\s"']*)""", re.I | re.A)


class _Row(NamedTuple):
    built: list[tuple[Cell, ...]]  # the rows that templates build before these cells
    cells: tuple[Cell, ...]
    caption: str


class TableReader:
    """An edit seldom touches more than a row, so rows and cell texts are remembered."""

    def __init__(self) -> None:
        self._rows = Memo(self._read_row)
        self._texts = Memo(plain_text)

    def read(self, source: str) -> Content:
        """`source` lies between `{|` and `|}`, with templates folded and inner tables cut out."""
        rows = [self._rows[row] for row in _ROW_START.split(source)]
        caption = next((row.caption for row in rows if row.caption), "")
        return table([cells for row in rows for cells in (*row.built, row.cells) if cells], caption)

    def _read_row(self, source: str) -> _Row:
        cells = []
        caption = ""
        lead, *lines = _CELL_START.split(source)
        for written in lines:
            line, newline, continuation = written.partition("\n")
            if line.startswith("|+"):
                caption = self._read_cell(line[2:], newline + continuation, is_header=False).text
                continue
            is_header = line[0] == "!"
            *others, last = _HEADER_DIVIDER.split(line[1:]) if is_header else line[1:].split("||")
            cells += [self._read_cell(other, "", is_header) for other in others]
            cells.append(self._read_cell(last, newline + continuation, is_header))
        return _Row(template_rows(lead) if "\n{{" in lead else [], tuple(cells), caption)

    def _read_cell(self, line: str, continuation: str, is_header: bool) -> Cell:
        attributes, pipe, text = line.partition("|")
        if not pipe or "[[" in attributes or "-{" in attributes:
            return Cell(self._texts[line + continuation], is_header)
        spans = {axis.lower(): value for axis, value in _SPAN.findall(attributes)}
        return Cell(self._texts[text + continuation], is_header, span(spans.get("row")), span(spans.get("col")))
