"""Read folders of dated HTML files. Each folder is one page."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

from linkmill.services.revisions.model import Context, Revision
from linkmill.services.revisions.page import Entry
from linkmill.services.revisions.sources.dates import dates_of
from linkmill.services.revisions.sources.folders import DatedFile
from linkmill.services.revisions.sources.spool import Spool
from linkmill.services.revisions.sources.wholeness import ending_of
from linkmill.shared.errors import InputError
from linkmill.shared.inputs import InputFile
from linkmill.shared.monitor import Monitor
from linkmill.shared.rdf.terms import storable
from linkmill.shared.text import decode

MAX_FILE_BYTES = 50 * 2**20

_SUFFIXES = (".html", ".htm", ".xhtml")
_TAG = re.compile(r"<[a-z!][^<>]*>", re.I)


def is_page(file: InputFile) -> bool:
    """A browser saves a page's frames and advertisements beside it, in NAME_files."""
    return file.name.lower().endswith(_SUFFIXES) and "_files/" not in file.name


def read_snapshots(snapshots: Sequence[DatedFile], spool: Spool, monitor: Monitor[Any]) -> list[InputError]:
    """Spool the snapshots of one page, and return what was wrong with the others."""
    context = Context(None, storable(snapshots[0].history))
    folder = str(PurePosixPath(snapshots[0].file.shown).parent)
    times = dates_of([snapshot.revision for snapshot in snapshots], folder)
    errors = []
    never_closes = _never_closes(snapshots)
    for done, (time, snapshot) in enumerate(sorted(zip(times, snapshots, strict=True), key=lambda pair: pair[0])):
        monitor.progress(f"Reading {context}", done, len(snapshots))
        try:
            html = _read(snapshot.file)
            if (ending := ending_of(html)) == "cut" or (ending == "unclosed" and not never_closes):
                raise InputError(
                    f"{snapshot.file.shown}: the file is cut off; save it again, or end it with </html> if it is whole"
                )
        except InputError as error:
            errors.append(error)
            continue
        text = html.encode()
        revision = Revision(storable(snapshot.revision), time, hashlib.sha256(text).hexdigest())
        spool.add(Entry(context, "html", revision, text, folder))
    return errors


def _never_closes(snapshots: Sequence[DatedFile]) -> bool:
    """One file without `</html>` is cut off. Several, with none that has it, show the author's habit."""
    unclosed = 0
    for snapshot in snapshots:
        try:
            ending = ending_of(_read(snapshot.file))
        except InputError:
            continue
        if ending in ("closed", "open"):
            return False
        unclosed += ending == "unclosed"
    return unclosed > 1


def _read(file: InputFile) -> str:
    if file.path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{file.shown}: the file is larger than {MAX_FILE_BYTES // 2**20} MB; split the page")
    html = decode(file.path.read_bytes(), file.shown).replace("\r\n", "\n")
    if not _TAG.search(html):
        cause = "this is not HTML" if html.strip() else "the file is empty"
        raise InputError(f"{file.shown}: {cause}; save it again, or remove it")
    return html
