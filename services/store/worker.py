"""A process that answers queries one at a time, and can be killed in the middle of one.

Requests come pickled on standard input and replies go to standard output, each behind its length.
"""

import io
import pickle
import resource
import signal
import struct
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from linkmill.services.store.folder import StoreFolder
from linkmill.services.store.sparql import answer
from linkmill.shared.errors import LimitError, LinkmillError, NotFoundError, StorageError
from linkmill.shared.store import Query

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

LENGTH = struct.Struct("<Q")
_ORPHAN_SECONDS = 5
"""How long after its time limit a query ends itself, in case the server was killed and cannot do it."""


class _BoundedBuffer(io.BytesIO):
    def __init__(self, most: int) -> None:
        super().__init__()
        self._most = most

    def write(self, data: "ReadableBuffer", /) -> int:
        written = super().write(data)
        if self.tell() > self._most:
            raise LimitError(f"the answer is larger than {self._most / 2**20:g} MiB; ask for less, or use LIMIT")
        return written


def _reply(folder: StoreFolder, query: Query, result_bytes: int) -> tuple[str, bytes] | LinkmillError:
    output = _BoundedBuffer(result_bytes)
    try:
        if (checkpoint := folder.newest()) is None:
            return NotFoundError("the store's folder is gone")
        return answer(checkpoint.database, query, output), output.getvalue()
    except (OSError, StorageError):
        return StorageError("the store's files cannot be read")
    except LinkmillError as error:
        return error


def main(path: str, seconds: str, memory_bytes: str, result_bytes: str) -> None:
    if sys.platform == "linux":  # elsewhere this limit does not cover mapped memory, or cannot be set
        resource.setrlimit(resource.RLIMIT_DATA, (int(memory_bytes), int(memory_bytes)))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    folder = StoreFolder(Path(path))
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    while header := requests.read(LENGTH.size):
        query = pickle.loads(requests.read(LENGTH.unpack(header)[0]))
        signal.setitimer(signal.ITIMER_REAL, float(seconds) + _ORPHAN_SECONDS)
        reply = pickle.dumps(_reply(folder, query, int(result_bytes)))
        signal.setitimer(signal.ITIMER_REAL, 0)
        replies.write(LENGTH.pack(len(reply)))
        replies.write(reply)
        replies.flush()
        del reply


if __name__ == "__main__":
    main(*sys.argv[1:])
