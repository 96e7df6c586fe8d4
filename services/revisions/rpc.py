"""The `RevisionMatcher` service."""

from collections.abc import AsyncIterator

import grpc

from linkmill.services import revisions
from linkmill.services.revisions.results import TrackedPage, TrackSummary
from linkmill.services.revisions.settings import TrackSettings
from linkmill.shared.monitor import Monitor, Report
from linkmill.shared.rpc.hosting import Hosting
from linkmill.shared.rpc.job import Job, Uploads
from linkmill.shared.rpc.job_server import serve_job
from linkmill.shared.rpc.status import Context, answers_errors
from linkmill.v1 import revisions_pb2 as pb
from linkmill.v1.revisions_pb2_grpc import RevisionMatcherServicer, add_RevisionMatcherServicer_to_server

_SERVICE = pb.DESCRIPTOR.services_by_name["RevisionMatcher"]
ROLE = "history"
TRACK = Job(_SERVICE.methods_by_name["Track"], TrackSettings, TrackedPage, TrackSummary, roles=(ROLE,))


def register(server: grpc.aio.Server, hosting: Hosting) -> str:
    add_RevisionMatcherServicer_to_server(_RevisionMatcher(hosting), server)
    return str(_SERVICE.full_name)


class _RevisionMatcher(RevisionMatcherServicer):
    def __init__(self, hosting: Hosting) -> None:
        self._hosting = hosting

    @answers_errors
    async def Track(
        self, requests: AsyncIterator[pb.TrackRequest], context: Context
    ) -> AsyncIterator[pb.TrackResponse]:
        async for response in serve_job(TRACK, requests, self._run):
            yield response

    def _run(
        self, settings: TrackSettings, uploads: Uploads, monitor: Monitor[TrackedPage]
    ) -> Report[TrackedPage, TrackSummary]:
        return revisions.track(uploads.all(ROLE), self._hosting.store, settings, monitor=monitor)
