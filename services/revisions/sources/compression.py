"""Unpack a file as it is read. Its first bytes tell the format, whatever its name."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable
from typing import BinaryIO, Protocol

import zstandard

from linkmill.shared.errors import InputError


class Stream(Protocol):
    def read(self, size: int, /) -> bytes: ...


def _open_zstd(file: BinaryIO) -> Stream:
    # Wikiteam packs its dumps with --long=31, which a reader must allow.
    return zstandard.ZstdDecompressor(max_window_size=2**31).stream_reader(file, read_across_frames=True)


_OPENERS: dict[bytes, Callable[[BinaryIO], Stream]] = {
    b"\x28\xb5\x2f\xfd": _open_zstd,
    b"\x50\x2a\x4d\x18": _open_zstd,  # the skippable frame with which pzstd begins
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_ARCHIVES = {b"7z\xbc\xaf": "7z", b"PK\x03\x04": "zip"}

DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError, zstandard.ZstdError)
"""What reading raises when the packed data is cut off or corrupt."""


def unpack(file: io.BufferedReader, shown: str) -> Stream:
    start = file.peek()
    for magic, name in _ARCHIVES.items():
        if start.startswith(magic):
            raise InputError(f"{shown}: this is a {name} archive; unpack it first")
    return next((opener(file) for magic, opener in _OPENERS.items() if start.startswith(magic)), file)
