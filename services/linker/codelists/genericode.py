"""A code list from OASIS genericode 1.0, which is a table in XML: https://docs.oasis-open.org/codelist/genericode/"""

from linkmill.services.linker.codelists.columns import Declared
from linkmill.services.linker.codelists.concepts import Contents, Reading
from linkmill.services.linker.codelists.language import language_tag
from linkmill.services.linker.codelists.markup import Element, parse_xml, text_of
from linkmill.services.linker.codelists.tables import contents_of
from linkmill.shared.errors import InputError, LimitError
from linkmill.shared.tabular import Row, Table
from linkmill.shared.tabular.workbooks import MAX_CELLS


def read_genericode(reading: Reading) -> Contents:
    reading.refuse_options("genericode", "sheet", "endpoint")
    root, shown = parse_xml(reading.file), reading.file.shown
    columns = root.findall("{*}ColumnSet/{*}Column")
    if not columns:
        raise InputError(f"{shown}: this genericode file defines no columns; name one that has its own ColumnSet")
    header = tuple(column.get("Id", "") for column in columns)
    positions = {name: position for position, name in enumerate(header)}
    elements = root.findall("{*}SimpleCodeList/{*}Row")
    if len(elements) * len(header) > MAX_CELLS:
        raise LimitError(f"{shown}: a list may have {MAX_CELLS:,} cells; split it")
    rows = [Row(number, _cells(row, positions, len(header), shown)) for number, row in enumerate(elements, 1)]

    key = root.findall("{*}ColumnSet/{*}Key[1]/{*}ColumnRef")
    data = {position: column.find("{*}Data") for position, column in enumerate(columns)}
    declared = Declared(
        code=positions.get(key[0].get("Ref", "")) if len(key) == 1 else None,
        languages={
            at: tag for at, each in data.items() if each is not None and (tag := language_tag(each.get("Lang", "")))
        },
    )
    return contents_of(Table(shown, header, 0, tuple(rows)), reading, declared)


def _cells(row: Element, positions: dict[str, int], width: int, shown: str) -> tuple[str, ...]:
    """A value that names no column belongs to the one after the value before it."""
    cells, position = [""] * width, -1
    for value in row.iterfind("{*}Value"):
        name = value.get("ColumnRef")
        position = position + 1 if name is None else positions.get(name, width)
        if position >= width:
            raise InputError(f"{shown}: line {value.sourceline}: this value belongs to no column; correct ColumnRef")
        cells[position] = text_of(value.find("{*}SimpleValue"))
    return tuple(cells)
