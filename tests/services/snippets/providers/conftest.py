import pytest

from linkmill.services.snippets.providers import brave, mastodon
from linkmill.shared.fetch import robots
from tests.support.web import Site


@pytest.fixture(autouse=True)
def _own_cache_and_no_pauses(tmp_path, monkeypatch):
    monkeypatch.setenv("LINKMILL_CACHE", str(tmp_path / "cache"))
    for module, name in ((brave, "INTERVAL"), (mastodon, "INTERVAL"), (robots, "CRAWL_INTERVAL")):
        monkeypatch.setattr(module, name, 0.0)


@pytest.fixture
def web():
    """The pages that results lead to."""
    with Site() as started:
        yield started


@pytest.fixture
def api():
    """A provider."""
    with Site() as started:
        yield started
