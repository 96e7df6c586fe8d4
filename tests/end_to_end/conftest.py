import pytest

from linkmill.services.store import open_store
from tests.support.processes import run_linkmill


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """What `linkmill demo` printed, and the store that it made."""
    folder = tmp_path_factory.mktemp("demo")
    printed = run_linkmill("demo", cwd=folder).stdout
    with open_store(folder / "linkmill-data", create=False) as store:
        yield printed, store
