"""The matching methods by name."""

from collections.abc import Callable, Iterable

from linkmill.services.revisions.matching.matcher import Matcher
from linkmill.services.revisions.matching.paper import PaperMatcher
from linkmill.services.revisions.model import Instance
from linkmill.services.revisions.settings import Method, TrackSettings

MATCHERS: dict[Method, Callable[[Iterable[Instance], TrackSettings], Matcher]] = {"paper": PaperMatcher}
"""Each is given the distinct instances that it will meet, so that it can prepare their features once."""
