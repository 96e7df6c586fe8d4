"""Read the lists in wikitext: marked lines, and HTML's list tags."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from linkmill.services.revisions.extraction.grid import to_csv
from linkmill.services.revisions.extraction.markup import plain_text
from linkmill.services.revisions.memo import Memo
from linkmill.services.revisions.model import Content
from linkmill.shared.errors import LimitError

MAX_LIST_DEPTH = 100

_ITEM = re.compile(r"([*#:;]+)(.*)")
# The first colon ends a term, unless it is within a link, a template or a tag.
_TERM = re.compile(r"((?:\[[^\]]*+\]|\{\{[^}]*+\}\}|<[^>]*+>|://|[^:\[{<])*+):(.*)")
_LIST_TAG = re.compile(r"<(/?)([uod]l|li|d[dt])(?:\s[^<>]*+)?>", re.I | re.A)
LIST_MARKERS = {"ul": "*", "ol": "#", "dl": ":"}
ITEM_MARKERS = {"dt": ";", "dd": ":"}


class TaggedList(NamedTuple):
    start: int
    end: int
    lines: str  # the same list, as marked lines
    is_closed: bool


class ListReader:
    def __init__(self) -> None:
        self._texts = Memo(plain_text)

    def read(self, lines: str) -> Content | None:
        """None for terms without any definition, which editors write as small headings."""
        items = _ITEM.findall(lines)
        if lines.startswith(";"):
            items = [item for marker, text in items for item in _term_and_definition(marker, text)]
            if not any(marker.startswith(":") and text.strip() for marker, text in items):
                return None
        return Content("list", to_csv((marker, self._texts[text]) for marker, text in items))


def _term_and_definition(marker: str, text: str) -> list[tuple[str, str]]:
    if marker == ";" and (both := _TERM.match(text)):
        return [(";", both[1]), (":", both[2])] if both[2].strip() else [(";", both[1])]
    return [(marker, text)]


def tagged_lists(text: str) -> Iterator[TaggedList]:
    """The outermost `<ul>`, `<ol>` and `<dl>` that have items. One that is left open runs to the end."""
    markers = ""
    pieces: list[str] = []
    start = done = 0
    for tag in _LIST_TAG.finditer(text):
        if pieces:
            pieces.append(text[done : tag.start()].replace("\n", " ") + " ")
        is_end, name, done = tag[1], tag[2].lower(), tag.end()
        if name in LIST_MARKERS and not is_end:
            start, markers = start if markers else tag.start(), markers + LIST_MARKERS[name]
            if len(markers) > MAX_LIST_DEPTH:
                raise LimitError(f"lists are nested more than {MAX_LIST_DEPTH} deep; close the tags left open")
        elif markers and not is_end:
            pieces.append(f"\n{markers[:-1]}{ITEM_MARKERS.get(name, markers[-1])} ")
        elif name in LIST_MARKERS and not (markers := markers[:-1]) and pieces:
            yield TaggedList(start, done, "".join(pieces)[1:], is_closed=True)
            pieces = []
    if markers:
        lines = "".join([*pieces, text[done:].replace("\n", " ")])[1:] if pieces else ""
        yield TaggedList(start, len(text), lines, is_closed=False)
