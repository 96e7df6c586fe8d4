"""Tell from a file's path within a folder which history it belongs to, and which revision."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from linkmill.services.revisions.sources.dates import has_date, is_only_date
from linkmill.shared.errors import InputError
from linkmill.shared.inputs import Input, InputFile

_SPLIT_DATE = re.compile(r"(?<![^/])((?:19|20)\d\d)/(\d\d?)(?:/(\d\d?))?(?![^/])")


@dataclass(frozen=True)
class DatedFile:
    history: str
    revision: str  # the stem or folder name that holds the date
    file: InputFile


def page_of(file: InputFile, given: Input, name: str | None) -> DatedFile | None:
    """Where a saved page belongs; None if its path holds no date."""
    path = PurePosixPath(file.name)
    *folders, stem = _parts(str(path.with_suffix("")))
    # In 2021-03-05/budget-2020.html the folder is the date; in 2021/2021-03-05.html, the stem.
    revision = _most_exact([stem, *folders[-1:]])
    if revision is None:
        return None
    if revision != stem:
        return DatedFile("/".join([_own_name(given, name), *_named(folders[:-1]), path.name]), revision, file)
    inner = _named(folders)
    return DatedFile("/".join(inner if inner and not name else [_own_name(given, name), *inner]), stem, file)


def _parts(path: str) -> list[str]:
    """2024/05/01 is one part."""
    return _SPLIT_DATE.sub(lambda date: "-".join(part.zfill(2) for part in date.groups() if part), path).split("/")


def _most_exact(parts: Sequence[str]) -> str | None:
    """Of equally exact dates, the first."""
    dated = [part for part in parts if has_date(part)]
    return max(dated, key=lambda part: min(sum(map(str.isdigit, part)), len("YYYYMMDD")), default=None)


def _named(folders: Sequence[str]) -> list[str]:
    """A folder that is only a date files the revisions of the page above it."""
    return [folder for folder in folders if not is_only_date(folder)]


def _own_name(given: Input, name: str | None) -> str:
    if name is None and (not given.is_folder or is_only_date(given.name)):
        raise InputError(f"{given.shown}: this names no history; track the folder above it, or give a --name")
    return name or given.name
