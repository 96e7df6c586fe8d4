"""The store of a server, reached through its `Store` service."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from pyoxigraph import QueryResultsFormat, QuerySolutions, parse_query_results

from linkmill.shared.errors import InputError
from linkmill.shared.inputs import InputLike, read_input
from linkmill.shared.rpc.channel import connect
from linkmill.shared.rpc.messages import to_fields
from linkmill.shared.rpc.status import raising_errors
from linkmill.shared.rpc.uploads import file_pieces, pieces
from linkmill.shared.store import Publication, Query, Store
from linkmill.v1.store_pb2 import BackupRequest, DescribeRequest, PublishRequest, QueryRequest, RestoreRequest
from linkmill.v1.store_pb2_grpc import StoreStub

DESCRIBE_SECONDS = 20


class RemoteStore(Store):
    def __init__(self, address: str) -> None:
        self._address = address
        self._channel = connect(address)
        self._stub = StoreStub(self._channel)

    @property
    def base_iri(self) -> str:
        with raising_errors(self._address, "Store"):
            return self._stub.Describe(DescribeRequest(), timeout=DESCRIBE_SECONDS).base_iri

    def publish(self, publication: Publication) -> None:
        with raising_errors(self._address, "Store"):
            self._stub.Publish(_requests(publication))

    def query(self, query: Query, output: IO[bytes]) -> str:
        media_type = ""
        with raising_errors(self._address, "Store"):
            for response in self._stub.Query(QueryRequest(**to_fields(query))):
                media_type = response.media_type
                output.write(response.data)
        return media_type

    @contextmanager
    def _ask(self, sparql: str) -> Iterator[QuerySolutions]:
        answer = io.BytesIO()
        # TSV keeps each term's type, and is the smallest format that does.
        self.query(Query(sparql, results_type=QueryResultsFormat.TSV.media_type), answer)
        solutions = parse_query_results(answer.getvalue(), QueryResultsFormat.TSV)
        if not isinstance(solutions, QuerySolutions):
            raise InputError("only a SELECT query has rows")
        yield solutions

    def backup(self, output: IO[bytes]) -> None:
        with raising_errors(self._address, "Store"):
            for response in self._stub.Backup(BackupRequest()):
                output.write(response.data)

    def restore(self, backup: InputLike, *, replace: bool = False, base_iri: str | None = None) -> None:
        file = read_input(backup).only_file()
        requests = (
            RestoreRequest(replace=replace, base_iri=base_iri, name=file.name, data=data)
            for data in file_pieces(file.path)
        )
        with raising_errors(self._address, "Store"):
            self._stub.Restore(requests)

    def close(self) -> None:
        self._channel.close()


def _requests(publication: Publication) -> Iterator[PublishRequest]:
    for action, graphs in (
        (PublishRequest.ACTION_REPLACE, publication.replace),
        (PublishRequest.ACTION_REMOVE, publication.remove),
        (PublishRequest.ACTION_ADD, publication.add),
    ):
        for graph in graphs:
            for block in graph.blocks() or [b""]:
                for piece in pieces(block):
                    yield PublishRequest(action=action, graph=graph.name, triples=piece)
    for name, version in publication.expects.items():
        yield PublishRequest(action=PublishRequest.ACTION_EXPECT, graph=name, version=version)
    yield PublishRequest(action=PublishRequest.ACTION_COMMIT)
