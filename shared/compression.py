"""Unpack a file as it is read. Its first bytes tell the format, whatever its name."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from typing import BinaryIO, Protocol

import zstandard

# A wiki's history is the most repetitive real input: the best-packed one that was measured unpacks 525-fold.
MAX_RATIO = 5000
FREE_BYTES = 256 * 2**20
CHUNK_BYTES = 2**15


class DamageError(Exception):
    """The packed data is cut off, corrupt or without end. The caller knows the file and the place."""


class _Stream(Protocol):
    def read1(self, size: int, /) -> bytes: ...


def _open_zstd(file: BinaryIO) -> _Stream:
    # Wikiteam packs its dumps with --long=31, which a reader must allow.
    return zstandard.ZstdDecompressor(max_window_size=2**31).stream_reader(file, read_across_frames=True)


_OPENERS: dict[bytes, Callable[[BinaryIO], _Stream]] = {
    b"\x28\xb5\x2f\xfd": _open_zstd,
    b"\x50\x2a\x4d\x18": _open_zstd,  # the skippable frame with which pzstd begins
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}


def unpacked(file: io.BufferedReader) -> Iterator[bytes]:
    """The bytes of a plain, zst, gz, bz2 or xz file, in chunks."""
    start = file.peek()
    stream = next((opener(file) for magic, opener in _OPENERS.items() if start.startswith(magic)), file)
    size = 0
    chunk = b""
    failure = None
    try:
        while piece := stream.read1(CHUNK_BYTES):  # read() would drop what it had unpacked before any damage
            size += len(piece)
            if size > FREE_BYTES:
                check_ratio(size, file.tell())
            if len(chunk := chunk + piece) >= CHUNK_BYTES:
                yield chunk
                chunk = b""
    except (EOFError, OSError, zlib.error, lzma.LZMAError, zstandard.ZstdError) as error:
        failure = DamageError(str(error))
    if chunk:
        yield chunk
    if failure:
        raise failure


def check_ratio(unpacked_bytes: int, packed_bytes: int) -> None:
    if unpacked_bytes > FREE_BYTES + MAX_RATIO * packed_bytes:
        raise DamageError(f"it unpacks to more than {MAX_RATIO:,} times its size")
