"""`linkmill track`."""

import heapq
import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

import click

from linkmill.services import revisions
from linkmill.services.cli.jobs import finish, run_job
from linkmill.services.cli.options import PATH, Command, Where, job_options, out_option
from linkmill.services.cli.output import ending_of, replacing
from linkmill.services.cli.terminal import print_table, say, suggest
from linkmill.services.revisions import METHODS, InstanceRow, TrackedPage, TrackSettings, TrackSummary
from linkmill.shared.inputs import read_input
from linkmill.shared.monitor import Monitor, Report

ENDINGS = (".csv",)
SHOWN_OBJECTS = 8


def _setting(flag: str, metavar: str, text: str) -> Callable[[Command], Command]:
    default = getattr(TrackSettings, flag.removeprefix("--").replace("-", "_"))
    return click.option(flag, metavar=metavar, default=default, help=text)


@click.command("track")
@click.argument("paths", metavar="PATH...", type=PATH, nargs=-1, required=True)
@out_option(ENDINGS, "a row for each object in each revision")
@click.option("--name", metavar="NAME", help="Store the history under this name, not the wiki's or the folder's.")
@click.option("--replace", is_flag=True, help="Drop what is stored of these pages, instead of adding to it.")
@click.option("--method", type=click.Choice(METHODS), default=TrackSettings.method, help="How to match objects.")
@_setting("--window", "N", "Compare with this many of an object's latest versions.")
@_setting("--decay", "0..1", "Multiply a similarity by this for each version of age.")
@_setting("--neighbourhood", "N", "Look this many positions away in the first stage.")
@_setting("--local-threshold", "0..1", "The least similarity in the first stage.")
@_setting("--strict-threshold", "0..1", "The least similarity in the second stage.")
@_setting("--relaxed-threshold", "0..1", "The least containment in the third stage.")
@job_options
def command(paths: tuple[Path, ...], out: Path | None, where: Where, **choices: Any) -> None:
    """Follow tables, lists and infoboxes through the revisions of their pages.

    A PATH is a MediaWiki export (XML: plain, zst, gz, bz2 or xz), a folder of one page's HTML files with
    a date in each name, or a folder of either. Revisions are added to those already stored.

    \b
    Examples:
      linkmill track pages-meta-history.xml.bz2
      linkmill track saved-pages/fares --out instances.csv
    """
    settings = TrackSettings(**choices)
    inputs = [read_input(path) for path in paths]

    def remote(server: str, monitor: Monitor[TrackedPage]) -> Report[TrackedPage, TrackSummary]:
        from linkmill.services.revisions.rpc import ROLE, TRACK
        from linkmill.shared.rpc.job_client import call_job

        return call_job(server, TRACK, settings, {ROLE: inputs}, monitor)

    with _opened(out) as file:
        results = _Results(file)
        report = run_job(
            where,
            local=lambda store, monitor: revisions.track(inputs, store, settings, monitor=monitor),
            remote=remote,
            on_results=results.take,
        )
    _summarise(report.summary, results.most_changed)
    if out:
        say("", f"Wrote {out}.")
    if report.summary.versions:
        suggest(*(f"linkmill query --example track-{name}{where.flags()}" for name in ("objects", "changes")))
    finish(report)


class _Changed(NamedTuple):
    versions: int
    page: str
    kind: str
    name: str


class _Results:
    """Takes the pages as they come, since a dump's results need not fit in memory."""

    def __init__(self, file: IO[str] | None) -> None:
        self._file = file
        self.most_changed: list[_Changed] = []
        self._write(iter([InstanceRow._fields]))

    def take(self, pages: Sequence[TrackedPage]) -> None:
        changed = [
            _Changed(tracked.versions, page.context, tracked.kind, tracked.stays[-1].name)
            for page in pages
            for tracked in page.objects
        ]
        self.most_changed = heapq.nlargest(SHOWN_OBJECTS, self.most_changed + changed)
        self._write(row for page in pages for row in page.instances())

    def _write(self, rows: Iterator[Sequence[Any]]) -> None:
        if self._file and (first := next(rows, None)):
            from linkmill.shared.tabular import write_csv

            write_csv(self._file, first, rows)


@contextmanager
def _opened(out: Path | None) -> Iterator[IO[str] | None]:
    if out is None:
        yield None
        return
    ending_of(out, ENDINGS)
    with replacing(out) as file:
        text = io.TextIOWrapper(file, encoding="utf-8", newline="")
        try:
            yield text
        finally:
            text.detach()  # flushes, and leaves the closing to `replacing`


def _summarise(summary: TrackSummary, most_changed: list[_Changed]) -> None:
    remarks = []
    if summary.new_revisions != summary.revisions:
        remarks.append(f"{summary.new_revisions:,} new")
    if summary.hidden_revisions:
        remarks.append(f"{summary.hidden_revisions:,} without text")
    read = f"{_count(summary.pages, 'page')} through {_count(summary.revisions, 'revision')}"
    say(f"Tracked {read} ({', '.join(remarks)})." if remarks else f"Tracked {read}.")
    if not summary.versions:
        say("Found no tables, lists or infoboxes.")
        return
    say(
        f"Found {_count(summary.tables, 'table')}, {_count(summary.lists, 'list')} and "
        f"{_count(summary.infoboxes, 'infobox', 'es')}, in {_count(summary.versions, 'version')}. Most changed:",
        "",
    )
    print_table(_Changed._fields, most_changed)


def _count(number: int, noun: str, ending: str = "s") -> str:
    return f"{number:,} {noun}{'' if number == 1 else ending}"
