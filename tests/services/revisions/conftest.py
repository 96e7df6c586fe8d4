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
