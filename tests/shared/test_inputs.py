import os

import pytest

from linkmill.shared.errors import InputError
from linkmill.shared.inputs import read_input
from linkmill.shared.rpc.uploads import Spool, chunks
from linkmill.v1.job_pb2 import FileChunk


@pytest.fixture
def folder(tmp_path):
    for name, content in {"b.html": b"b" * 3_000_000, "sub/ä a.html": b"a", "empty": b"", ".DS_Store": b"x"}.items():
        (tmp_path / "pages" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "pages" / name).write_bytes(content)
    (tmp_path / "pages" / "sub" / "up").symlink_to("..")
    return tmp_path / "pages"


def test_a_folder_gives_its_visible_files_once_each(folder, monkeypatch):
    monkeypatch.chdir(folder)
    given = read_input(".")
    assert (given.name, [file.name for file in given.files]) == ("pages", ["b.html", "empty", "sub/ä a.html"])


def test_what_holds_nothing_to_read_is_refused_by_name(folder, tmp_path):
    (tmp_path / "void").mkdir()
    os.mkfifo(tmp_path / "pipe")
    for name, cause in {"gone": "no such", "void": "no files", "pages/empty": "is empty", "pipe": "regular"}.items():
        with pytest.raises(InputError, match=f"{name}: .*{cause}"):
            read_input(tmp_path / name)


def test_uploads_arrive_with_their_names_and_content(folder, tmp_path_factory):
    sent = [read_input(folder), read_input(folder / "b.html"), read_input(folder)]
    spool = Spool(tmp_path_factory.mktemp("spool"), ["pages"], 2**30)
    for chunk in chunks({"pages": sent}):
        spool.write(chunk)
    arrived = spool.uploads().all("pages")
    assert [(one.name, one.is_folder, one.sha256()) for one in arrived] == [
        (one.name, one.is_folder, one.sha256()) for one in sent
    ]


@pytest.mark.parametrize(("role", "name"), [("pages", "../a"), ("pages", "/a"), ("pages", ""), ("other", "a")])
def test_an_upload_needs_a_relative_name_and_a_known_role(tmp_path, role, name):
    with pytest.raises(InputError):
        Spool(tmp_path, ["pages"], 2**30).write(FileChunk(role=role, name=name, data=b"x"))
    assert not list(tmp_path.iterdir())
