"""The `RevisionMatcher` service."""

from functools import partial

import grpc

from linkmill.services import revisions
from linkmill.services.revisions.histories import rpc as histories
from linkmill.services.revisions.results import TrackedPage, TrackSummary
from linkmill.services.revisions.settings import TrackSettings
from linkmill.shared.monitor import Monitor, Report
from linkmill.shared.rpc.hosting import Hosting
from linkmill.shared.rpc.job import Job, Uploads
from linkmill.shared.rpc.service import add_service
from linkmill.v1 import revisions_pb2 as pb

_SERVICE = pb.DESCRIPTOR.services_by_name["RevisionMatcher"]
ROLE = "history"
TRACK = Job(_SERVICE.methods_by_name["Track"], TrackSettings, TrackedPage, TrackSummary, roles=(ROLE,))


def register(server: grpc.aio.Server, hosting: Hosting) -> str:
    return add_service(server, {TRACK: partial(_track, hosting), **histories.functions(hosting.store)})


def _track(
    hosting: Hosting, settings: TrackSettings, uploads: Uploads, monitor: Monitor[TrackedPage]
) -> Report[TrackedPage, TrackSummary]:
    return revisions.track(uploads.all(ROLE), hosting.store, settings, monitor=monitor)
