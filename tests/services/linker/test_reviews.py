import csv
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkmill.services.linker import LinkSettings, Review, ReviewSettings, link, review, review_file
from linkmill.services.linker.exports import write_export
from linkmill.services.linker.exports.contents import Export
from linkmill.services.store import open_store
from linkmill.shared.errors import ClashError, InputError
from linkmill.shared.monitor import Monitor
from tests.support.rdf import stored_quads

SETTINGS = LinkSettings(encoder="none", candidates=3)
OURS = {"01.1": "Database software", "01.10": "Printer drivers", "02": "Spreadsheets", "03": "=Compilers"}
THEIRS = {"a": "Database software", "b": "Printer drivers", "c": "Spreadsheets", "d": "Zyx", "e": "Quv", "f": "Wh"}
FOUND = {("01.1", "closeMatch", "a"), ("01.10", "closeMatch", "b"), ("02", "closeMatch", "c")}


def write(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def run(store, folder, ours=OURS, name="ours", monitor=None, **choices):
    lists = [
        write(folder / f"{stem}.csv", [("code", "label"), *labels.items()])
        for stem, labels in ((name, ours), ("theirs", THEIRS))
    ]
    return link(*lists, store, replace(SETTINGS, **choices), monitor=monitor)


def triples(store):
    rows = store.select("SELECT * { ?a ?p ?b . ?a skos:notation ?s . ?b skos:notation ?t FILTER (?p != skos:broader) }")
    return {(row["s"], row["p"].partition("#")[2], row["t"]) for row in rows}


def export(report, path):
    with path.open("wb") as file:
        write_export(Export.of(report), file, path.suffix)
    return path


def edited(report, path, changes, appended=()):
    """The CSV export, with some cells of some pairs changed."""
    rows = list(csv.DictReader(export(report, path).read_text(encoding="utf-8-sig").splitlines()))
    rows = [row | changes.get((row["source"], row["target"]), {}) for row in rows]
    rows += [dict.fromkeys(rows[0], "") | row for row in appended]
    return write(path, [rows[0], *(row.values() for row in rows)])


@pytest.fixture
def report(store, tmp_path):
    return run(store, tmp_path)


def test_the_triples_follow_reviews_at_once_and_after_every_method(store, tmp_path, report, conforms):
    assert triples(store) == FOUND
    reviews = [Review("01.1", "a", "accept", "exactMatch"), Review("02", "c", "reject"), Review("03", "f", "add")]
    summary = review(store, reviews, ReviewSettings(reviewer='A "B" } C'))
    assert (summary.accepted + summary.added, summary.rejected, summary.numbers) == (2, 1, (1, 1, 1))
    expected = {("01.1", "exactMatch", "a"), ("01.10", "closeMatch", "b"), ("03", "closeMatch", "f")}
    assert triples(store) == expected
    conforms(store)
    for choices in ({"method": "iota"}, {"cardinality": "one-to-one"}, {}):
        again = run(store, tmp_path, **choices)
        assert (triples(store), again.summary.reviews) == (expected, 3)
    decided = {(each.source, each.status, each.review, each.confidence) for each in again.results if each.review}
    assert decided == {("01.1", "linked", "accept", 1), ("02", "rejected", "reject", 0), ("03", "linked", "accept", 1)}


@settings(max_examples=4)
@given(
    steps=st.lists(
        st.tuples(st.sampled_from(["01.1", "03"]), st.sampled_from("af"), st.sampled_from(["accept", "reject"])),
        min_size=1,
        max_size=4,
    )
)
def test_withdrawing_every_review_restores_the_mapping_set_and_loses_no_review(tmp_path_factory, steps):
    folder = tmp_path_factory.mktemp("withdrawn")
    with open_store(folder / "store") as store:
        name = run(store, folder).summary.mapping_set

        def quads(graph):
            return {quad for quad in stored_quads(store) if quad.graph_name.value == graph}

        before, overruling = quads(name), ReviewSettings(overrule=True)
        for source, target, verdict in steps:
            review(store, [Review(source, target, verdict, "broadMatch")], overruling)
        ledger = quads(f"{name}/reviews")
        review(store, [Review(source, target, "withdraw") for source, target, _ in steps], overruling)
        assert quads(name) == before
        assert quads(f"{name}/reviews") > ledger > set()


def test_a_review_must_name_the_one_that_it_supersedes_and_a_retry_changes_nothing(store, report):
    review(store, [Review("02", "c", "reject")])
    before = stored_quads(store)
    assert review(store, [Review("02", "c", "reject")]).unchanged == 1
    with pytest.raises(ClashError, match=r"review 2: 02 to c has been rejected meanwhile, in review number 1"):
        review(store, [Review("01.1", "a", "reject"), Review("02", "c", "accept")])
    assert stored_quads(store) == before
    assert review(store, [Review("02", "c", "accept", supersedes=1)]).numbers == (2,)
    assert list(store.select("SELECT ?was { ?pair lm:review/lm:supersedes/lm:verdict ?was }")) == [{"was": "reject"}]


def test_reviewers_at_the_same_time_lose_nothing(store, report):
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda each: review(store, [Review(each[0], each[2], "reject")]), FOUND))
    assert triples(store) == set()


