"""Read folders of dated HTML files. Each folder is one page."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date, datetime
from itertools import combinations
from pathlib import PurePosixPath
from typing import Any

from linkmill.services.revisions.model import Context
from linkmill.services.revisions.sources.dates import dates_of
from linkmill.services.revisions.sources.documents import MAX_DOCUMENT_BYTES, html_entry, read_document
from linkmill.services.revisions.sources.folders import DatedFile
from linkmill.services.revisions.sources.spool import Spool
from linkmill.services.revisions.sources.wholeness import NOT_CUT, WHOLE, Ending, ending_of
from linkmill.shared.errors import InputError
from linkmill.shared.inputs import InputFile
from linkmill.shared.monitor import Monitor
from linkmill.shared.rdf.terms import storable

_SUFFIXES = (".html", ".htm", ".xhtml")
_WORD = re.compile(r"(?<![^\W_])[^\W\d_]{3,}(?![^\W_])")  # so neither AM and PM, nor a part of a digest
_MOST_NAMES_COMPARED = 100


def is_page(file: InputFile) -> bool:
    """A browser saves a page's frames and advertisements beside it, in NAME_files."""
    return file.name.lower().endswith(_SUFFIXES) and "_files/" not in file.name


def read_snapshots(snapshots: Sequence[DatedFile], spool: Spool, monitor: Monitor[Any]) -> list[InputError]:
    """Spool the snapshots of one page, and return what was wrong with the others."""
    context = Context(None, storable(snapshots[0].history))
    folder = str(PurePosixPath(snapshots[0].file.shown).parent)
    times = dates_of([snapshot.revision for snapshot in snapshots], folder)
    _refuse_several_pages(snapshots, times, folder)
    accepted = NOT_CUT if _never_closes(snapshots) else WHOLE
    errors = []
    for done, (time, snapshot) in enumerate(sorted(zip(times, snapshots, strict=True), key=lambda pair: pair[0])):
        monitor.progress(f"Reading {context}", done, len(snapshots))
        try:
            html = _read(snapshot.file, accepted)
        except InputError as error:
            errors.append(error)
        else:
            spool.add(html_entry(context, snapshot.revision, time, html, folder))
    return errors


def _refuse_several_pages(snapshots: Sequence[DatedFile], times: Sequence[datetime], folder: str) -> None:
    """Read as one page, fares-DATE.html and hours-DATE.html would delete each other's objects in turn."""
    days: defaultdict[str, set[date]] = defaultdict(set)
    for snapshot, time in zip(snapshots, times, strict=True):
        if words := _WORD.findall(snapshot.revision.casefold()):
            days["-".join(words)].add(time.date())
    commonest = sorted(days, key=lambda name: -len(days[name]))[:_MOST_NAMES_COMPARED]
    for one, other in combinations(commonest, 2):
        if 2 * len(days[one] & days[other]) > max(len(days[other]), 2):
            raise InputError(
                f'{folder}: "{one}" and "{other}" are saved on the same days, so they look like two pages; '
                "give each page a folder, or all its files one name beside the date"
            )


def _never_closes(snapshots: Sequence[DatedFile]) -> bool:
    """One file without `</html>` is cut off. Several, with none that has it, show the author's habit."""
    unclosed = 0
    for snapshot in snapshots:
        try:
            html = _read(snapshot.file, NOT_CUT)
        except InputError:
            continue
        if ending_of(html) in WHOLE:
            return False
        unclosed += 1
    return unclosed > 1


def _read(file: InputFile, accepted: Collection[Ending]) -> str:
    if file.path.stat().st_size > MAX_DOCUMENT_BYTES:
        raise InputError(f"{file.shown}: the file is larger than {MAX_DOCUMENT_BYTES >> 20} MB; split the page")
    return read_document(file.path.read_bytes(), file.shown, accepted)
