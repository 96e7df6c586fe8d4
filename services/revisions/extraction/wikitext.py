"""Find the tables, lists and infoboxes in the revisions of one wiki page.

Work is remembered at three levels: by section, by object, and by row or item.
"""

import re
from bisect import bisect
from dataclasses import dataclass, field
from operator import itemgetter

from linkmill.services.revisions.extraction.grid import to_csv
from linkmill.services.revisions.extraction.infobox import may_be_infobox, read_infobox, split_parameters
from linkmill.services.revisions.extraction.markup import plain_text
from linkmill.services.revisions.extraction.outline import Block, Heading, under_headings
from linkmill.services.revisions.extraction.preprocessor import TABLE_PIPE, fold, outer_templates, preprocess
from linkmill.services.revisions.extraction.wikitable import TableReader
from linkmill.services.revisions.memo import Memo
from linkmill.services.revisions.model import Content, Instance
from linkmill.services.revisions.privacy import hide_addresses

# Templates that wrap objects (columns, collapsible frames) are entered this deep; real pages need two.
MAX_TEMPLATE_DEPTH = 8

_SECTION_START = b"\n="
_REDIRECT = re.compile(rb"\s*#[^\s\[*#]+[ :]*\[\[[^\n]*(?!\n#)$", re.M)
_LINE = re.compile(
    r"\n(?:(?P<heading>=.+=)[ \t\u200b]*(?=\n|\Z)"
    r"|(?P<list>[*#].*(?:\n[*#].*)*)"
    r"|[ \t]*+:*+[ \t]*+(?P<open>\{\|)"
    r"|[ \t]*(?P<close>\|\}))"
)
_ITEM = re.compile(r"([*#:;]+)(.*)")
_HOLDS_BLOCK = re.compile(rf"\n(?:[*#]|[ :]*\{{[{{|{TABLE_PIPE}])|\{{{TABLE_PIPE}")
_PARAMETER_NAME = re.compile(r"\A[\w\s-]*=")


@dataclass(frozen=True, slots=True)
class _Scan:
    blocks: list[Block]
    is_open: bool  # it ends inside a table, template, tag or comment


@dataclass(slots=True)
class _OpenTable:
    start: int
    resume: int  # where its own text goes on, after the last inner table
    pieces: list[str] = field(default_factory=list)


@dataclass(slots=True)
class _Lines:
    """What the line syntax of a text holds."""

    blocks: list[tuple[int, Block]] = field(default_factory=list)  # with their offsets
    edges: list[int] = field(default_factory=list)  # the starts and ends of lists and outer tables, in turn
    is_open: bool = False


class WikitextReader:
    """Reads the revisions of one page, in any order. What it remembers never changes a result."""

    def __init__(self, *, is_signed: bool = False) -> None:
        """On a page that editors sign, any IP address may be an anonymous editor's."""
        self._is_signed = is_signed
        self._sections = Memo(self._scan_section)
        self._tables = Memo(TableReader().read)
        self._infoboxes = Memo(read_infobox)
        self._lists = Memo(self._read_list)
        self._texts = Memo(plain_text)

    def read(self, text: bytes) -> list[Instance]:
        if redirect := _REDIRECT.match(text):
            text = text[redirect.end() :]
        # Each piece starts with a heading less its first "=", so the lead gets an empty heading.
        sections = (b" =\n" + text).split(_SECTION_START)
        blocks: list[Block] = []
        start = 0
        while start < len(sections):
            count = 1
            scan = self._sections[sections[start]]
            while scan.is_open and start + count < len(sections):
                count *= 2  # doubling keeps the work linear when something is never closed
                scan = self._sections[_SECTION_START.join(sections[start : start + count])]
            blocks += scan.blocks
            start += count
        return under_headings(blocks)

    def _scan_section(self, section: bytes) -> _Scan:
        text = (_SECTION_START + section).decode()
        preprocessed = preprocess(hide_addresses(text) if self._is_signed else text)
        scan = self._scan(preprocessed.text, depth=0)
        return _Scan(scan.blocks, scan.is_open or preprocessed.is_open)

    def _scan(self, text: str, depth: int) -> _Scan:
        templates, is_template_open = outer_templates(text)
        lines = self._scan_lines(fold(text, templates).replace(TABLE_PIPE, "|"))
        found = lines.blocks
        for start, end in templates:
            template = text[start:end]
            is_in_object = bisect(lines.edges, start) % 2 == 1
            # Within a list or a cell, only a template on a line of its own is more than a value.
            if is_in_object and text[start - 1] != "\n":
                continue
            if may_be_infobox(template) and (infobox := self._infoboxes[template]):
                found.append((start, infobox))
            elif not is_in_object and depth < MAX_TEMPLATE_DEPTH and _HOLDS_BLOCK.search(template):
                for parameter in split_parameters(template)[1:]:
                    value = _PARAMETER_NAME.sub("", parameter).strip()
                    found += [(start, block) for block in self._scan("\n" + value, depth + 1).blocks]
        found.sort(key=itemgetter(0))
        return _Scan([block for _, block in found], lines.is_open or is_template_open)

    def _scan_lines(self, text: str) -> _Lines:
        lines = _Lines()
        tables: list[_OpenTable] = []
        for line in _LINE.finditer(text):
            start, end = line.span()
            if line.lastgroup == "heading":
                lines.blocks.append((start, self._read_heading(line["heading"])))
            elif line.lastgroup == "open":
                if tables:
                    tables[-1].pieces.append(text[tables[-1].resume : start])
                tables.append(_OpenTable(start, resume=end))
            elif line.lastgroup == "close" and tables:
                self._close_table(text, start, end, tables, lines)
            elif line.lastgroup == "list" and not tables:
                lines.blocks.append((start, self._lists[line["list"]]))
                lines.edges += start, end
        lines.is_open = bool(tables)
        while tables:
            self._close_table(text, len(text), len(text), tables, lines)
        return lines

    def _close_table(self, text: str, start: int, end: int, tables: list[_OpenTable], lines: _Lines) -> None:
        closed = tables.pop()
        content = self._tables["".join([*closed.pieces, text[closed.resume : start]])]
        only_frames_others = closed.pieces and not content.csv.strip(',"\n')
        if not only_frames_others:
            lines.blocks.append((closed.start, content))
        if tables:
            tables[-1].resume = end
        else:
            lines.edges += closed.start, end

    def _read_heading(self, line: str) -> Heading:
        level = min(len(line) - len(line.lstrip("=")), len(line) - len(line.rstrip("=")))
        return Heading(level, self._texts[line[level:-level]])

    def _read_list(self, source: str) -> Content:
        return Content("list", to_csv((marker, self._texts[item]) for marker, item in _ITEM.findall(source)))
