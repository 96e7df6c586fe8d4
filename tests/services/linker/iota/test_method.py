import random

import pytest

from linkmill.services.linker import IotaSettings, LinkSettings, ListSettings, link
from linkmill.services.linker.iota import method, tiles
from linkmill.services.linker.iota.measures.block import Block, rarity_in
from linkmill.services.linker.iota.measures.table import MEASURES
from linkmill.services.linker.rpc import LINK
from linkmill.shared.errors import InputError, LimitError
from linkmill.shared.inputs import read_input
from linkmill.shared.monitor import Monitor
from linkmill.shared.rpc.job_client import call_job
from tests.support.web import Reply, Site

OURS = ["Road maintenance", "WATER SUPPLY", "Public libraries", "Fire brigade"]
THEIRS = ["Supply, water", "Maintenance road", "Public library", "Opera"]


def iota(source=None, candidates=0, leaves=False, **choices):
    settings = IotaSettings(**choices)
    return LinkSettings(source or ListSettings(), method="iota", candidates=candidates, leaves=leaves, iota=settings)


def links(report):
    return {(each.source, each.target) for each in report.results if each.status == "linked"}


@pytest.fixture
def lists(code_list):
    return code_list("ours", OURS, "label_en"), code_list("theirs", THEIRS, "label_en")


def test_pairs_from_the_threshold_are_published_as_uncalibrated(lists, store, conforms):
    report = link(*lists, store, iota(candidates=1))
    assert links(report) == {("o1", "t2"), ("o2", "t1")}
    assert not report.summary.calibrated
    runner_up = next(each for each in report.results if each.source == "o3")
    assert (runner_up.target, runner_up.status, runner_up.confidence) == ("t3", "candidate", 0.8667)
    assert runner_up.evidence == 'token_sort finds "public libraries" and "public library" 87% alike'
    rows = store.select("SELECT * { ?set lm:calibrated false ; xkos:madeOf/sssom:mapping_justification ?how }")
    assert next(rows)["how"].endswith("LexicalSimilarityThresholdMatching")
    conforms(store)


@pytest.mark.parametrize(("measure", "threshold", "label"), [("levenshtein", 0.9, "abcd efghx"), ("tfidf", 1, None)])
def test_score_that_equals_the_threshold_is_linked(code_list, store, measure, threshold, label):
    lists = code_list("ours", ["abcd efghi", "q"], "label_en"), code_list("theirs", [label or "abcd efghi"], "label_en")
    assert links(link(*lists, store, iota(measure=measure, threshold=threshold))) == {("o1", "t1")}


@pytest.mark.parametrize("measure", ["token_sort", "tfidf", "soft_tfidf"])
def test_tiles_give_the_links_and_runners_up_of_the_whole_matrix(code_list, store, monkeypatch, measure):
    seeded, words = random.Random(0), ["road", "water", "rail", "port", "care", "works", "repair", "of", "and"]
    ours, theirs = ([" ".join(seeded.sample(words, 3)) for _ in range(count)] for count in (30, 45))
    whole = MEASURES[measure](Block(ours, theirs, rarity_in(ours + theirs)))
    monkeypatch.setattr(tiles, "LABELS_PER_SIDE", 16)
    lists = code_list("ours", ours, "label_en"), code_list("theirs", theirs, "label_en")
    report = link(*lists, store, iota(measure=measure, threshold=0.777, candidates=3))
    for row, scores in enumerate(whole):
        given = [each.confidence for each in report.results if each.source == f"o{row + 1}"]
        assert given == pytest.approx(sorted(scores, reverse=True)[: max(3, sum(scores >= 0.777))], abs=1e-4)
    for each in report.results:
        assert each.confidence == pytest.approx(whole[int(each.source[1:]) - 1, int(each.target[1:]) - 1], abs=1e-4)


def test_lists_with_nothing_in_common_get_no_links(code_list, store):
    lists = code_list("ours", ["Roads"], "label_en"), code_list("theirs", ["Opera"], "label_en")
    assert link(*lists, store, iota(measure="jaccard", candidates=3)).results == []


