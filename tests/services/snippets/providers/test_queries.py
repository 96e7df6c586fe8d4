import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkmill.services.snippets import Entity
from linkmill.services.snippets.providers.answers import page_iri
from linkmill.services.snippets.providers.interface import Result, rank_average
from linkmill.services.snippets.providers.queries import queries_for
from linkmill.shared.errors import InputError
from linkmill.shared.rdf.terms import iri
from tests.support.harvests import dossier, run, searxng


def listed(provider, pages):
    return [Result(f"http://{page}.test/", (provider,)) for page in pages]


@pytest.fixture
def asked(api):
    """The queries since the last call."""
    api.routes["/search"] = searxng()

    def take():
        queries = [one.query["q"] for one in api.asked]
        api.asked.clear()
        return queries

    return take


@pytest.fixture
def cities(tmp_path):
    (file := tmp_path / "cities.csv").write_text("Name,Concept,Country,Notes\nKiel,City,Germany,unpaid invoice\n")
    return file


def test_page_that_both_providers_rank_well_beats_the_favourite_of_one():
    merged = rank_average([listed("one", "abc"), listed("two", "dbc")])
    assert [(result.url[7], result.providers) for result in merged] == [
        ("b", ("one", "two")),
        ("a", ("one",)),
        ("d", ("two",)),
        ("c", ("one", "two")),
    ]


@given(st.lists(st.lists(st.sampled_from("abcdefg"), unique=True), max_size=4))
def test_merged_list_has_each_page_once_in_order_of_mean_rank(lists):
    order = [result.url[7] for result in rank_average([listed("one", pages) for pages in lists])]
    absent = max(map(len, lists), default=0)
    sums = [sum(pages.index(page) if page in pages else absent for pages in lists) for page in order]
    assert sorted(order) == sorted({page for pages in lists for page in pages})
    assert sums == sorted(sums)


@given(st.lists(st.sampled_from([*"\"'!:<-+~*?()[]{}\\|/ aЯ東", " OR ", " NOT ", "site:"])).map("".join))
def test_no_name_brings_an_operator_into_a_query(name):
    for query in queries_for(Entity(name, description=name, modifiers=(name,))):
        assert all(word[0].isalnum() and word not in ("OR", "NOT") for word in query.split())
        assert not re.search(r'["!:<~*?()\[\]{}\\|/]', query)


def test_long_query_is_cut_to_what_the_engines_take():
    assert max(map(len, queries_for(Entity("Kiel", modifiers=("harbour" * 3,) * 99)))) <= 300


@given(st.text())
def test_any_address_becomes_an_iri_or_is_dropped(rest):
    if url := page_iri(f"https://ann:hush@a.test/{rest}"):
        assert iri(url).startswith("<https://a.test/")


def test_address_loses_its_tracking_and_other_schemes_are_dropped():
    assert page_iri("HTTP://A.test:80/ö|?utm_source=x&id=1#top") == "http://a.test/%C3%B6%7C?id=1"
    assert [page_iri(one) for one in ("file:///x", "javascript:x", "magnet:?x", "")] == [None] * 4


def test_template_uses_any_column_and_serves_later_runs_from_the_store(store, api, asked, cities, conforms):
    run(store, cities, settings={"templates": ("city={name} travel guide, {Country}",)}, searxng=api.url())
    assert asked() == ["Kiel travel guide, Germany"]
    run(store, [Entity("Kiel"), Entity("Bath", concept="city"), Entity("Ra")], searxng=api.url())
    assert asked() == ["Kiel travel guide, Germany", "Bath travel guide", "Ra"]
    store.backup(quads := io.BytesIO())
    assert b"invoice" not in quads.getvalue()
    conforms(store)
    run(store, settings={"templates": ("city=",)}, searxng=api.url())
    assert asked() == ["Kiel", "Kiel City"]


def test_modifiers_of_a_list_are_kept_apart_from_those_of_its_entities(store, api, asked, cities, conforms):
    run(store, cities, settings={"modifiers": ("travel",)}, searxng=api.url())
    run(store, searxng=api.url())
    assert asked() == ["Kiel", "Kiel City travel"] * 2
    assert dossier(store).entity.modifiers == ()
    conforms(store)
    run(store, cities, settings={"modifiers": ("",)}, searxng=api.url())
    assert asked() == ["Kiel", "Kiel City"]


@pytest.mark.parametrize(
    ("template", "cause"),
    [("{name} {contry}", "uses {contry}.*country"), ("{name", "brace"), ("city=travel", "same for every entity")],
)
def test_faulty_template_is_refused_before_any_search(store, api, cities, template, cause):
    with pytest.raises(InputError, match=cause):
        run(store, cities, settings={"templates": (template,)}, searxng=api.url())
    assert api.asked == []
