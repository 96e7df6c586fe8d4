"""The file that `--out` names."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from linkmill.shared.errors import InputError


def ending_of(path: Path, endings: Collection[str]) -> str:
    """The longest of the endings that the file's name has."""
    found = [ending for ending in endings if path.name.lower().endswith(ending)]
    if not found:
        raise InputError(f"{path}: the name's ending picks the format; use {', '.join(endings)}")
    return max(found, key=len)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once it is whole. Enter this before the job, to fail before it too."""
    if path.is_dir():
        raise InputError(f"{path}: this is a folder; name a file")
    if path.exists() and not path.is_file():  # such as /dev/stdout
        with path.open("wb") as device:
            yield device
        return
    target = path.resolve()
    partial = target.with_name(f".linkmill-{os.getpid()}-{id(path):x}.partial")
    try:
        file = partial.open("xb")
    except FileNotFoundError:
        raise InputError(f"{path}: the folder {path.parent} does not exist") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    try:
        with file:
            yield file
            if not file.closed:
                file.flush()
                os.fsync(file.fileno())
        if target.exists():
            partial.chmod(target.stat().st_mode)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
