"""Parse HTML as browsers do, but refuse first what would take the parser quadratic time or memory."""

import re
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, LexborNode

from linkmill.shared.errors import LimitError

MAX_DEPTH = 512  # where browsers stop nesting
# Counting tags overstates the depth of a sloppy page, so the check before parsing allows more.
MAX_OPEN_TAGS = 5000
MAX_REOPENED_ELEMENTS = 5_000_000

_FORMATTING = "b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u"
_VOID = "area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr"
_END_IS_OPTIONAL = "a|p|li|d[dt]|t[rdh]|thead|tbody|tfoot|colgroup|option|r[tp]"
_NESTING_TAG = re.compile(
    rf"<(/?)(?!(?:{_FORMATTING}|{_VOID}|{_END_IS_OPTIONAL})[\s/>])[a-z][^<>]*+(?<!/)>", re.I | re.A
)
_FORMATTING_TAG = re.compile(rf"</?(?:{_FORMATTING})(?:\s[^<>]*+)?>", re.I | re.A)
_PARAGRAPH_TAG = re.compile(r"<(?:p|li|d[dt]|div|h[1-6])[\s>]", re.I | re.A)
_TOO_DEEP = f"elements are nested more than {MAX_DEPTH} deep; close the tags left open"


def parse(html: str) -> LexborHTMLParser:
    if html.count("<") > MAX_OPEN_TAGS:
        _check_nesting(html)
    return LexborHTMLParser(html)


def ancestors(node: LexborNode) -> list[LexborNode]:
    """Nearest first, below the body."""
    found: list[LexborNode] = []
    while (parent := node.parent) and parent.tag != "body":
        found.append(node := parent)
        if len(found) > MAX_DEPTH:
            raise LimitError(_TOO_DEEP)
    return found


def _check_nesting(html: str) -> None:
    depths = accumulate(
        _NESTING_TAG.findall(html), lambda depth, ends: max(depth - 1, 0) if ends else depth + 1, initial=0
    )
    # The parser copies each distinct formatting element that is left open into every paragraph that follows.
    formatting = _FORMATTING_TAG.findall(html)
    left_open = min(len(formatting) - 2 * sum(tag[1] == "/" for tag in formatting), len(set(formatting)))
    if max(depths) > MAX_OPEN_TAGS or left_open * len(_PARAGRAPH_TAG.findall(html)) > MAX_REOPENED_ELEMENTS:
        raise LimitError(_TOO_DEEP)
