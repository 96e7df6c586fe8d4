"""What every matching method offers."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from linkmill.services.revisions.model import Instance


class Match(NamedTuple):
    number: int  # objects are numbered from 0 as they appear
    score: float | None  # None for a new object


class Matcher(Protocol):
    """Follows the objects of one kind on one page. It is online: no later revision changes a decision."""

    def match(self, instances: Sequence[Instance]) -> list[Match]:
        """The object of each instance of the next revision that differs from the one before."""
