from .job import link
from .results import LinkSummary, ListSummary, Mapping
from .settings import LinkSettings, ListSettings

__all__ = ["LinkSettings", "LinkSummary", "ListSettings", "ListSummary", "Mapping", "link"]
