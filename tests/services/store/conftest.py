import pytest

from linkmill.shared.rpc.remote_store import RemoteStore
from linkmill.shared.store import Publication
from tests.support.graphs import graph
from tests.support.processes import Processes


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """The store service alone, with tight limits and two small graphs."""
    with Processes(tmp_path_factory.mktemp("server")) as processes:
        started = processes.serve("store", "--query-timeout", 4, "--query-memory", 300, "--query-result-size", 8)
        with RemoteStore(started.grpc) as store:
            store.publish(Publication(add=[graph("urn:a", ["ä"]), graph("urn:b", ["b"])]))
        yield started
