import pytest

from linkmill.services.revisions import TrackSettings, track


@pytest.fixture
def run(tmp_path, store):
    """Tracks the bytes of a dump into the test's store."""

    def run_on(dump, into=store, **settings):
        path = tmp_path / "dump.xml"
        path.write_bytes(dump)
        return track(path, into, TrackSettings(**settings))

    return run_on


@pytest.fixture
def folder(tmp_path):
    """Writes files by their paths into the folder `site`."""

    def write(files):
        for name, text in files.items():
            path = tmp_path / "site" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / "site"

    return write


@pytest.fixture
def no_archive(monkeypatch, tmp_path):
    """A test reaches only the archive that it names, and has a cache of its own."""
    monkeypatch.setenv("LINKMILL_ARCHIVE", "no-archive")
    monkeypatch.setenv("LINKMILL_CACHE", str(tmp_path / "cache"))
