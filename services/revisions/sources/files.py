"""Send each input to the source that reads it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from linkmill.services.revisions.sources.folders import DatedFile, page_of
from linkmill.services.revisions.sources.mediawiki import NotAnExportError, read_dump
from linkmill.services.revisions.sources.snapshots import is_page, read_snapshots
from linkmill.services.revisions.sources.spool import Spool
from linkmill.shared.errors import ClashError, InputError
from linkmill.shared.inputs import Input
from linkmill.shared.monitor import Monitor

# Wikimedia names the parts of a dump like history1.xml-p1p812.bz2.
_DUMP_NAME = re.compile(r"\.xml(-p\d+p\d+)?(\.(zst|gz|bz2|xz|7z|zip))?$", re.I)


def read_inputs(inputs: Sequence[Input], name: str | None, spool: Spool, monitor: Monitor[Any]) -> None:
    """Spool all that can be read. What cannot is a problem, or an error if nothing else is left."""
    reading = _Reading(name, spool, monitor)
    for given in inputs:
        with reading.collecting():
            reading.take(given)
    reading.finish()


class _Reading:
    def __init__(self, name: str | None, spool: Spool, monitor: Monitor[Any]) -> None:
        self._name, self._spool, self._monitor = name, spool, monitor
        self._errors: list[InputError] = []
        self._pages: dict[str, list[DatedFile]] = {}
        self._origins: dict[str, Input] = {}  # of the pages

    @contextmanager
    def collecting(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._errors.append(error)

    def take(self, given: Input) -> None:
        pages = {file: page_of(file, given, self._name) for file in given.files if is_page(file)}
        dated = [page for page in pages.values() if page]
        self._keep(dated, given)
        others = [file for file in given.files if file not in pages]
        dumps = [file for file in others if not given.is_folder or _DUMP_NAME.search(file.name)]
        for dump in dumps:
            with self.collecting():
                try:
                    read_dump(dump, self._name, self._spool, self._monitor)
                except NotAnExportError:
                    if not dated:  # a saved site has its feeds and site maps
                        raise
        undated = [file for file, page in pages.items() if not page]
        errors = [
            InputError(f"{file.shown}: the name holds no date; rename it, such as to 2024-01-31.html")
            for file in undated
        ]
        if dated:
            self._errors += errors
        elif dumps and undated:
            self._monitor.note(f"{given.shown}: passed over the HTML files, since their names hold no date")
        elif undated:
            raise errors[0]
        elif not dumps:
            raise InputError(f"{given.shown}: the folder holds no dated HTML files and no MediaWiki exports")

    def finish(self) -> None:
        for snapshots in self._pages.values():
            with self.collecting():
                self._errors += read_snapshots(snapshots, self._spool, self._monitor)
        fatal = None if self._spool.contexts() or not self._errors else self._errors.pop()
        for error in self._errors:
            self._monitor.problem(str(error))
        if fatal:
            raise fatal

    def _keep(self, files: Sequence[DatedFile], given: Input) -> None:
        """Only `--name` joins the files of two inputs into one history."""
        known = {dated.file.path.resolve() for page in self._pages.values() for dated in page}
        for dated in files:
            if known and dated.file.path.resolve() in known:
                continue
            origin = self._origins.setdefault(dated.history, given)
            if origin is not given and dated.history != self._name:
                raise ClashError(
                    f'{origin.shown} and {given.shown} both hold a history named "{dated.history}"; '
                    "track each apart, with its own --name, or with the same --name if they are one"
                )
            self._pages.setdefault(dated.history, []).append(dated)
