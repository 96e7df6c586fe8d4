"""The datasets of a portal's snapshot, packed as the text of one revision."""

import json
from collections.abc import Iterable

from linkmill.services.revisions.model import HEADING_SEPARATOR, SHEET_SEPARATOR, Content, Instance
from linkmill.shared.rdf.terms import storable

Dataset = tuple[str, str]
"""Its name, and its table as CSV."""


def dataset_name(path: str, sheet: str = "") -> str:
    name = f"{path}{SHEET_SEPARATOR}{sheet}" if sheet else path
    return storable(name).replace(HEADING_SEPARATOR, " > ")


def pack_datasets(datasets: Iterable[Dataset]) -> bytes:
    return json.dumps(sorted(datasets), ensure_ascii=False).encode()


class DatasetReader:
    def read(self, text: bytes) -> list[Instance]:
        """The name stands in place of headings, so that renaming a file is a move and no new version."""
        return [Instance(Content("dataset", csv, header_rows=1), (name,)) for name, csv in json.loads(text)]
