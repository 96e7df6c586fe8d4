"""The text of an HTML page, block by block, and which blocks are its main content."""

import re
from dataclasses import dataclass, replace

import trafilatura
from selectolax.lexbor import LexborHTMLParser, LexborNode

_UNSEEN = "head, script, style, noscript, template, svg, iframe, object, select, textarea, button, rt, [hidden]"
_FURNITURE = "nav, aside, footer, dialog, [role=navigation], [role=contentinfo], [role=dialog], [role=alertdialog]"
_FURNITURE_NAME = re.compile(
    r"(?<![a-z])(cookies?|consent|gdpr|ads?|adverts?|advertisement|sponsored|promo|newsletter|breadcrumbs?)(?![a-z])"
)
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_INLINE = frozenset(
    "a abbr acronym b bdi bdo big cite code data del dfn em font i img ins kbd label mark nobr q ruby s samp "  # noqa: SIM905
    "small span strike strong sub sup time tt u var wbr -comment".split()
)
# A wrapper with a class such as "has-ads" holds the article itself.
_LARGEST_FURNITURE_SHARE = 0.5
# Enough letters to recognise a block in trafilatura's output, which changes spaces and marks.
_EDGE_LETTERS = 30
# A Wikipedia lead can be more than half links; a teaser or a menu is nearly all.
_LEAST_PLAIN_SHARE = 0.15
# Text is wrapped at 60 to 120 columns, and a long word leaves a line short of that.
_NARROWEST_WRAP, _WIDEST_WRAP = 50, 120
_NOT_LETTER = re.compile(r"[\W_]+")


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph, heading, list item or cell, as a browser shows it."""

    text: str
    is_prose: bool = True
    """False for a heading, and for a block that is nearly all links."""
    is_main: bool = True


def visible_text(html: str) -> tuple[str, list[Block]]:
    """The title, and the blocks that are not marked as navigation, adverts or notices."""
    tree = LexborHTMLParser(html)
    title = tree.css_first("title")
    title_text = " ".join(title.text().split()) if title else ""
    if tree.body is None:
        return title_text, []
    unseen = {node.mem_id for node in tree.css(_UNSEEN)}
    marked = tree.css(_FURNITURE) + [node for node in tree.css("[class], [id]") if _is_named_as_furniture(node)]
    most = _LARGEST_FURNITURE_SHARE * len(tree.body.text())
    furniture = {node.mem_id for node in marked if node.tag in ("nav", "dialog") or len(node.text()) < most}
    return title_text, _blocks(tree.body, unseen | furniture)


def fragment_text(html: str) -> str:
    """A title, summary or post as plain text."""
    return " ".join(block.text for block in visible_text(html)[1])


def mark_main_content(html: str, blocks: list[Block]) -> list[Block]:
    """trafilatura only chooses. The text stays the page's own, so that a quote is verbatim."""
    main = trafilatura.extract(html, fast=True, include_comments=False) or ""
    lines = [_letters(part) for line in main.splitlines() for part in {line, *line.split("|")}]
    starts = {line[:_EDGE_LETTERS] for line in lines}
    ends = {line[-_EDGE_LETTERS:] for line in lines}

    def is_main(letters: str) -> bool:
        return letters[:_EDGE_LETTERS] in starts or letters[-_EDGE_LETTERS:] in ends

    return [replace(block, is_main=is_main(_letters(block.text))) for block in blocks]


def paragraphs(text: str) -> list[Block]:
    """The blocks of plain text. They end at an empty line, and at a line too short to have been wrapped."""
    lines = [" ".join(line.split()) for line in text.splitlines()]
    blocks: list[Block] = []
    wrapped: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        wrapped.append(line)
        is_full = _NARROWEST_WRAP <= len(line) <= _WIDEST_WRAP
        if not (line and following and (is_full or following[0].islower())):
            blocks.append(Block(" ".join(wrapped)))
            wrapped = []
    return [block for block in blocks if block.text]


def _is_named_as_furniture(node: LexborNode) -> bool:
    attributes = node.attributes
    return _FURNITURE_NAME.search(f"{attributes.get('class')} {attributes.get('id')}".lower()) is not None


def _blocks(body: LexborNode, skipped: set[int]) -> list[Block]:
    blocks: list[Block] = []
    pieces: list[str] = []
    plain_letters = 0
    # A stack, since pages nest deeper than Python recurses. None stands for the end of a block.
    stack: list[tuple[LexborNode | None, bool]] = [(body, True)]
    while stack:
        node, is_plain = stack.pop()
        tag = node.tag if node else None
        if node and tag == "-text":
            pieces.append(piece := node.text_content or "")
            plain_letters += len(piece.strip()) if is_plain else 0
            continue
        if node and node.mem_id in skipped:
            continue
        if tag not in _INLINE:
            if text := " ".join("".join(pieces).split()):
                blocks.append(Block(text, is_prose=plain_letters >= _LEAST_PLAIN_SHARE * len(text)))
            pieces, plain_letters = [], 0
            if node:
                stack.append((None, True))
        if node:
            is_plain = is_plain and tag not in _HEADINGS and not (tag == "a" and "href" in node.attrs)
            stack.extend((child, is_plain) for child in reversed(list(node.iter(include_text=True))))
    return blocks


def _letters(text: str) -> str:
    return _NOT_LETTER.sub("", text)
