"""The pages in a folder or a WARC file, as bytes."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import PurePosixPath
from zlib import crc32

from linkmill.services.snippets.pages import HTML_TYPES, LARGEST_PAGE_BYTES, PAGE_TYPES
from linkmill.services.snippets.providers.shelf import Fault, Source
from linkmill.shared.inputs import Input, InputFile
from linkmill.shared.rdf.terms import mint
from linkmill.shared.warc import is_warc, read_captures

_HTML_ENDINGS = frozenset({".html", ".htm", ".xhtml", ".shtml"})
# A browser saves these beside a page. They are no pages, and no fault of the folder.
_ASSET_ENDINGS = frozenset(
    ".css .js .mjs .map .json .download .png .jpg .jpeg .gif .webp .avif .svg .ico .woff .woff2 .ttf .otf .eot "  # noqa: SIM905
    ".mp3 .mp4 .webm .cdx .cdxj".split()
)


def folder_iri(saved: Input, base_iri: str) -> str:
    """What the IRIs of the files are under."""
    return mint(base_iri, "page", *([saved.name] if saved.is_folder else []))


def saved_pages(saved: Input, base_iri: str) -> Iterator[Source | Fault]:
    now = datetime.now(UTC).replace(microsecond=0)
    for file in saved.files:
        if not is_warc(file) and _ending(file) not in _ASSET_ENDINGS:
            yield _read(file, mint(folder_iri(saved, base_iri), *file.name.split("/")), now)
    if archives := [file for file in saved.files if is_warc(file)]:
        yield from _captured(archives)


def _read(file: InputFile, url: str, now: datetime) -> Source | Fault:
    try:
        with file.path.open("rb") as stream:
            data = stream.read(min(LARGEST_PAGE_BYTES, file.path.stat().st_size) + 1)
    except OSError as error:
        return Fault(url, f"{file.shown}: {error.strerror}")
    return Source(url, file.shown, data, _ending(file) in _HTML_ENDINGS, now)


def _captured(archives: Sequence[InputFile]) -> Iterator[Source | Fault]:
    """A newer capture of an address replaces the older one, unless it has the same bytes."""
    from linkmill.services.snippets.providers.answers import page_iri  # it imports the HTTP client

    damage: list[str] = []
    newest: dict[str, tuple[datetime, int]] = {}
    for capture in read_captures(archives, damage.append, PAGE_TYPES):
        url = page_iri(capture.url)
        if not url or capture.status != 200 or url.endswith("/robots.txt"):
            continue
        checksum, earlier = crc32(capture.body), newest.get(url)
        if earlier and capture.time < earlier[0]:
            continue
        newest[url] = (capture.time, checksum)
        if not earlier or checksum != earlier[1]:
            is_html = capture.media_type in HTML_TYPES
            yield Source(url, f"{capture.shown}: {url}", capture.body, is_html, capture.time, capture.is_cut)
    yield from (Fault("", message) for message in damage)


def _ending(file: InputFile) -> str:
    return PurePosixPath(file.name).suffix.lower()
