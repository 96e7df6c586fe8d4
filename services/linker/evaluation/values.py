"""What an evaluation is asked, and what it finds."""

from dataclasses import dataclass
from typing import get_args

from linkmill.services.linker.iota.settings import Measure
from linkmill.services.linker.settings import LinkSettings, Method
from linkmill.shared.errors import InputError

PAPERS_THRESHOLDS = tuple(percent / 100 for percent in range(50, 101, 5))


@dataclass(frozen=True)
class EvaluationSettings:
    link: LinkSettings = LinkSettings()  # noqa: RUF009  (it is frozen)
    """How the lists are read and translated. Its method, measure and threshold give way to those below."""
    methods: tuple[Method, ...] = (LinkSettings.method,)
    measures: tuple[Measure, ...] = get_args(Measure)
    """Those that `iota` tries."""
    thresholds: tuple[float, ...] = PAPERS_THRESHOLDS
    partial: bool = False
    """The known links cover only some sources, so judge no link of the others."""

    def __post_init__(self) -> None:
        if not (self.methods and self.measures and self.thresholds):
            raise InputError("an evaluation needs a method, a measure and a threshold")
        if not all(0 < threshold <= 1 for threshold in self.thresholds):
            raise InputError("each --threshold must be above 0 and at most 1")


@dataclass(frozen=True)
class Score:
    """How the links from one threshold compare with the known ones."""

    threshold: float | None
    """None for the links that a method chooses by itself."""
    links: int
    right: int
    known: int

    @property
    def precision(self) -> float:
        return self.right / self.links if self.links else 0.0

    @property
    def recall(self) -> float:
        return self.right / self.known

    @property
    def f1(self) -> float:
        return 2 * self.right / (self.links + self.known)


@dataclass(frozen=True)
class Trial:
    """One run of a method, or of one of `iota`'s measures."""

    method: Method
    measure: Measure | None
    scores: tuple[Score, ...]
    """By threshold, from the lowest. A method's own choice comes last."""
    headline: Score
    """The method's own choice. For a measure, the threshold with the best F1, which the known links chose."""
    seconds: float
    cpu_seconds: float | None
    """None if the work was done on other machines."""

    @property
    def name(self) -> str:
        return self.measure or self.method


@dataclass(frozen=True)
class UniqueLink:
    """A known link that one trial finds at its headline threshold, and no other at theirs."""

    found_by: str
    source: str
    target: str
    source_label: str
    target_label: str


@dataclass(frozen=True)
class Evaluation:
    source: str
    """The list's name. Likewise `target`."""
    target: str
    known: int
    trials: tuple[Trial, ...]
    """The best headline F1 first."""
    unique_links: tuple[UniqueLink, ...]
    """Empty if there is only one trial."""
