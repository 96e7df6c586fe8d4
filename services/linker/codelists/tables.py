"""A code list from a table with a row per concept."""

from dataclasses import replace

from linkmill.services.linker.codelists.columns import (
    KNOWN_HEADINGS,
    Columns,
    column_name,
    find_columns,
    lacks_header,
)
from linkmill.services.linker.codelists.concepts import Concept, Contents, Reading, some
from linkmill.services.linker.codelists.language import language_in_heading
from linkmill.shared.errors import InputError
from linkmill.shared.tabular import Row, Table, heading_key, read_table


def read_rows(reading: Reading) -> Contents:
    settings = reading.settings
    named = {name for name in (settings.code, settings.label, settings.parent) if name and not name.isdecimal()}
    table = read_table(reading.file, KNOWN_HEADINGS | named)
    if lacks_header(table) and not table.columns(*named):
        first = Row(table.header_number, table.header)
        table = replace(table, header=("",) * len(table.header), rows=(first, *table.rows))
    # Joined or printed tables repeat their header.
    table = replace(table, rows=tuple(row for row in table.rows if row.cells != table.header))
    if not table.rows:
        raise InputError(f"{table.shown}: there are no rows below the header; a code list has a row per concept")

    columns = find_columns(table, reading)
    chosen = {"codes": columns.code, "labels": columns.label, "parents": columns.parent}
    reading.note(
        ", ".join(f"{role} from {column_name(table, column)}" for role, column in chosen.items() if column is not None)
    )
    return Contents(
        _distinct(_concepts(table, columns, reading), reading),
        language=language_in_heading(heading_key(table.header[columns.label]).split()),
        may_show_levels_in_codes=columns.code is not None and columns.parent is None,
    )


def _concepts(table: Table, columns: Columns, reading: Reading) -> list[Concept]:
    concepts, without_key = [], []
    for row in table.rows:
        label = " ".join(row.cells[columns.label].split())
        code = None if columns.code is None else row.cells[columns.code]
        key = label if code is None else code
        parent = "" if columns.parent is None else row.cells[columns.parent]
        if key:
            # Many databases mark the top level by making it its own parent.
            parents = (parent,) if parent and parent != key else ()
            concepts.append(Concept(key, f"row {row.number}", label, code, parents))
        else:
            without_key.append(f"row {row.number}")
    if without_key:
        lacking = "label" if columns.code is None else "code"
        reading.monitor.problem(f"{table.shown}: no {lacking}, so left out: {some(without_key)}; fill it in")
    return concepts


def _distinct(concepts: list[Concept], reading: Reading) -> list[Concept]:
    first_by_key: dict[str, Concept] = {}
    repeats, conflicts = [], []
    for concept in concepts:
        first = first_by_key.setdefault(concept.key, concept)
        if (first.label, first.parents) != (concept.label, concept.parents):
            conflicts.append(f'"{concept.key}" ({first.place} and {concept.place})')
        elif first is not concept:
            repeats.append(f"{concept.place} (as {first.place})")
    if conflicts:
        raise InputError(
            f"{reading.file.shown}: one code stands for different concepts: {some(conflicts)}; give each its own "
            f"(a spreadsheet may have dropped zeros), or choose another column with --{reading.role}-code"
        )
    if repeats:
        reading.note(f"repeated, and counted once: {some(repeats)}")
    return list(first_by_key.values())