def test_leaves_alone_are_compared(table, code_list, store):
    ours = table("ours.csv", ("code", "label_en", "parent"), ("a", "Opera", ""), ("b", "Water supply", "a"))
    assert links(link(ours, code_list("theirs", THEIRS, "label_en"), store, iota(leaves=True))) == {("b", "t1")}


def test_list_whose_leaves_have_no_labels_is_refused(table, lists, store):
    ours = table("ours.csv", ("code", "label_en", "parent"), ("a", "Opera", ""), ("b", "", "a"))
    with pytest.raises(InputError, match="leave --leaves out"):
        link(ours, lists[1], store, iota(leaves=True))


def test_two_languages_without_a_translator_stop_the_run(code_list, store):
    lists = code_list("ours", ["Santé"], "label_fr"), code_list("theirs", ["Salud"], "label_es")
    with pytest.raises(InputError, match=r"ours is in fr.* in es; give --translator"):
        link(*lists, store, iota())
    assert not list(store.select("SELECT * { ?concept a skos:Concept }"))


def test_variants_of_one_language_need_no_translator(lists, store):
    assert len(links(link(*lists, store, iota(ListSettings(language="en-US"))))) == 2


def test_translated_column_is_compared_and_the_own_label_published(table, lists, store):
    rows = ("code", "label_fr", "Übersetzung"), ("a", "Eau potable", "Water supply"), ("b", "Théâtre lyrique", "Opera")
    settings = iota(ListSettings(translation="Übersetzung"))
    report = link(table("french.csv", *rows), lists[1], store, settings)
    assert {(each.source_label, each.target) for each in report.results} == {
        ("Eau potable", "t1"),
        ("Théâtre lyrique", "t4"),
    }
    with pytest.raises(InputError, match='no translation under "Übersetzung" for row 4'):
        link(table("french.csv", *rows, ("c", "Routes", "")), lists[1], store, settings)


def test_skos_brings_its_translation_by_language(tmp_path, lists, store):
    (french := tmp_path / "french.ttl").write_text(
        "@prefix skos: <http://www.w3.org/2004/02/skos/core#> ."
        '<urn:example:a> a skos:Concept ; skos:notation "a" ; skos:prefLabel "Eau"@fr, "Water supply"@en .'
    )
    assert links(link(french, lists[1], store, iota(ListSettings(language="fr", translation="en")))) == {("a", "t1")}
    with pytest.raises(InputError, match="--source-translation"):
        link(french, lists[1], store, iota(ListSettings(language="fr", translation="de")))


def test_threshold_that_links_nearly_everything_is_refused(lists, store, monkeypatch):
    monkeypatch.setattr(method, "MAX_LINKS", 5)
    with pytest.raises(LimitError, match="raise --threshold"):
        link(*lists, store, iota(measure="jaro", threshold=0.1))


def test_settings_that_would_be_ignored_are_refused():
    with pytest.raises(InputError, match="add --method iota"):
        LinkSettings(iota=IotaSettings(translator="apertium"))
    with pytest.raises(InputError, match="--threshold must be"):
        IotaSettings(threshold=float("nan"))


def test_server_translates_by_its_own_environment_and_scores_on_its_workers(code_list, processes):
    lists = code_list("ours", ["Santé"], "label_fr"), code_list("theirs", ["Agua", "Salud"], "label_es")
    uploads = {"source": [read_input(lists[0])], "target": [read_input(lists[1])]}
    scheduler, _ = processes.dask(workers=1)
    with Site({"/translate": Reply.json({"translatedText": ["Salud"]})}) as site:
        server = processes.serve("--scheduler", scheduler, env={"LINKMILL_LIBRETRANSLATE_URL": site.url()})
        report = call_job(server.grpc, LINK, iota(measure="editex", translator="libretranslate"), uploads, Monitor())
    assert links(report) == {("o1", "t2")}
