import csv
import tarfile

import pytest

from linkmill.services.revisions import TrackSettings, evaluate
from linkmill.shared.errors import InputError
from tests.services.revisions.dumps import FRUIT, METALS, RIVERS, export, history, page, revision

POSITION, COMBINED = [TrackSettings("position")], [TrackSettings()]
A, B, C = (f"== {name} ==\n{text}" for name, text in zip("ABC", (FRUIT, METALS, RIVERS), strict=True))


@pytest.fixture
def saved(tmp_path):
    def save(content, name="dump.xml"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


def measures(*arguments, **options):
    (result,) = evaluate(*arguments, **options).results
    return result.measures


def test_errors_are_counted_by_kind_and_trivial_edges_are_left_out(saved):
    dump = saved(history(A + B, A + B, C + A + B))
    found = measures([dump], POSITION)
    assert (found.spurious, found.crossed, found.missed) == (1, 1, 1)
    assert (found.objects, found.right_objects, found.known_edges, found.found_edges, found.f1) == (3, 0, 0, 2, 0)
    assert measures([dump], COMBINED).object_accuracy == 1


def test_precision_and_recall_are_of_the_edges_across_a_change_or_a_gap(saved):
    found = measures([saved(history(A + B, A.replace("8", "9") + B, B, A + B))], POSITION)
    assert (found.known_edges, found.found_edges, found.right_edges) == (2, 4, 1)
    assert (found.precision, found.recall, found.f1) == (1 / 4, 1 / 2, 1 / 3)


def test_the_key_is_hidden_from_the_method(saved):
    north, south = f"== North ==\n{FRUIT}", f"== South ==\n{FRUIT}"
    assert measures([saved(history(north + south, south + north))], COMBINED).crossed == 2


def test_a_renamed_key_is_not_judged(saved):
    found = measures([saved(history(A + B, A + B.replace("== B", "== D")))], COMBINED)
    assert (found.renames, found.wrong) == (1, 0)


def test_a_history_is_thinned_to_the_last_revision_of_each_period(saved):
    texts = {1: A, 2: A + B, 40: A + B + C, 400: A}
    dump = saved(export(page("Page", *(revision(day, text) for day, text in texts.items()))))
    results = evaluate([dump], COMBINED, ["edit", "day", "month", "year"]).results
    assert [result.measures.instances for result in results] == [7, 7, 6, 4]


def test_infoboxes_are_measured_by_a_hidden_field_on_pages_that_have_several(saved):
    ann, bo = "{{Infobox person\n|name=Ann\n|born=Oslo\n}}\n", "{{Infobox person\n|name=Bo\n|born=Lima\n}}\n"
    dump = saved(export(page("Two", revision(1, ann + bo), revision(2, bo + ann)), page("One", revision(3, ann))))
    assert (found := measures([dump], POSITION, infobox_key="Name")).crossed == 2
    assert found.instances == 4
    assert measures([dump], COMBINED, infobox_key="name").wrong == 0
    with pytest.raises(InputError, match="known identity"):
        evaluate([dump])


def test_the_names_of_datasets_are_hidden_and_so_is_their_order(folder):
    files = {f"2024-0{month}-01/{name}.csv": "a,b\n1,2\n" for month in range(1, 7) for name in "wxyz"}
    assert measures([folder(files)], POSITION).wrong > 0


def test_listed_identities_judge_every_edge_and_name_rows_that_are_not_found(saved):
    gold = saved("Revision;Kind;Position;Object\n1;table;0;x\n2;table;0;y\n3;table;0;y\n", "gold.csv")
    dump = saved(history(A, A.replace("8", "9")))
    report = evaluate([dump], COMBINED, gold=gold)
    assert report.results[0].measures.spurious == 1
    assert report.notes == ["1 listed instances are not in the input, such as 3 table 0"]
    assert measures([dump], COMBINED, gold=gold, renames=True).wrong == 0


@pytest.mark.parametrize(
    ("gold", "message"),
    [
        ("a,b\n1,2\n", "need the columns"),
        ("revision,kind,position,object\n1,table,0,x\n1,table,0,y\n", "two objects"),
        ("revision,kind,position,object\n9,table,0,x\n", "no object of the input"),
    ],
)
def test_a_useless_list_of_identities_is_refused(saved, gold, message):
    with pytest.raises(InputError, match=message):
        evaluate([saved(history(A))], gold=saved(gold, "gold.csv"))


def test_the_command_scores_against_what_track_wrote(linkmill, saved, tmp_path):
    dump = saved(history(A + B, B + A))
    linkmill("track", dump, "--out", "known.csv")
    linkmill("evaluate", "track", dump, "--gold", "known.csv", "--out", "scores.csv")
    rows = csv.DictReader((tmp_path / "scores.csv").read_text(encoding="utf-8-sig").splitlines())
    accuracies = {row["method"]: float(row["object_accuracy"]) for row in rows}
    assert accuracies == {"combined": 1, "paper": 1, "position": 0, "schema": 1}


@pytest.mark.parametrize("case", ["wiki-tables", "wiki-lists"])
def test_the_default_makes_at_most_half_the_errors_of_the_paper_on_real_histories(corpus, tmp_path, case):
    folder = corpus / "cases" / f"track-{case}"
    with tarfile.open(folder / "input.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    methods = [TrackSettings(), TrackSettings("paper")]
    ours, papers = evaluate([tmp_path / "history.xml"], methods, gold=folder / "gold.csv", renames=True).results
    assert 2 * ours.measures.wrong <= papers.measures.wrong
