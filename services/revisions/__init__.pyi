from .job import track
from .results import InstanceRow, Stay, TrackedObject, TrackedPage, TrackSummary
from .settings import METHODS, TrackSettings

__all__ = ["METHODS", "InstanceRow", "Stay", "TrackSettings", "TrackSummary", "TrackedObject", "TrackedPage", "track"]
