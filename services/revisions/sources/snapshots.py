"""Read folders of dated HTML files. Each folder is one page."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from linkmill.services.revisions.model import Context, Revision
from linkmill.services.revisions.page import Entry
from linkmill.services.revisions.sources.dates import dates_of, has_date
from linkmill.services.revisions.sources.spool import Spool
from linkmill.shared.errors import InputError
from linkmill.shared.inputs import Input, InputFile
from linkmill.shared.monitor import Monitor
from linkmill.shared.rdf.terms import storable
from linkmill.shared.text import decode

MAX_FILE_BYTES = 50 * 2**20

_SUFFIXES = (".html", ".htm", ".xhtml")
_TAG = re.compile(r"<[a-z!][^<>]*>", re.I)
_DOCUMENT_END = re.compile(r"</(?:body|html)\s*>", re.I)
_TABLE_TAG = re.compile(r"<(/?)table[\s>]", re.I)
_DOCUMENT_START = re.compile(r"<(?:body|html)[\s>]", re.I)


@dataclass(frozen=True)
class SnapshotFile:
    page: str
    revision: str  # the stem or folder name that holds the date
    file: InputFile


def is_html(file: InputFile) -> bool:
    return file.name.lower().endswith(_SUFFIXES)


def find_snapshots(given: Input, name: str | None, monitor: Monitor[Any]) -> list[SnapshotFile]:
    """Tell each HTML file's page and revision from its path."""
    if not given.is_folder and name is None:
        raise InputError(f"{given.shown}: name the folder of the dated HTML files, or name their page with --name")
    found, undated = [], []
    for file in filter(is_html, given.files):
        path = PurePosixPath(file.name)
        folders = path.parent.parts
        if any(folder.endswith("_files") for folder in folders):
            continue  # frames and advertisements, which a browser saves beside a page
        # In 2021-03-05/budget-2020.html the folder is the date; in 2021/2021-03-05.html, the stem.
        dated = [part for part in (path.stem, *folders[-1:]) if has_date(part)]
        revision = max(dated, key=lambda part: min(sum(map(str.isdigit, part)), len("YYYYMMDD")), default=None)
        if revision == path.stem:
            page = "/".join([name, *folders] if name else folders or [given.name])
            found.append(SnapshotFile(page, path.stem, file))
        elif revision:
            found.append(SnapshotFile("/".join([name or given.name, *folders[:-1], path.name]), folders[-1], file))
        else:
            undated.append(f"{file.shown}: the name holds no date; rename it, such as to 2024-01-31.html")
    if undated and not found:
        raise InputError(undated[0])
    for problem in undated:
        monitor.problem(problem)
    return found


def read_snapshots(snapshots: Sequence[SnapshotFile], spool: Spool, monitor: Monitor[Any]) -> list[InputError]:
    """Spool the snapshots of one page, and return what was wrong with the others."""
    context = Context(None, storable(snapshots[0].page))
    folder = str(PurePosixPath(snapshots[0].file.shown).parent)
    times = dates_of([snapshot.revision for snapshot in snapshots], folder)
    errors = []
    page_has_end_tags = False
    for done, (time, snapshot) in enumerate(sorted(zip(times, snapshots, strict=True), key=lambda pair: pair[0])):
        monitor.progress(f"Reading {context}", done, len(snapshots))
        try:
            html = _read(snapshot.file)
            has_end_tag = _DOCUMENT_END.search(html) is not None
            if not has_end_tag and (page_has_end_tags or _ends_in_table(html)) and _DOCUMENT_START.search(html):
                raise InputError(f"{snapshot.file.shown}: the file is cut off before </html>; save it again")
        except InputError as error:
            errors.append(error)
            continue
        page_has_end_tags |= has_end_tag
        text = html.encode()
        revision = Revision(storable(snapshot.revision), time, hashlib.sha256(text).hexdigest())
        spool.add(Entry(context, "html", revision, text, folder))
    return errors


def _read(file: InputFile) -> str:
    if file.path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{file.shown}: the file is larger than {MAX_FILE_BYTES // 2**20} MB; split the page")
    html = decode(file.path.read_bytes(), file.shown).replace("\r\n", "\n")
    if not _TAG.search(html):
        cause = "this is not HTML" if html.strip() else "the file is empty"
        raise InputError(f"{file.shown}: {cause}; save it again, or remove it")
    return html


def _ends_in_table(html: str) -> bool:
    return _TABLE_TAG.findall(html)[-1:] == [""]