def test_a_review_made_during_a_run_is_kept(store, tmp_path, report, monkeypatch):
    publish = store.publish

    def after_a_review(publication):
        monkeypatch.setattr(store, "publish", publish)
        review(store, [Review("02", "c", "reject")])
        publish(publication)

    monkeypatch.setattr(store, "publish", after_a_review)
    run(store, tmp_path)
    assert triples(store) == FOUND - {("02", "closeMatch", "c")}


def test_a_changed_label_asks_for_another_look_and_a_missing_concept_keeps_its_review(store, tmp_path, report):
    review(store, [Review("03", "d", "add"), Review("02", "e", "add")])
    again = run(store, tmp_path, {"01.1": OURS["01.1"], "01.10": OURS["01.10"], "03": "Linkers"})
    assert [note for note in again.notes if "look again at 03" in note or "kept for later: 1" in note] == again.notes[
        -2:
    ]
    assert [(each.status, each.review) for each in again.results if each.review_number] == [("linked", "")]
    assert review(store, [Review("03", "d", "accept", supersedes=1)]).numbers == (2,)
    assert not list(store.select("SELECT * { ?pair lm:outdated true }"))
    run(store, tmp_path)
    assert ("02", "closeMatch", "e") in triples(store)


def test_the_reviews_of_a_replaced_list_do_not_pass_to_its_namesake(store, tmp_path, report):
    review(store, [Review("03", "d", "add")])
    for _ in range(2):
        run(store, tmp_path, {"02": "Kiwi", "03": "Mango"}, replace=True)
        assert triples(store) == set()


def test_an_edited_export_is_applied_though_a_spreadsheet_took_its_codes_for_numbers(store, tmp_path, report):
    changes = {
        ("01.10", "b"): {"source": "1.1", "review": "Reject"},
        ("02", "c"): {"source": "2", "review": "accept", "relation": "skos:narrowMatch"},
        ("01.1", "a"): {"relation": "broadMatch"},
    }
    file = edited(report, tmp_path / "edited.csv", changes, [{"source": "03", "target": "f", "review": "add"}])
    (note,) = review_file(store, file).notes
    assert "passed over row 2:" in note
    assert triples(store) == {("01.1", "closeMatch", "a"), ("02", "narrowMatch", "c"), ("03", "closeMatch", "f")}
    assert review_file(store, file).summary.unchanged == 3


def test_an_edited_workbook_is_applied(store, tmp_path, report):
    from openpyxl import load_workbook

    workbook = load_workbook(file := export(report, tmp_path / "edited.xlsx"))
    header, *rows = workbook.worksheets[0].iter_rows()
    column = [cell.value for cell in header].index("review")
    next(row for row in rows if row[0].value == "03")[column].value = "accept"
    workbook.save(file)
    assert review_file(store, file).summary.accepted == 1
    assert {source for source, _, _ in triples(store) - FOUND} == {"03"}


def test_an_untouched_row_of_an_old_export_does_not_undo_a_later_review(store, tmp_path, report):
    review(store, [Review("02", "c", "accept")])
    file = edited(run(store, tmp_path), tmp_path / "old.csv", {("01.1", "a"): {"review": "reject"}})
    review(store, [Review("02", "c", "reject", supersedes=1)])
    review_file(store, file)
    assert triples(store) == {("01.10", "closeMatch", "b")}


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"review": "maybe"}, '"maybe" is no review; write one of accept'),
        ({"review": "accept", "relation": "sameAs"}, '"sameAs" is no relation'),
        ({"review": "accept", "target": "> } z"}, 'the target list has no concept "> } z"'),
        ({"review": "accept", "target": "b"}, 'the target b is "Printer drivers", not "Database software"'),
    ],
)
def test_a_faulty_row_is_named_and_nothing_is_stored(store, tmp_path, report, cells, message):
    file = edited(report, tmp_path / "faulty.csv", {("01.1", "a"): cells, ("02", "c"): {"review": "reject"}})
    with pytest.raises(InputError, match=f"faulty.csv: row 2: {message}"):
        review_file(store, file)
    assert triples(store) == FOUND


def test_an_export_finds_its_mapping_set_among_several(store, tmp_path, report):
    file = edited(report, tmp_path / "edited.csv", {("02", "c"): {"review": "reject"}})
    run(store, tmp_path, {"01.1": "Kiwi", "02": "Mango"}, name="fruit")
    assert review_file(store, file, monitor=Monitor()).summary.mapping_set == report.summary.mapping_set
    run(store, tmp_path, name="copy")
    with pytest.raises(InputError, match=r"several mapping sets.*--mapping-set"):
        review_file(store, file)
    assert review_file(store, file, ReviewSettings("copy/theirs")).summary.rejected == 1
