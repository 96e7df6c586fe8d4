"""Tell whether an HTML document ends where its author ended it. HTML allows most end tags to be left out."""

import re
from collections import Counter
from typing import Literal

Ending = Literal["closed", "open", "unclosed", "cut"]
"""`closed` has `</html>` or `</body>`. `open` has neither and promises neither: it is a fragment, or minified.
`unclosed` lacks them, though it writes other end tags that it could leave out. `cut` stops within something."""
WHOLE: tuple[Ending, ...] = ("closed", "open")
NOT_CUT: tuple[Ending, ...] = (*WHOLE, "unclosed")

# Analytics and the stamps of caches follow the end tag by less than this.
_TAIL_CHARACTERS = 2000
_DOCUMENT_END = re.compile(r"</(?:body|html)\s*>(?:\s|<!--(?:(?!-->).)*+-->)*+\Z", re.I | re.S)
_TOKEN = re.compile(
    r"<!--.*?(?P<in_comment>-->|\Z)"
    r"|<(?P<raw>script|style|textarea|title)\b.*?(?P<in_raw></(?P=raw)\s*>|\Z)"
    r"|<(?P<slash>/?)(?P<name>[a-z][a-z0-9-]*+|(?=[!?]|\Z))[^>]*+(?P<in_tag>>|\Z)",
    re.I | re.S,
)
_DOCUMENT = {"html", "body"}
_OPTIONAL_END = {"head", "p", "li", "tr", "td", "th"}
# Inline elements are left open too often for that to mean anything.
_BLOCKS = {"table", "ul", "ol", "dl", "div", "section", "main", "article", "nav", "header", "footer", "aside"}
_BLOCKS |= {"form", "pre", "h1", "h2", "h3", "h4", "h5", "h6"}


def ending_of(html: str) -> Ending:
    if _DOCUMENT_END.search(html[-_TAIL_CHARACTERS:]):
        return "closed"
    started: set[str] = set()
    ended: set[str] = set()
    blocks: list[str] = []
    counts: Counter[str] = Counter()
    for token in _TOKEN.finditer(html):
        if "" in token.group("in_comment", "in_raw", "in_tag"):
            return "cut"
        name = (token["name"] or token["raw"] or "").lower()
        (ended if token["slash"] else started).add(name)
        if name in _BLOCKS and not token["slash"]:
            blocks.append(name)
            counts[name] += 1
        elif token["slash"] and (counts[name] or name in _DOCUMENT):
            while blocks:
                counts[closed := blocks.pop()] -= 1
                if closed == name:
                    break
    if blocks or (started <= {"", "head", "meta", *_DOCUMENT} and not ended):
        return "cut"
    if ended & _DOCUMENT:
        return "closed"
    is_minified = started & _OPTIONAL_END and not ended & _OPTIONAL_END and started & _BLOCKS
    return "unclosed" if started & _DOCUMENT and not is_minified else "open"
