"""The store of a server, reached through its `Store` service."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from pyoxigraph import QueryResultsFormat, QuerySolutions, parse_query_results

from linkmill.shared.errors import InputError
from linkmill.shared.inputs import InputLike, read_input
from linkmill.shared.rpc.channel import Server
from linkmill.shared.rpc.messages import to_fields
from linkmill.shared.rpc.method import Method
from linkmill.shared.rpc.uploads import file_pieces, pieces
from linkmill.shared.store import Publication, Query, Store
from linkmill.v1.store_pb2 import (
    DESCRIPTOR,
    BackupRequest,
    DescribeRequest,
    PublishRequest,
    QueryRequest,
    RestoreRequest,
)

METHODS = DESCRIPTOR.services_by_name["Store"].methods_by_name
DESCRIBE, QUERY, BACKUP = (Method(METHODS[name]) for name in ("Describe", "Query", "Backup"))
PUBLISH, RESTORE = (Method(METHODS[name], erases=True) for name in ("Publish", "Restore"))


class RemoteStore(Store):
    def __init__(self, server: Server | str) -> None:
        self._server = Server.of(server)
        self._channel = self._server.connect()

    @property
    def base_iri(self) -> str:
        with DESCRIBE.calling(self._server, self._channel) as describe:
            return str(describe(DescribeRequest()).base_iri)

    def _publish(self, publication: Publication) -> None:
        with PUBLISH.calling(self._server, self._channel) as publish:
            publish(_requests(publication))

    def query(self, query: Query, output: IO[bytes]) -> str:
        media_type = ""
        with QUERY.calling(self._server, self._channel) as ask:
            for response in ask(QueryRequest(**to_fields(query))):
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
        with BACKUP.calling(self._server, self._channel) as backup:
            for response in backup(BackupRequest()):
                output.write(response.data)

    def restore(self, backup: InputLike, *, replace: bool = False, base_iri: str | None = None) -> None:
        file = read_input(backup).only_file()
        with RESTORE.calling(self._server, self._channel) as restore:
            restore(
                RestoreRequest(replace=replace, base_iri=base_iri, name=file.name, data=data)
                for data in file_pieces(file.path)
            )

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
