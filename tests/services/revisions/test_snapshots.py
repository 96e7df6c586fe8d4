import pytest

from linkmill.services.revisions import TrackSettings, track
from linkmill.shared.errors import InputError

PAGE = "<html><body><table><tr><th>Größe<th>Preis für die Überfahrt<tr><td>groß<td>{}</table></body></html>"


@pytest.fixture
def folder(tmp_path):
    def write(files):
        for name, text in files.items():
            path = tmp_path / "site" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / "site"

    return write


def test_snapshots_are_ordered_by_date_and_not_by_name(folder, store, conforms):
    site = folder({"1.2.2021.html": PAGE.format(2), "31.1.2021.HTM": PAGE.format(1), "logo.png": b"\x89PNG"})
    (page,) = track(site, store).results
    assert (page.context, page.revisions) == ("site", ("31.1.2021", "1.2.2021"))
    assert [tracked.versions for tracked in page.objects] == [2]
    conforms(store)


def test_a_page_has_one_name_whether_tracked_alone_or_with_its_neighbours(folder, store):
    site = folder({"a/2021-01-01.html": PAGE, "b/2021-01-01.html": PAGE})
    assert [page.context for page in track(site, store).results] == ["a", "b"]
    assert track(site / "a", store).summary.new_revisions == 0
    assert [page.context for page in track(site, store, TrackSettings(name="x")).results] == ["x/a", "x/b"]


def test_the_date_may_be_the_name_of_a_folder(folder, store):
    (page,) = track(folder({"2021-01-01/a-2020.html": PAGE, "2021-02-01/a-2020.html": PAGE}), store).results
    assert (page.context, page.revisions) == ("site/a-2020.html", ("2021-01-01", "2021-02-01"))


def test_another_encoding_is_no_change(folder, store):
    site = folder({"2021-01-01.html": PAGE, "2021-01-02.html": PAGE.encode("utf-16")})
    assert track(site, store).summary.versions == 1


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("2021-01-02.html", "", "empty"),
        ("2021-01-02.html", "Service unavailable", "not HTML"),
        ("2021-01-02.html", PAGE[:15], "cut off"),
        ("latest.html", PAGE, "no date"),
    ],
)
def test_a_bad_snapshot_is_reported_and_deletes_nothing(folder, store, name, text, cause):
    report = track(folder({"2021-01-01.html": PAGE, name: text, "2021-01-03.html": PAGE}), store)
    assert (report.summary.revisions, report.summary.versions) == (2, 1)
    (problem,) = report.problems
    assert name in problem
    assert cause in problem


def test_a_folder_of_other_files_is_refused(folder, store):
    with pytest.raises(InputError, match="no dated HTML files"):
        track(folder({"notes.txt": "x"}), store)
