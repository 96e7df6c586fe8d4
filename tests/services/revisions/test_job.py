import pickle
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkmill.services.revisions import TrackSettings, job
from linkmill.services.store import open_store
from linkmill.shared.errors import ClashError, InputError
from tests.services.revisions.dumps import FRUIT, METALS, RIVERS, export, history, page, results_in, revision

VERSIONS = """
SELECT ?from ?until ?csv {
  ?version lm:revision/dcterms:identifier ?from ; lm:content/prov:value ?csv ; prov:generatedAtTime ?time .
  OPTIONAL { ?version lm:endRevision/dcterms:identifier ?until }
} ORDER BY ?time
"""


def test_a_version_is_a_stretch_of_unchanged_content(run, store, conforms):
    one, other = "* a\n* b", "* a\n* b\n* c"
    run(history(one, f"== Moved ==\n{one}", other, "", one))
    assert list(store.select(VERSIONS)) == [
        {"from": "1", "until": "3", "csv": "*,a\n*,b\n"},
        {"from": "3", "until": "4", "csv": "*,a\n*,b\n*,c\n"},
        {"from": "5", "csv": "*,a\n*,b\n"},
    ]
    assert len(list(store.select("SELECT * { ?content prov:value ?csv }"))) == 2
    assert list(store.select("SELECT ?to { ?version lm:move/lm:headings ?to }")) == [{"to": "Moved"}]
    conforms(store)


def test_a_rerun_adds_a_run_and_no_second_result(run, store):
    first = run(history(FRUIT, METALS))
    stored = results_in(store)
    again = run(history(FRUIT, METALS))
    assert (again.results, again.summary.new_revisions, results_in(store)) == (first.results, 0, stored)
    assert len(list(store.select("SELECT * { ?run a lm:Run }"))) == 2


BLOCKS = [FRUIT, FRUIT.replace("8", "9"), METALS, RIVERS, "* a\n* b\n\n", "== H ==\n", "=== A › B ===\n", "{|\n|}\n"]
TEXTS = st.none() | st.lists(st.sampled_from(BLOCKS), max_size=5).map("".join)
_stores = count()


@settings(max_examples=20)
@given(st.lists(st.tuples(TEXTS, st.integers(0, 2)), min_size=2, max_size=10))
def test_runs_over_any_parts_of_a_history_give_the_graph_of_one_run(run, tmp_path, revisions):
    with (
        open_store(tmp_path / f"whole-{next(_stores)}") as whole,
        open_store(tmp_path / f"parts-{next(_stores)}") as parts,
    ):
        expected = run(history(*(text for text, _ in revisions)), into=whole)
        for part in sorted({part for _, part in revisions}):
            chosen = [revision(number, text) for number, (text, its) in enumerate(revisions, 1) if its == part]
            report = run(export(page("Page", *chosen)), into=parts)
        assert report.results == expected.results
        assert results_in(parts) == results_in(whole)


def test_other_settings_match_the_whole_history_again(run):
    run(history(FRUIT, FRUIT.replace("8", "9")))
    assert run(history(FRUIT), strict_threshold=1, relaxed_threshold=1).summary.tables == 2


def test_a_clash_is_refused_before_any_page_is_stored(run, store):
    run(history(FRUIT, RIVERS))
    stored = results_in(store)
    other = export(page("New", revision(7, FRUIT)), page("Page", revision(1, METALS)))
    with pytest.raises(ClashError, match=r"revision 1 .* --name .* --replace"):
        run(other)
    assert results_in(store) == stored

    assert run(other, name="other").results[1].context == "other/Page"
    assert stored < results_in(store)
    assert run(other, replace=True).results[1].revisions == ("1",)


def test_a_revision_that_comes_twice_with_different_texts_is_refused(run):
    with pytest.raises(ClashError, match="twice"):
        run(export(page("Page", revision(1, FRUIT), revision(1, METALS))))


def test_a_run_that_is_overtaken_builds_on_the_other(run, monkeypatch):
    compute = job.track_page

    def overtaken(task, **options):
        monkeypatch.setattr(job, "track_page", compute)
        if task.stored is None:
            run(history(METALS, start=2))
        return compute(task, **options)

    monkeypatch.setattr(job, "track_page", overtaken)
    assert [tracked.revisions for tracked in run(history(FRUIT)).results] == [("1", "2")]


def test_the_work_on_a_page_can_travel_to_a_worker_and_back(run, monkeypatch):
    expected = run(history(FRUIT, METALS)).results
    compute = job.track_page

    def far_away(task, **options):
        return pickle.loads(pickle.dumps(compute(pickle.loads(pickle.dumps(task)), **options)))

    monkeypatch.setattr(job, "track_page", far_away)
    assert run(history(FRUIT, METALS)).results == expected


def test_names_and_texts_stay_text(run, store, conforms):
    title = 'A/B "c" <d> {e} \\ %20'
    author = "<username>a/b &gt; c</username>"
    run(export(page(title, revision(1, '* "x" \\ &#1;&#xFFFF;y', author, '" . }'))))
    assert list(store.select("SELECT ?t { ?history dcterms:title ?t }")) == [{"t": title}]
    conforms(store)


@pytest.mark.parametrize("setting", [{"window": 0}, {"decay": float("nan")}, {"name": " "}, {"method": "x"}])
def test_a_senseless_setting_is_refused(setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        TrackSettings(**setting)
