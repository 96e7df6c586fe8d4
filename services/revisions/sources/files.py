"""Send each input to the source that reads it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from linkmill.services.revisions.sources.mediawiki import read_dump
from linkmill.services.revisions.sources.snapshots import SnapshotFile, find_snapshots, is_html, read_snapshots
from linkmill.services.revisions.sources.spool import Spool
from linkmill.shared.errors import InputError
from linkmill.shared.inputs import Input, InputFile
from linkmill.shared.monitor import Monitor

# Wikimedia names the parts of a dump like history1.xml-p1p812.bz2.
_DUMP_NAME = re.compile(r"\.xml(-p\d+p\d+)?(\.(zst|gz|bz2|xz|7z|zip))?$", re.I)


def read_inputs(inputs: Sequence[Input], name: str | None, spool: Spool, monitor: Monitor[Any]) -> None:
    """Spool all that can be read. What cannot is a problem, or an error if nothing else is left."""
    errors: list[InputError] = []
    pages: defaultdict[str, list[SnapshotFile]] = defaultdict(list)
    for given in inputs:
        with _collecting(errors):
            snapshots = find_snapshots(given, name, monitor) if any(map(is_html, given.files)) else []
            for snapshot in snapshots:
                pages[snapshot.page].append(snapshot)
            for dump in [] if snapshots else _dumps(given):
                with _collecting(errors):
                    read_dump(dump, name, spool, monitor)
    for snapshots in pages.values():
        with _collecting(errors):
            errors += read_snapshots(snapshots, spool, monitor)
    fatal = None if spool.contexts() or not errors else errors.pop()
    for error in errors:
        monitor.problem(str(error))
    if fatal:
        raise fatal


def _dumps(given: Input) -> list[InputFile]:
    dumps = [file for file in given.files if not given.is_folder or _DUMP_NAME.search(file.name)]
    if not dumps:
        raise InputError(f"{given.shown}: the folder holds no dated HTML files and no MediaWiki exports")
    return dumps


@contextmanager
def _collecting(errors: list[InputError]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        errors.append(error)
