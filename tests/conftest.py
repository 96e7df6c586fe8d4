import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from linkmill.services.store import open_store
from tests.support.processes import Processes, run_linkmill
from tests.support.rdf import assert_conforms

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A developer's own settings must not reach the tests. The cache stays, so that a model is converted once.
for variable in [name for name in os.environ if name.startswith("LINKMILL_")]:
    if variable not in ("LINKMILL_CORPUS", "LINKMILL_CACHE"):
        del os.environ[variable]
# No test may ask the real Wikipedia, which a harvest does by default.
os.environ["LINKMILL_WIKIPEDIA"] = "none"


@pytest.fixture(scope="session")
def corpus():
    """The folder of real data."""
    if not os.environ.get("LINKMILL_CORPUS"):
        pytest.skip("needs real data: set LINKMILL_CORPUS to its folder")
    return Path(os.environ["LINKMILL_CORPUS"]).resolve(strict=True)


@pytest.fixture
def store(tmp_path):
    """An empty store, in the folder that the `linkmill` fixture uses too."""
    with open_store(tmp_path / "linkmill-data") as opened:
        yield opened


@pytest.fixture
def linkmill(tmp_path):
    """Runs the command in the test's folder, and checks its exit status: `linkmill("query", "ASK {}", status=0)`."""
    return lambda *arguments, **options: run_linkmill(*arguments, cwd=tmp_path, **options)


@pytest.fixture
def processes(tmp_path):
    """Starts real servers and Dask clusters on loopback, and ends them after the test."""
    with Processes(tmp_path) as started:
        yield started


@pytest.fixture
def conforms():
    """`conforms(store)` asserts all that holds for whatever the jobs publish."""
    return assert_conforms
