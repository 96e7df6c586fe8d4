"""Find the tables, lists and infoboxes in the snapshots of one web page."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from linkmill.services.revisions.extraction.grid import Cell, span, table, tidy, to_csv
from linkmill.services.revisions.extraction.outline import Block, Heading, under_headings
from linkmill.services.revisions.model import Content, Instance
from linkmill.shared.errors import LimitError

MAX_DEPTH = 512  # where browsers stop nesting

_UNSEEN = ["script", "style", "template", "noscript", "svg"]
_NAVIGATION = "nav, [role=navigation], [role=menu], [role=menubar], [role=banner], [role=contentinfo]"
_MENU_NAME = re.compile(r"(?<![a-z])(?:nav|navbar|navigation|menu|breadcrumbs?|toc|pagination)(?![a-z])", re.I)
_MENU_REACH = 3  # a list and its two nearest wrappers; further up, such a class describes the whole layout
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_LIST_MARKERS = {"ul": "*", "ol": "#"}
# The parser joins texts with nothing between them, which would turn "a<br>b" into "ab".
_BLOCK_TAG = re.compile(r"<(?=/?(?:br|p|div|li|[uod]l|d[dt]|hr|h[1-6]|pre|blockquote|table)[\s/>])", re.I)


class HtmlReader:
    def read(self, text: bytes) -> list[Instance]:
        page = LexborHTMLParser(_BLOCK_TAG.sub(" <", text.decode()))
        page.strip_tags(_UNSEEN)
        for menu in reversed(page.css(_NAVIGATION)):
            menu.decompose()
        nodes = page.css(", ".join([*_HEADINGS, *_LIST_MARKERS, "table"]))
        data_tables = {node.mem_id for node in nodes if node.tag == "table" and not _is_layout(node)}
        blocks: list[Block] = []
        # Inner objects first: each table is then cut out, so that its text counts once.
        for node in reversed(nodes):
            around = _ancestors(node)
            if node.mem_id in data_tables:
                blocks.append(_read_table(node))
                node.decompose()
            elif node.tag in _HEADINGS:
                blocks.append(Heading(_HEADINGS.index(node.tag) + 1, tidy(node.text())))
            elif node.tag in _LIST_MARKERS and not _is_menu(node, around):
                is_inner = any(outer.tag in _LIST_MARKERS or outer.mem_id in data_tables for outer in around)
                items = [] if is_inner else _read_items(node)
                if any(item for _, item in items):
                    blocks.append(Content("list", to_csv(items)))
        return under_headings(reversed(blocks))


def _ancestors(node: LexborNode) -> list[LexborNode]:
    ancestors: list[LexborNode] = []
    while (parent := node.parent) and parent.tag != "body":
        ancestors.append(node := parent)
        if len(ancestors) > MAX_DEPTH:
            raise LimitError(f"elements are nested more than {MAX_DEPTH} deep; close the tags left open")
    return ancestors


def _rows(node: LexborNode) -> list[list[LexborNode]]:
    rows = (row for group in node.iter() for row in group.iter() if row.tag == "tr")
    return [[cell for cell in row.iter() if cell.tag in ("td", "th")] for row in rows]


def _is_layout(node: LexborNode) -> bool:
    """It says so, or it has no header cell and holds other tables or the page's headings."""
    if node.attributes.get("role") in ("presentation", "none"):
        return True
    cells = [cell for row in _rows(node) for cell in row]
    return all(cell.tag == "td" for cell in cells) and any(cell.css_first("table, h1, h2") for cell in cells)


def _is_menu(node: LexborNode, around: list[LexborNode]) -> bool:
    tags = {outer.tag for outer in around}
    if tags & {"header", "footer"} and not tags & {"main", "article"}:
        return True
    near = (element.attributes for element in [node, *around][:_MENU_REACH])
    return any(_MENU_NAME.search(f"{names.get('class')} {names.get('id')}") for names in near)


def _read_table(node: LexborNode) -> Content:
    rows = [[_read_cell(cell) for cell in row] for row in _rows(node)]
    caption = next((tidy(child.text()) for child in node.iter() if child.tag == "caption"), "")
    is_infobox = "infobox" in (node.attributes.get("class") or "").split()
    return table(rows, caption, "infobox" if is_infobox else "table")


def _read_cell(cell: LexborNode) -> Cell:
    attributes = cell.attributes
    text = tidy(cell.text()) or tidy(" ".join(image.attributes.get("alt") or "" for image in cell.css("img")))
    return Cell(text, cell.tag == "th", span(attributes.get("rowspan")), span(attributes.get("colspan")))


def _read_items(node: LexborNode) -> list[tuple[str, str]]:
    """A row for each item, marked as in wikitext: `*`, `#`, `*#`, and so on."""
    lists = [inner for inner in node.css("ul, ol") if inner.mem_id != node.mem_id]
    markers = {node.mem_id: _LIST_MARKERS[node.tag or ""]}
    for inner in lists:
        markers[inner.mem_id] = _marker(inner, markers) + _LIST_MARKERS[inner.tag or ""]
    rows = []
    for item in reversed(node.css("li")):
        rows.append((_marker(item, markers), tidy(item.text())))
        item.decompose()
    return rows[::-1]


def _marker(node: LexborNode, markers: dict[int, str]) -> str:
    return next(markers[outer.mem_id] for outer in _ancestors(node) if outer.mem_id in markers)
