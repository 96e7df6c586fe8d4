import io
import zipfile

import py7zr
import pytest
import zstandard

from linkmill.shared import compression
from linkmill.shared.errors import InputError
from tests.services.revisions.dumps import FRUIT, METALS, export, history, page, revision


def as_7z(members, **options):
    with py7zr.SevenZipFile(packed := io.BytesIO(), "w", **options) as archive:
        for name, data in members.items():
            archive.writestr(data, name)
    return packed.getvalue()


def as_zip(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return packed.getvalue()


@pytest.mark.parametrize("pack", [as_7z, as_zip])
def test_the_exports_in_an_archive_are_read(run, pack):
    assert run(pack({"history1": history(FRUIT)})).summary.tables == 1
    members = {"titles.txt": b"Page", "a.xml": history(METALS, start=2), "b.xml": history(METALS, start=3)}
    assert run(pack(members)).summary.revisions == 3


@pytest.mark.parametrize("pack", [as_7z, as_zip])
def test_a_cut_off_export_in_an_archive_keeps_its_whole_pages(run, pack):
    report = run(pack({"a.xml": export(page("Whole", revision(1, FRUIT)), page("Cut", revision(2, FRUIT)))[:-50]}))
    assert (report.summary.pages, '"Cut"' in report.problems[0]) == (1, True)


@pytest.mark.parametrize("pack", [as_7z, as_zip])
def test_a_damaged_archive_is_refused(run, pack):
    packed = pack({"a.xml": history(FRUIT)})
    for damaged in (packed[:-30], packed[:60] + bytes(20) + packed[80:], pack({"a.txt": b"a", "b.txt": b"b"})):
        with pytest.raises(InputError, match=r"damaged|not a MediaWiki export"):
            run(damaged)


def test_a_password_is_named_as_the_cause(run):
    with pytest.raises(InputError, match="password"):
        run(as_7z({"a.xml": history(FRUIT)}, password="x"))


@pytest.mark.parametrize(
    "pack", [zstandard.compress, lambda dump: as_7z({"a": dump}), lambda dump: as_zip({"a": dump})]
)
def test_a_file_that_unpacks_without_end_meets_the_limit(run, monkeypatch, pack):
    monkeypatch.setattr(compression, "FREE_BYTES", 10_000)
    monkeypatch.setattr(compression, "MAX_RATIO", 20)
    with pytest.raises(InputError, match="times its size"):
        run(pack(export(page("Page", revision(1, "x" * 10_000) * 100))))


def test_endless_small_revisions_meet_the_limit(run):
    with pytest.raises(InputError, match="more revisions than it has bytes"):
        run(zstandard.compress(export(page("Page", "<revision/>" * 10**6))))


def test_endless_unknown_elements_meet_the_limit(run):
    with pytest.raises(InputError, match="100,000 tags"):
        run(zstandard.compress(export("<a/>" * 10**6)))


def test_entities_are_refused_before_they_expand(run):
    levels = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
    dump = f'<!DOCTYPE mediawiki [<!ENTITY e0 "ha">{levels}]>'.encode() + history("x").replace(b">x<", b">&e9;<")
    with pytest.raises(InputError, match="DOCTYPE"):
        run(dump)
