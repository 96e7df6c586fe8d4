"""Against the real MediaWiki and searx, on loopback."""

import json

import pytest

from linkmill.services.snippets import Entity, Providers
from linkmill.services.snippets.providers.mediawiki import api_for
from linkmill.shared.fetch.politeness import wikimedia_interval
from tests.support.harvests import PORT, REGATTA, article, run, texts
from tests.support.mediawiki import mediawiki  # noqa: F401
from tests.support.searx import running_searx
from tests.support.web import Reply, Site

CATHEDRAL = "Lübeck has a brick cathedral that was begun in the twelfth century."
CAKES = 'Café "Ost" & Co bakes its famous cakes during the night.'


@pytest.fixture(scope="module")
def wiki(mediawiki):  # noqa: F811
    mediawiki.add_pages({"Lübeck": f"'''{CATHEDRAL[:6]}'''{CATHEDRAL[6:]}", 'Café "Ost" & Co?': CAKES})
    return mediawiki


@pytest.fixture(scope="module")
def searx(tmp_path_factory):
    with Site({"/port": article(PORT), "/regatta": article(REGATTA)}) as site:
        pages = [(site.url("/port"), "Port", "Kiel & its ferries"), (site.url("/regatta"), "Sailing", REGATTA)]
        with running_searx(tmp_path_factory.mktemp("searx"), pages) as address:
            yield address, site


def test_with_nothing_set_up_the_provider_is_wikipedia_in_the_entitys_language(monkeypatch):
    address = Providers().wikipedia
    assert Providers().choose() == ["wikipedia"]
    assert Providers(searxng="http://a.test").choose() == ["searxng"]
    assert [api_for(address, tag).split("/")[2] for tag in ("", "pt-BR")] == ["en.wikipedia.org", "pt.wikipedia.org"]
    anonymous = wikimedia_interval(api_for(address, "de"))
    monkeypatch.setenv("LINKMILL_CONTACT", "ops@example.org")
    assert (60 / anonymous, 60 / wikimedia_interval(api_for(address, "de"))) == (10, 200)


def test_bare_command_harvests_from_the_wikipedia_of_the_language(wiki, linkmill, tmp_path):
    edition = {"LINKMILL_WIKIPEDIA": f"{wiki.api}?uselang={{language}}"}
    linkmill("harvest", "Lübeck", "--language", "de", "--encoder", "none", "--out", "out.jsonl", env=edition)
    (record,) = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert (record["text"], record["sources"]) == (CATHEDRAL, [f"{wiki.url}/index.php/L%C3%BCbeck"])


def test_each_entity_goes_to_its_own_edition(store, api):
    api.routes["/*"] = Reply.json({"query": {"general": {}, "search": []}})
    run(store, [Entity("Kiel", language="de"), Entity("Bath")], wikipedia=api.url("/{language}/api.php"))
    assert list(dict.fromkeys(api.paths)) == ["/de/api.php", "/en/api.php"]


def test_name_with_quotes_is_found_in_the_wiki(store, wiki, conforms):
    report = run(store, [Entity('Café "Ost" & Co')], mediawiki=(wiki.api,), allowed_hosts=())
    assert (texts(report), report.problems) == ({CAKES}, [])
    conforms(store)


def test_wikis_error_inside_a_200_is_a_failure(store, wiki):
    report = run(store, mediawiki=(f"{wiki.api}?assert=user",))
    assert "assertuserfailed" in report.problems[0]


def test_searx_leads_to_pages(store, searx):
    report = run(store, searxng=searx[0])
    assert (texts(report), report.problems) == ({PORT, REGATTA}, [])


def test_summary_method_keeps_searxs_summaries_and_fetches_no_page(store, searx):
    address, site = searx
    site.asked.clear()
    report = run(store, settings={"method": "wrs"}, searxng=address)
    assert {quote.text for one in report.results for quote in one.quotes} == {"Kiel & its ferries", REGATTA}
    assert site.asked == []


def test_searx_whose_engine_fails_does_not_look_like_no_results(store, searx):
    nothing = run(store, [Entity("Atlantis")], searxng=searx[0])
    broken = run(store, settings={"templates": ("{name} (",)}, searxng=searx[0])  # bad syntax for its SQLite engine
    assert (nothing.problems, nothing.notes) == ([], ["Atlantis: no page has this name"])
    assert "its engines failed: pages" in broken.problems[0]
    assert "search failed" in broken.notes[0]
