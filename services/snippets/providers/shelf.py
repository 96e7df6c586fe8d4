"""A run's pages: each extracted once, in Dask tasks if they are many, and kept on disk until an entity needs it."""

import os
import pickle
import tempfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Any, Self

import zstandard

from linkmill.services.snippets.markup import Block
from linkmill.services.snippets.pages import Page, parse
from linkmill.services.snippets.text.names import NameIndex
from linkmill.shared.cluster import Cluster
from linkmill.shared.errors import InputError, StorageError
from linkmill.shared.monitor import Monitor

# A task of a second or two: enough to outweigh starting a worker and sending the names with it.
_PAGES_PER_TASK, _BYTES_PER_TASK = 200, 8 * 2**20
_MOST_NOTES = 20


@dataclass(frozen=True)
class Source:
    """A page's bytes."""

    url: str
    shown: str
    data: bytes
    is_html: bool
    fetched_at: datetime
    is_cut: bool = False
    """The end is missing."""
    is_wanted: bool = False
    """Keep it, whatever names it has."""


@dataclass(frozen=True)
class Fault:
    """A page that cannot be read. Without an address, a damaged part of an archive."""

    url: str
    message: str
    is_gone: bool = False
    """The server says that there is no such page."""


@dataclass(frozen=True)
class Extracted:
    url: str
    keys: set[str]
    """Of the entities that it may name."""
    packed: bytes
    """Empty if it names no entity."""


def pack(page: Page) -> bytes:
    """Pages rest and travel packed. Only the run's own processes make and read these bytes."""
    rows = [(block.text, block.is_prose, block.is_main) for block in page.blocks]
    return zstandard.compress(pickle.dumps((replace(page, blocks=()), rows)), level=1)


def unpack(packed: bytes) -> Page:
    page, rows = pickle.loads(zstandard.decompress(packed))
    assert isinstance(page, Page)
    return replace(page, blocks=tuple(Block(*row) for row in rows))


def extract_all(names: NameIndex | None, sources: Sequence[Source | Fault]) -> list[Extracted | Fault]:
    """The task. With `names`, only the pages that have one of them are kept."""
    return [source if isinstance(source, Fault) else _extract(source, names) for source in sources]


def _extract(source: Source, names: NameIndex | None) -> Extracted | Fault:
    try:
        document = parse(source.data, source.shown, is_html=source.is_html)
    except InputError as error:
        return Fault(source.url, str(error))
    keys = names.keys_in(document.words()) if names else set()
    if names and not keys and not source.is_wanted:
        return Extracted(source.url, keys, b"")
    page = document.extract(source.url, source.fetched_at)
    return Extracted(source.url, keys, pack(replace(page, blocks=page.blocks[:-1]) if source.is_cut else page))


class Shelf:
    """Use it as a context manager. It tells the monitor of the pages that cannot be read, and counts them."""

    def __init__(self, cluster: Cluster | None, monitor: Monitor[Any]) -> None:
        """Without a cluster, the pages are extracted in this process."""
        self._map = cluster.map if cluster else map
        self._monitor = monitor
        self._places: dict[str, tuple[int, int]] = {}
        self._size = 0
        self.seen: set[str] = set()
        self.faults: dict[str, Fault] = {}

    def __enter__(self) -> Self:
        self._file = tempfile.TemporaryFile(prefix="linkmill-pages-")
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def __contains__(self, url: str) -> bool:
        return url in self._places

    def size(self, url: str) -> int:
        return self._places[url][1]

    def packed(self, url: str) -> bytes:
        start, size = self._places[url]
        return os.pread(self._file.fileno(), size, start)

    def add(
        self,
        sources: Iterable[Source | Fault],
        total: int | None,
        names: NameIndex | None = None,
        wanted: Collection[str] = (),
    ) -> dict[str, set[str]]:
        """Returns the entities that each page may name. A later source replaces an earlier one of its address."""
        marked = (replace(one, is_wanted=one.url in wanted) if isinstance(one, Source) else one for one in sources)
        keys = {}
        for outcomes in self._map(partial(extract_all, names), _batches(self._counted(marked, total))):
            for outcome in outcomes:
                if isinstance(outcome, Extracted):
                    self._keep(outcome)
                    keys[outcome.url] = outcome.keys
                elif not outcome.url:
                    self._monitor.problem(outcome.message)
                elif outcome.url not in self:
                    self.seen.add(outcome.url)
                    self.faults[outcome.url] = outcome
        return keys

    def tell_faults(self) -> None:
        for message in sorted(fault.message for fault in self.faults.values())[:_MOST_NOTES]:
            self._monitor.note(f"skipped {message}")
        if len(self.faults) > _MOST_NOTES:
            self._monitor.note(f"skipped {len(self.faults) - _MOST_NOTES:,} more pages that cannot be read")

    def _counted(self, sources: Iterable[Source | Fault], total: int | None) -> Iterator[Source | Fault]:
        for done, source in enumerate(sources):
            self._monitor.progress("Reading pages", done, total)
            yield source

    def _keep(self, page: Extracted) -> None:
        self.seen.add(page.url)
        self.faults.pop(page.url, None)
        self._places.pop(page.url, None)
        if not page.packed:
            return
        try:
            self._file.write(page.packed)
            self._file.flush()
        except OSError as error:
            raise StorageError(f"{tempfile.gettempdir()}: {error.strerror}; make room, or set TMPDIR") from None
        self._places[page.url] = (self._size, len(page.packed))
        self._size += len(page.packed)


def _batches(sources: Iterable[Source | Fault]) -> Iterator[list[Source | Fault]]:
    batch: list[Source | Fault] = []
    size = 0
    for source in sources:
        batch.append(source)
        size += len(source.data) if isinstance(source, Source) else 0
        if len(batch) == _PAGES_PER_TASK or size >= _BYTES_PER_TASK:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
