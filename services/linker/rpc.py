"""The `ClassificationLinker` service."""

from collections.abc import AsyncIterator

import grpc

from linkmill.services import linker
from linkmill.services.linker.results import LinkSummary, Mapping
from linkmill.services.linker.settings import LinkSettings
from linkmill.shared.encoder import DEFAULT_ENCODER
from linkmill.shared.monitor import Monitor, Report
from linkmill.shared.rpc.hosting import Hosting
from linkmill.shared.rpc.job import Job, Uploads
from linkmill.shared.rpc.job_server import serve_job
from linkmill.shared.rpc.status import Context, answers_errors
from linkmill.v1 import linker_pb2 as pb
from linkmill.v1.linker_pb2_grpc import ClassificationLinkerServicer, add_ClassificationLinkerServicer_to_server

_SERVICE = pb.DESCRIPTOR.services_by_name["ClassificationLinker"]
LINK = Job(_SERVICE.methods_by_name["Link"], LinkSettings, Mapping, LinkSummary, roles=("source", "target"))


def register(server: grpc.aio.Server, hosting: Hosting) -> str:
    add_ClassificationLinkerServicer_to_server(_ClassificationLinker(hosting), server)
    return str(_SERVICE.full_name)


class _ClassificationLinker(ClassificationLinkerServicer):
    def __init__(self, hosting: Hosting) -> None:
        self._hosting = hosting

    @answers_errors
    async def Link(self, requests: AsyncIterator[pb.LinkRequest], context: Context) -> AsyncIterator[pb.LinkResponse]:
        async for response in serve_job(LINK, requests, self._run):
            yield response

    def _run(self, settings: LinkSettings, uploads: Uploads, monitor: Monitor[Mapping]) -> Report[Mapping, LinkSummary]:
        return linker.link(
            uploads.one("source"),
            uploads.one("target"),
            self._hosting.store,
            settings,
            default_encoder=self._hosting.encoder or DEFAULT_ENCODER,
            scheduler=self._hosting.scheduler,
            monitor=monitor,
        )
