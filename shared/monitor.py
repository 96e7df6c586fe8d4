"""How a running job speaks to its caller."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from linkmill.shared.errors import CancelledError, one_line

Result = TypeVar("Result")
Summary = TypeVar("Summary")


@dataclass(frozen=True)
class Report(Generic[Result, Summary]):
    """What a job returns."""

    run: str
    """The IRI of the run's record, or "" for a job that stores nothing."""
    summary: Summary
    results: list[Result]
    """Empty if the monitor took the results as they came."""
    notes: list[str]
    problems: list[str]
    """The parts of the input that could not be read. The results cover the rest."""


class Monitor(Generic[Result]):
    """Hears from a job. This one prints nothing and keeps the results; override the `on_` methods to stream."""

    def __init__(self) -> None:
        self._run = ""
        self._results: list[Result] = []
        self._notes: list[str] = []
        self._problems: list[str] = []
        self._cancelled = False

    def cancel(self) -> None:
        """Stop the job at its next step. Any thread may call this."""
        self._cancelled = True

    def check(self) -> None:
        """Raise if the job was cancelled. Progress and results check too."""
        if self._cancelled:
            raise CancelledError("the job was cancelled")

    def started(self, run: str) -> None:
        self._run = run
        self.on_start(run)

    def progress(self, stage: str, done: int = 0, total: int | None = None) -> None:
        """`stage` is a few words, such as "Encoding labels". Cheap enough to call for every item."""
        self.check()
        self.on_progress(stage, done, total)

    def note(self, text: str) -> None:
        """Tell of a choice that was made for the user, such as which column holds the labels."""
        self._notes.append(line := one_line(text))
        self.on_note(line)

    def problem(self, text: str) -> None:
        """Tell of a part of the input that could not be read. The job goes on, and the command exits with 3."""
        self._problems.append(line := one_line(text))
        self.on_problem(line)

    def results(self, results: Sequence[Result]) -> None:
        self.check()
        self.on_results(results)

    def report(self, summary: Summary) -> Report[Result, Summary]:
        return Report(self._run, summary, self._results, self._notes, self._problems)

    def on_start(self, run: str) -> None:
        """The run has its IRI."""

    def on_progress(self, stage: str, done: int, total: int | None) -> None:
        """`done` of `total` steps of a stage are done. The total is None while it is unknown."""

    def on_note(self, text: str) -> None:
        """See `note`."""

    def on_problem(self, text: str) -> None:
        """See `problem`."""

    def on_results(self, results: Sequence[Result]) -> None:
        """More results are ready. By default they are kept for the report."""
        self._results.extend(results)
