"""The text of an HTML page, block by block, and which blocks are its main content."""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser, LexborNode

_UNSEEN = "head, script, style, noscript, template, svg, iframe, object, select, textarea, button, [hidden]"
_GLOSSES = "rt, sup.reference"  # ruby and footnote marks, which stand beside the text and not in it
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
# A block is sought this near to the one before, so that a book takes time by its length and not by the square.
_REACH = 50_000
# A Wikipedia lead can be more than half links; a teaser or a menu is nearly all.
_LEAST_PLAIN_SHARE = 0.15
# Text is wrapped at 60 to 120 columns, and a long word leaves a line short of that.
_NARROWEST_WRAP, _WIDEST_WRAP = 50, 120
# A large real page has 20,000 tags, and browsers nest no deeper than 512.
MOST_TAGS, DEEPEST_NESTING = 300_000, 3000
_CONTAINER = re.compile(r"<(/?)(?:div|section|article|aside|footer|header|main|nav|blockquote|[uod]l|table)\b", re.I)
_NOT_LETTER = re.compile(r"[\W_]+")


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph, heading, list item or cell, as a browser shows it."""

    text: str
    is_prose: bool = True
    """False for a heading, and for a block that is nearly all links."""
    is_main: bool = True


@dataclass(frozen=True)
class Visible:
    """A page without what a browser does not show, and without marked navigation, adverts and notices."""

    title: str
    blocks: list[Block]
    html: str


def is_too_complex(html: str) -> bool:
    """Parsing takes time by the square of the depth, so that is estimated first."""
    tags = html.count("<")
    if tags <= DEEPEST_NESTING or tags > MOST_TAGS:
        return tags > MOST_TAGS
    depth = 0
    for is_end in _CONTAINER.findall(html):
        depth = max(0, depth - 1) if is_end else depth + 1
        if depth > DEEPEST_NESTING:
            return True
    return False


def visible_text(html: str) -> Visible:
    tree = LexborHTMLParser(html)
    title = tree.css_first("title")
    title_text = " ".join(title.text().split()) if title else ""
    _remove(tree.css(f"{_UNSEEN}, {_GLOSSES}"))
    if tree.body is None:
        return Visible(title_text, [], "")
    _remove(tree.css("nav, dialog"))
    marked = tree.body.css(_FURNITURE) + list(filter(_is_named_as_furniture, tree.body.css("[class], [id]")))
    most = _LARGEST_FURNITURE_SHARE * _prose_length(tree.body)
    _remove([node for node in marked if _prose_length(node) <= most])
    return Visible(title_text, _blocks(tree.body), tree.html or "")


def fragment_text(html: str) -> str:
    """A title, summary or post as plain text."""
    return "" if is_too_complex(html) else " ".join(block.text for block in visible_text(html).blocks)


def mark_main_content(html: str, blocks: list[Block]) -> list[Block]:
    """trafilatura only chooses. The text stays the page's own, so that a quote is verbatim."""
    import trafilatura  # slow to import, and where workers extract the pages, the job's own process never needs it

    main = trafilatura.extract(html, fast=True, include_comments=False) or ""
    lines = {_letters(part) for line in main.splitlines() for part in (line, *line.split("|"))}
    whole, place = _letters(main), 0
    marked, seen = [], set()
    for block in blocks:
        letters = _letters(block.text)
        if len(letters) < _EDGE_LETTERS:
            is_main = letters in lines
        elif letters in seen:  # many pages hold their text twice, for two sizes of screen
            is_main = False
        else:
            near = (max(0, place - _REACH), place + _REACH)
            found = max(whole.find(edge, *near) for edge in (letters[:_EDGE_LETTERS], letters[-_EDGE_LETTERS:]))
            is_main, place = (True, found) if found >= 0 else (False, place)
            seen.add(letters)
        marked.append(Block(block.text, block.is_prose, is_main))
    return marked


def _remove(nodes: list[LexborNode]) -> None:
    for node in nodes:
        if node.tag not in ("html", "body"):  # a page may hide itself until its scripts have run
            node.decompose(recursive=False)


def _prose_length(node: LexborNode) -> int:
    return len(node.text(strip=True)) - sum(len(link.text(strip=True)) for link in node.css("a[href]"))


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


def _blocks(body: LexborNode) -> list[Block]:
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
