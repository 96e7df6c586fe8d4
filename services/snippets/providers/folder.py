"""A folder of saved pages, as a provider."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import PurePosixPath
from typing import Any

from linkmill.services.snippets.pages import LARGEST_PAGE_BYTES, Document, Page, parse
from linkmill.services.snippets.providers.interface import Result
from linkmill.services.snippets.text.names import NameIndex
from linkmill.services.snippets.values import Entity
from linkmill.shared.errors import InputError
from linkmill.shared.inputs import Input, InputFile
from linkmill.shared.monitor import Monitor
from linkmill.shared.rdf.terms import mint

_HTML_ENDINGS = frozenset({".html", ".htm", ".xhtml", ".shtml"})
# A browser saves these beside a page. They are no pages, and no fault of the folder.
_ASSET_ENDINGS = frozenset(
    ".css .js .mjs .map .json .download .png .jpg .jpeg .gif .webp .avif .svg .ico .woff .woff2 .ttf .otf .eot "  # noqa: SIM905
    ".mp3 .mp4 .webm".split()
)


class FolderProvider:
    """Reads each file once for all the entities, and extracts only the pages that have one of their names."""

    def __init__(self, folder: Input, entities: Sequence[Entity], base_iri: str, monitor: Monitor[Any]) -> None:
        files = [file for file in folder.files if _ending(file) not in _ASSET_ENDINGS]
        self.pages_seen = len(files)
        self._pages: dict[str, Page] = {}
        self._results: dict[str, list[Result]] = defaultdict(list)
        names = NameIndex(entities)
        faults = []
        for done, file in enumerate(files):
            monitor.progress("Reading pages", done, len(files))
            try:
                document = _read(file)
            except InputError as error:
                faults.append(error)
                continue
            if keys := names.keys_in(document.words()):
                path = [folder.name, *file.name.split("/")] if folder.is_folder else [file.name]
                url = mint(base_iri, "page", *path)
                self._pages[url] = document.extract(url, datetime.now(UTC).replace(microsecond=0))
                for key in keys:
                    self._results[key].append(Result(url))
        self.pages_unreadable = len(faults)
        if len(faults) == len(files):
            cause = f" ({faults[0]})" if faults else ""
            raise InputError(f"{folder.shown}: no page can be read{cause}; --pages takes HTML and plain text")
        for fault in faults:
            monitor.note(f"skipped {fault}")

    def search(self, entity: Entity) -> Sequence[Result]:
        return self._results[entity.key]

    def retrieve(self, result: Result) -> Page:
        return self._pages[result.url]


def _read(file: InputFile) -> Document:
    try:
        with file.path.open("rb") as stream:
            data = stream.read(LARGEST_PAGE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{file.shown}: {error.strerror}") from None
    return parse(data, file.shown, is_html=_ending(file) in _HTML_ENDINGS)


def _ending(file: InputFile) -> str:
    return PurePosixPath(file.name).suffix.lower()
