"""The `Store` service."""

import asyncio
from collections.abc import AsyncIterator
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import grpc

from linkmill.services.store.hosted import HostedStore
from linkmill.shared.errors import InputError, LimitError
from linkmill.shared.rdf.graph import Graph
from linkmill.shared.rpc.messages import from_message
from linkmill.shared.rpc.status import Context, answers_errors
from linkmill.shared.rpc.uploads import CHUNK_BYTES, Spool, pieces
from linkmill.shared.store import Publication, Query
from linkmill.shared.version import version
from linkmill.v1 import store_pb2 as pb
from linkmill.v1.job_pb2 import FileChunk
from linkmill.v1.store_pb2_grpc import StoreServicer, add_StoreServicer_to_server

MOST_PUBLICATION_BYTES = 16 << 30


def register(server: grpc.aio.Server, store: HostedStore) -> str:
    add_StoreServicer_to_server(_Store(store), server)
    server.add_insecure_port(f"unix:{store.socket}")
    return str(pb.DESCRIPTOR.services_by_name["Store"].full_name)


class _Store(StoreServicer):
    def __init__(self, store: HostedStore) -> None:
        self._store = store

    @answers_errors
    async def Describe(self, request: pb.DescribeRequest, context: Context) -> pb.DescribeResponse:
        return pb.DescribeResponse(base_iri=self._store.base_iri, software_version=version())

    @answers_errors
    async def Query(self, request: pb.QueryRequest, context: Context) -> AsyncIterator[pb.QueryResponse]:
        answer = await self._store.pool.answer(from_message(request, Query))
        for piece in pieces(answer.body):
            yield pb.QueryResponse(media_type=answer.media_type, data=piece)

    @answers_errors
    async def Publish(self, requests: AsyncIterator[pb.PublishRequest], context: Context) -> pb.PublishResponse:
        await asyncio.to_thread(self._store.publish, await _gather(requests))
        return pb.PublishResponse()

    @answers_errors
    async def Backup(self, request: pb.BackupRequest, context: Context) -> AsyncIterator[pb.BackupResponse]:
        with TemporaryFile() as file:
            await asyncio.to_thread(self._store.backup, file)
            file.seek(0)
            while data := file.read(CHUNK_BYTES):
                yield pb.BackupResponse(data=data)

    @answers_errors
    async def Restore(self, requests: AsyncIterator[pb.RestoreRequest], context: Context) -> pb.RestoreResponse:
        with TemporaryDirectory(prefix="linkmill-upload-") as folder:
            spool, first = Spool(Path(folder), ["backup"]), None
            async for request in requests:
                first = first or request
                spool.write(FileChunk(role="backup", name=first.name or "backup", data=request.data))
            if first is None:
                raise InputError("the call ended before its settings were sent")
            backup = spool.uploads().one("backup")
            await asyncio.to_thread(self._store.restore, backup, replace=first.replace, base_iri=first.base_iri or None)
        return pb.RestoreResponse()


async def _gather(requests: AsyncIterator[pb.PublishRequest]) -> Publication:
    actions = pb.PublishRequest
    graphs: dict[int, dict[str, Graph]] = {
        actions.ACTION_REPLACE: {},
        actions.ACTION_ADD: {},
        actions.ACTION_REMOVE: {},
    }
    expects, size = {}, 0
    async for request in requests:
        if (size := size + request.ByteSize()) > MOST_PUBLICATION_BYTES:
            raise LimitError(f"a publication may hold at most {MOST_PUBLICATION_BYTES >> 30} GiB")
        if request.action in graphs:
            graphs[request.action].setdefault(request.graph, Graph(request.graph)).extend(request.triples)
        elif request.action == actions.ACTION_EXPECT:
            expects[request.graph] = request.version
        elif request.action == actions.ACTION_COMMIT:
            replace, add, remove = (list(by_name.values()) for by_name in graphs.values())
            return Publication(replace, add, remove, expects)
        else:
            raise InputError("each message of a publication needs an action")
    raise InputError("the publication ended without ACTION_COMMIT, so nothing was stored")
