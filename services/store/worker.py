"""A process that answers queries one at a time, and can be killed in the middle of one.

Requests come pickled on standard input and replies go to standard output, each behind its length. An empty request
asks only whether the worker is ready.
"""

import gzip
import io
import pickle
import re
import resource
import signal
import struct
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from linkmill.services.store.folder import Checkpoint, StoreFolder
from linkmill.services.store.sparql import answer
from linkmill.shared.errors import LimitError, LinkmillError, NotFoundError, StorageError, UnacceptableError
from linkmill.shared.store import Query

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

LENGTH = struct.Struct("<Q")
_ORPHAN_SECONDS = 5
"""How long after its time limit a query ends itself, in case the server was killed and cannot do it."""
_SMALLEST_PACKED = 1400
"""What fits one network packet gains nothing from compression."""
_NOT_IN_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_NAMELESS_ELEMENT = b"<oxprefix: "
"""What Oxigraph writes for a property such as `http://example.org/1`. XML parsers refuse it."""


class _BoundedBuffer(io.BytesIO):
    def __init__(self, most: int) -> None:
        super().__init__()
        self._most = most

    def write(self, data: "ReadableBuffer", /) -> int:
        written = super().write(data)
        if self.tell() > self._most:
            raise LimitError(f"the answer is larger than {self._most / 2**20:g} MiB; ask for less, or use LIMIT")
        return written


def packed(body: bytes, takes_gzip: bool) -> tuple[bytes, bool]:
    """The body to send, and whether it is compressed."""
    if takes_gzip and len(body) >= _SMALLEST_PACKED:
        return gzip.compress(body, compresslevel=2, mtime=0), True
    return body, False


class _Reader:
    def __init__(self, folder: StoreFolder, result_bytes: int) -> None:
        self._folder = folder
        self._result_bytes = result_bytes
        self._checkpoint: Checkpoint | None = None

    def reply(self, request: bytes) -> tuple[str, bytes, bool] | LinkmillError | None:
        if not request:
            with suppress(LinkmillError, OSError):  # the first query will tell
                self._checkpoint = self._folder.newest()
            return None
        try:
            return self._answer(*pickle.loads(request))
        except (OSError, StorageError):
            return StorageError("the store's files cannot be read")
        except LinkmillError as error:
            return error

    def _answer(self, oldest: int, fields: dict[str, object], takes_gzip: bool) -> tuple[str, bytes, bool]:
        if self._checkpoint is None or self._checkpoint.state.checkpoint < oldest:
            self._checkpoint = self._folder.newest()
        if self._checkpoint is None:
            raise NotFoundError("the store's folder is gone")
        output = _BoundedBuffer(self._result_bytes)
        media_type = answer(self._checkpoint, Query(**fields), output)  # type: ignore[arg-type]
        body = output.getvalue()
        if "xml" in media_type and _NOT_IN_XML.search(body):
            raise UnacceptableError("the answer has a control character, which XML cannot hold; ask for another format")
        if media_type == "application/rdf+xml" and _NAMELESS_ELEMENT in body:
            raise UnacceptableError("a property's IRI does not end in a name, as RDF/XML needs; ask for Turtle")
        return media_type, *packed(body, takes_gzip)


def main(path: str, seconds: str, memory_bytes: str, result_bytes: str) -> None:
    if sys.platform == "linux":  # elsewhere this limit does not cover mapped memory, or cannot be set
        resource.setrlimit(resource.RLIMIT_DATA, (int(memory_bytes), int(memory_bytes)))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    reader = _Reader(StoreFolder(Path(path)), int(result_bytes))
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    while header := requests.read(LENGTH.size):
        request = requests.read(LENGTH.unpack(header)[0])
        signal.setitimer(signal.ITIMER_REAL, float(seconds) + _ORPHAN_SECONDS)
        reply = pickle.dumps(reader.reply(request))
        signal.setitimer(signal.ITIMER_REAL, 0)
        replies.write(LENGTH.pack(len(reply)))
        replies.write(reply)
        replies.flush()
        del reply


if __name__ == "__main__":
    main(*sys.argv[1:])
