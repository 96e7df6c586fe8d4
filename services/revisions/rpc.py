"""The `RevisionMatcher` service."""

from functools import partial

from linkmill.services import revisions
from linkmill.services.revisions.histories import rpc as histories
from linkmill.services.revisions.results import TrackedPage, TrackSummary
from linkmill.services.revisions.settings import TrackSettings
from linkmill.services.revisions.sources.access import WebAccess
from linkmill.shared.monitor import Monitor, Report
from linkmill.shared.rpc.hosting import Hosting
from linkmill.shared.rpc.job import Job, Uploads
from linkmill.shared.rpc.service import Functions
from linkmill.v1 import revisions_pb2 as pb

_SERVICE = pb.DESCRIPTOR.services_by_name["RevisionMatcher"]
ROLE = "history"
TRACK = Job(_SERVICE.methods_by_name["Track"], TrackSettings, TrackedPage, TrackSummary, roles=(ROLE,))


def functions(hosting: Hosting) -> Functions:
    return {TRACK: partial(_track, hosting), **histories.functions(hosting.store)}


def _track(
    hosting: Hosting, settings: TrackSettings, uploads: Uploads, monitor: Monitor[TrackedPage]
) -> Report[TrackedPage, TrackSummary]:
    web = WebAccess(allowed_hosts=hosting.allowed_hosts, trusts_urls=False)
    return revisions.track(
        uploads.all(ROLE), hosting.store, settings, web=web, scheduler=hosting.scheduler, monitor=monitor
    )
