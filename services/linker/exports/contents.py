"""What every format is written from."""

from collections.abc import Sequence
from dataclasses import dataclass

from linkmill.services.linker.results import LinkSummary, Mapping
from linkmill.shared.monitor import Report


@dataclass(frozen=True)
class Side:
    name: str
    scheme: str
    """Its IRI, which is also its name if a publisher gave it."""


@dataclass(frozen=True)
class Export:
    mapping_set: str
    """Its IRI."""
    source: Side
    target: Side
    justification: str
    """Of the links that no reviewer has decided, as SEMAPV names it."""
    mappings: Sequence[Mapping]
    license: str = ""
    """Its address, if the run was given one."""

    @classmethod
    def of(cls, report: Report[Mapping, LinkSummary], license: str = "") -> "Export":
        """From what `link` returns."""
        summary = report.summary
        source, target = (Side(each.name, each.scheme) for each in (summary.source, summary.target))
        return cls(summary.mapping_set, source, target, summary.justification, report.results, license)

    @property
    def title(self) -> str:
        return f"{self.source.name} to {self.target.name}"

    @property
    def links(self) -> list[Mapping]:
        return [each for each in self.mappings if each.status == "linked"]

    def justification_of(self, mapping: Mapping) -> str:
        return "ManualMappingCuration" if mapping.review_number else self.justification
