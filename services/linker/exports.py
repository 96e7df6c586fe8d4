"""Mappings as files, by the ending of the file's name."""

import io
from collections.abc import Callable
from dataclasses import fields
from operator import attrgetter
from typing import IO

from linkmill.services.linker.results import LinkSummary, Mapping
from linkmill.shared.monitor import Report


def _as_csv(report: Report[Mapping, LinkSummary], file: IO[bytes]) -> None:
    from linkmill.shared.tabular import write_csv  # `--help` needs the endings, and should not wait for this

    header = [field.name for field in fields(Mapping)]
    text = io.StringIO(newline="")
    write_csv(text, header, map(attrgetter(*header), report.results))
    file.write(text.getvalue().encode())


EXPORTS: dict[str, Callable[[Report[Mapping, LinkSummary], IO[bytes]], None]] = {".csv": _as_csv}
