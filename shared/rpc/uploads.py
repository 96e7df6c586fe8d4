"""Files as a stream of chunks, and back to files in a spool folder."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from linkmill.shared.errors import InputError, LimitError, StorageError
from linkmill.shared.inputs import Input, InputFile, assemble
from linkmill.shared.rpc.job import Uploads
from linkmill.v1.job_pb2 import FileChunk

CHUNK_BYTES = 1 << 20
MOST_FILES = 1_000_000


def pieces(data: bytes) -> Iterator[bytes]:
    """Data in pieces that fit a message. There is always one, so that empty data is sent too."""
    for start in range(0, len(data) or 1, CHUNK_BYTES):
        yield data[start : start + CHUNK_BYTES]


def file_pieces(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield file.read(CHUNK_BYTES)
        while data := file.read(CHUNK_BYTES):
            yield data


def chunks(inputs: Mapping[str, Sequence[Input]]) -> Iterator[FileChunk]:
    for role, of_role in inputs.items():
        for number, given in enumerate(of_role):
            for file in given.files:
                name = f"{given.name}/{file.name}" if given.is_folder else file.name
                for data in file_pieces(file.path):
                    yield FileChunk(role=role, name=name, data=data, input=number)


class Spool:
    """Writes chunks to files whose names are numbers, so that no caller chooses a path."""

    def __init__(self, folder: Path, roles: Sequence[str], most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._folder = folder
        self._roles = roles
        self._paths: dict[tuple[str, int, str], Path] = {}
        self._last: tuple[str, int, str] | None = None
        self._bytes = 0

    def write(self, chunk: FileChunk) -> None:
        key = chunk.role, chunk.input, chunk.name
        if key != self._last:
            self._begin(key)
        self._bytes += len(chunk.data)
        if self._bytes > self._most_bytes or len(self._paths) > MOST_FILES:
            raise LimitError(f"a call may upload at most {self._most_bytes >> 20:,} MiB in {MOST_FILES:,} files")
        try:
            with self._paths[key].open("ab") as file:
                file.write(chunk.data)
        except OSError as error:
            raise StorageError(f"{chunk.name}: the server cannot keep the upload: {error.strerror}") from None

    def _begin(self, key: tuple[str, int, str]) -> None:
        role, _, name = key
        if role not in self._roles:
            raise InputError(f"{name}: the role must be one of {', '.join(self._roles)}, not {role!r}")
        if any(part in ("", ".", "..") for part in name.split("/")):
            raise InputError(f"{name!r}: a file's name must be relative, such as list.csv or pages/a.html")
        if key in self._paths:
            raise InputError(f"{name}: the file was sent twice, or its chunks have others between them")
        self._paths[key] = self._folder / str(len(self._paths))
        self._last = key

    def uploads(self) -> Uploads:
        files = defaultdict(list)
        for (role, number, name), path in self._paths.items():
            first, slash, rest = name.partition("/")
            files[role, number, first, bool(slash)].append(InputFile(rest or first, path, name))
        by_role = defaultdict(list)
        for (role, _, name, is_folder), of_input in files.items():
            by_role[role].append(assemble(name, of_input, is_folder=is_folder, shown=name))
        return Uploads(by_role)
