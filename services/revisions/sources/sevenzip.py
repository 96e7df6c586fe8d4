"""Stream the exports out of a 7z archive. Nothing is written to disk."""

import io

import py7zr
from lxml import etree
from py7zr.io import NullIO, WriterFactory

from linkmill.services.revisions.sources.archives import Sink, exports_among
from linkmill.shared.compression import CHUNK_BYTES, DamageError, check_ratio
from linkmill.shared.errors import LinkmillError


def pour_7z(file: io.BufferedReader, size: int, sink: Sink) -> None:
    try:
        with py7zr.SevenZipFile(file) as archive:
            members = [member for member in archive.list() if not member.is_directory]
            check_ratio(sum(member.uncompressed for member in members), size)
            archive.extract(targets=exports_among([member.filename for member in members]), factory=_Members(sink))
    except (LinkmillError, DamageError, etree.XMLSyntaxError):
        raise  # from the sink
    except py7zr.PasswordRequired:
        raise DamageError("it needs a password") from None
    except Exception as error:  # on damage, py7zr lets through whatever its parsers and codecs raise
        raise DamageError(f"7z: {type(error).__name__}: {error}") from None


class _Members(WriterFactory):
    def __init__(self, sink: Sink) -> None:
        self._sink = sink

    def create(self, filename: str) -> NullIO:
        self._sink.begin()
        return _Member(self._sink)


class _Member(NullIO):
    def __init__(self, sink: Sink) -> None:
        self._sink = sink

    def write(self, data: bytes | bytearray) -> int:
        for start in range(0, len(data), CHUNK_BYTES):
            self._sink.feed(bytes(data[start : start + CHUNK_BYTES]))
        return len(data)
