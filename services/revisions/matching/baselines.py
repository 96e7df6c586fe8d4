"""The paper's two baselines (section V-B)."""

from collections.abc import Sequence

from linkmill.services.revisions.matching.likeness import schema_of
from linkmill.services.revisions.matching.matcher import Match
from linkmill.services.revisions.matching.paper import PaperMatcher
from linkmill.services.revisions.matching.roster import Roster
from linkmill.services.revisions.model import Instance


class PositionMatcher:
    """An instance is the object that last stood at its position. On a portal, that is its rank by name."""

    def match(self, roster: Roster, instances: Sequence[Instance]) -> dict[int, Match]:
        return {number: Match(number, 1.0) for number in range(min(len(instances), len(roster.known)))}


class SchemaMatcher(PaperMatcher):
    """The paper's stages on header cells or infobox keys alone. Lists have neither, so only the tie-breaks tell."""

    def _texts(self, instance: Instance) -> tuple[str, Sequence[str]]:
        return "", schema_of(instance.content)
