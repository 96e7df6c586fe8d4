import pytest

from linkmill.services.revisions.extraction.html import HtmlReader
from linkmill.shared.errors import LimitError


def read(html):
    return HtmlReader().read(html.encode())


PAGES = {
    "spans": ("<table><tr><td rowspan=2>a<td colspan=2>b<tr><td>c<td>d</table>", ["a,b,b\na,c,d\n"]),
    "breaks": ("<table><tr><td>a<br>b<p>c</p><b>d</b>e<script>x</script></table>", ["a b c de\n"]),
    "nested": ("<table><tr><th>a<td>b<table><tr><td>c</table></table>", ["a,b\n", "c\n"]),
    "layout": ("<table><tr><td><ul><li>a</ul><td><table><tr><td>b</table></table>", ["*,a\n", "b\n"]),
    "presentation": ("<table role=presentation><tr><td>a</table>", []),
    "a list in a cell": ("<table><tr><td><ul><li>a<li>b</ul></table>", ["a b\n"]),
    "nested lists": ("<ul><li>a<ol><li>b</ol><li>c</ul>", ["*,a\n*#,b\n*,c\n"]),
    "menus": ("<nav><ul><li>a</ul></nav><div class=main-menu><ul><li>b</ul></div><footer><ol><li>c", []),
    "a picture alone": ("<table><tr><td><img alt=yes></table>", ["yes\n"]),
}


@pytest.mark.parametrize(("html", "expected"), PAGES.values(), ids=PAGES)
def test_the_data_of_a_page_is_found(html, expected):
    assert [found.content.csv for found in read(html)] == expected


def test_a_table_has_its_caption_and_headings():
    (found,) = read("<h1>A</h1><h2>Gone</h2><h2>B</h2><table class=infobox><caption>C</caption><tr><th>k<td>v")
    assert (found.content.kind, found.content.caption, found.headings) == ("infobox", "C", ("A", "B"))


def test_nesting_past_the_limit_is_refused():
    with pytest.raises(LimitError, match="nested"):
        read("<div>" * 600 + "<ul><li>a")
