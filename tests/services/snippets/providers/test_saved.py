import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkmill.services.snippets import Entity, HarvestSettings, harvest, pages
from linkmill.services.snippets.providers import shelf
from linkmill.shared.errors import InputError
from tests.support.harvests import KIEL, PORT, REGATTA, article, pdf, run, texts
from tests.support.warc import http, record


def folder(path, files):
    path.mkdir()
    for name, text in files.items():
        (path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def blocks(html):
    page = pages.parse(html.encode(), "page", is_html=True)
    return [block.text for block in page.blocks]


def test_warc_gives_each_addresss_newest_good_capture_with_its_date(store, tmp_path, conforms):
    captures = [
        record("http://a.test/", "2021-01-01T00:00:00Z", http(article(PORT).encode())),
        record("http://a.test/", "2020-01-01T00:00:00Z", http(article("Kiel was a small town then.").encode())),
        record(
            "http://a.test/x", "2021-01-01T00:00:00Z", http(article("Kiel is not on this server.").encode(), status=404)
        ),
        record("http://a.test/r.pdf", "2022-01-01T00:00:00Z", http(pdf(REGATTA), type="application/pdf")),
    ]
    (file := tmp_path / "crawl.warc").write_bytes(b"".join(captures) + captures[0][:-60])
    report = run(store, pages=file)
    found = {(quote.text, quote.source, quote.fetched_at.year) for one in report.results for quote in one.quotes}
    assert found == {(PORT, "http://a.test/", 2021), (REGATTA, "http://a.test/r.pdf", 2022)}
    assert "cut off" in report.problems[0]
    conforms(store)


def test_wrapped_lines_of_a_pdf_make_one_sentence(store, tmp_path):
    saved = folder(
        tmp_path / "pages", {"a.pdf": pdf("Kiel holds the largest sailing re-", "gatta in the world every June.")}
    )
    assert texts(run(store, pages=saved)) == {REGATTA}


def test_pdf_without_text_is_named_as_a_scan():
    with pytest.raises(InputError, match="OCR"):
        pages.parse(pdf(), "a.pdf", is_html=False)


@given(st.dictionaries(st.integers(8, len(pdf(PORT)) - 1), st.integers(0, 255), max_size=6))
def test_damaged_pdf_gives_text_or_a_message_that_names_it(changes):
    damaged = bytes(changes.get(place, byte) for place, byte in enumerate(pdf(PORT)))
    try:
        outcome = pages.parse(damaged, "a.pdf", is_html=False).blocks
    except InputError as error:
        outcome = str(error).startswith("a.pdf: ")
    assert outcome


def test_index_orders_pages_by_the_queries(store, tmp_path):
    saved = folder(tmp_path / "pages", {"a.txt": PORT, "b.txt": REGATTA})
    for modifier, first in (("regatta", REGATTA), ("ferries", PORT)):
        settings = {"replace": True, "templates": ("{name}",)}
        results = run(store, [Entity("Kiel", modifiers=(modifier,))], pages=saved, settings=settings).results
        assert [one.text for one in results if one.quotes[0].rank == 1] == [first]


def test_index_gives_summaries_for_the_summary_method(store, tmp_path):
    saved = folder(tmp_path / "pages", {"a.txt": f"{'Nothing of note. ' * 60}{PORT}"})
    ((quote,),) = (one.quotes for one in run(store, pages=saved, settings={"method": "wrs"}).results)
    assert "Kiel" in quote.text
    assert len(quote.text) <= 300


def test_page_is_extracted_once_for_all_entities_and_dropped_if_it_names_none(store, tmp_path, monkeypatch):
    extracted, pack = [], shelf.pack
    monkeypatch.setattr(shelf, "pack", lambda page: extracted.append(page.url[-5:]) or pack(page))
    saved = folder(tmp_path / "pages", {"a.txt": PORT, "b.txt": "Nothing happens in this small town."})
    assert len(run(store, [KIEL, Entity("Norway"), Entity("Baltic Sea")], pages=saved).results) == 3
    assert extracted == ["a.txt"]


def test_cluster_gives_the_same_snippets(store, tmp_path, processes):
    saved = folder(tmp_path / "pages", {"a.html": article(PORT), "b.txt": REGATTA, "c.txt": ""})
    settings = HarvestSettings("none", replace=True)
    here = harvest([KIEL], store, settings, pages=saved)
    there = harvest([KIEL], store, settings, pages=saved, scheduler=processes.dask(workers=1)[0])
    assert here.results
    assert [(one.iri, one.scores) for one in there.results] == [(one.iri, one.scores) for one in here.results]
    assert there.summary == here.summary


def test_article_in_a_wrapper_named_like_an_advert_is_kept_beside_large_scripts():
    html = f'<script>{"x" * 999}</script><div class="non-ad-column"><p>{PORT}<div class="ad">Buy now</div></div>'
    assert blocks(f"<html hidden><body>{html}") == [PORT]


def test_footnote_marks_are_no_part_of_the_text():
    assert blocks(f'<p>{PORT}<sup class="reference"><a href="#1">[1]</a></sup> It has 118 km<sup>2</sup>.') == [
        f"{PORT} It has 118 km2."
    ]


def test_main_content_leaves_out_menus_captions_and_comments_longer_than_the_article():
    remark = f"<p>{'What a fine town this is, and how well you write of it. ' * 3}"
    html = f"""<ul><li><a href=/>Home</a><li><a href=/a>All the other towns</a></ul>
        <div class="post tag-social"><h1>Kiel</h1><p>By the desk<p>{PORT}<figcaption>The port at night.</figcaption>
        <h2>Sport</h2><p>{REGATTA}<p><a href=/b>Read on about Oslo.</a></div><div id=comments>{remark * 4}</div>"""
    found = pages.parse(html.encode(), "page", is_html=True).blocks
    assert [block.text for block in found if block.is_main] == [PORT, "Sport", REGATTA]


@given(st.lists(st.sampled_from(["<p>", "</p>", "<div>", "</div>", "<b>", "<a href=x>", "</a>", "<br>", "<h2>", "w"])))
def test_any_markup_keeps_all_its_text_in_order(pieces):
    html = "".join(f"w{number}." if piece == "w" else piece for number, piece in enumerate(pieces))
    assert re.findall(r"\d+", " ".join(blocks(f"<body>{html}"))) == re.findall(r"(?<=w)\d+", html)


def test_all_the_prose_of_a_wiki_article_is_main_content_whatever_its_lists_of_links():
    links = "<li><a href=/x>A person from this town</a>" * 50
    html = f"<div id=mw-content-text><section><p>{PORT}</section><section><p>{REGATTA}</section><ul>{links}</ul></div>"
    found = pages.parse(html.encode(), "page", is_html=True).blocks
    assert [block.text for block in found if block.is_main] == [PORT, REGATTA]
