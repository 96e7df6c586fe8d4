"""Rows that share a code: one concept said twice, two concepts, or two lists in one file."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from linkmill.services.linker.codelists.cells import MOSTLY, Column
from linkmill.services.linker.codelists.concepts import Concept, Reading, some
from linkmill.shared.errors import InputError

# More than one code in twenty points to a wrong column, not to slips. Real lists that lost zeros have 0.5 to 1.5%.
TOLERATED_SHARE = 0.05
MAX_LISTS_IN_A_FILE = 30  # such as one per year


def refuse_several_lists(rows: Sequence[Concept], columns: Sequence[Column], reading: Reading) -> None:
    """Refuse a table in which codes clash, and a column with few values sets the clashing rows apart."""
    by_key = _by_key(rows)
    clashes, surplus = _clashes(by_key), len(rows) - len(by_key)
    if not clashes or surplus <= max(1, TOLERATED_SHARE * len(by_key)):
        return
    for column in sorted(columns, key=lambda column: len(column.values)):
        apart = set(zip((row.key for row in rows), column.cells, strict=True))
        if (
            1 < len(column.values) <= min(MAX_LISTS_IN_A_FILE, len(rows) / 2)
            and len(apart) - len(by_key) >= MOSTLY * surplus
        ):
            values = sorted(column.values)
            raise InputError(
                f"{reading.file.shown}: the file holds {len(values)} lists, told apart by {column} ({some(values)}), "
                f"whose codes clash: {_named(clashes)}; choose one with "
                f'--{reading.role}-where "{column.heading or column.position + 1}={values[0]}"'
            )


def distinct(rows: Sequence[Concept], reading: Reading) -> list[Concept]:
    """One concept per code. A few codes may stand for several: each of those is kept, under a key of its own."""
    by_key = _by_key(rows)
    clashes = _clashes(by_key)
    if len(clashes) > TOLERATED_SHARE * len(by_key) or any(key in clashes for row in rows for key in row.parents):
        raise InputError(
            f"{reading.file.shown}: duplicate codes stand for different concepts: {_named(clashes)}; give each its "
            f"own (a spreadsheet may have dropped zeros), or choose other columns with --{reading.role}-code, "
            f"or some rows with --{reading.role}-where"
        )
    if clashes:
        reading.note(
            f"duplicate codes stand for different concepts, which are all kept and named by IRI: {_named(clashes)}; "
            "a spreadsheet may have dropped zeros"
        )
        by_key = _by_key([replace(row, key=f"{row.key} {row.label}") if row.key in clashes else row for row in rows])
    if repeats := [repeat for group in by_key.values() for repeat in _repeats(group)]:
        reading.note(f"repeated, and counted once: {some(repeats)}")
    return [group[0] if len(group) == 1 else _merged(group) for group in by_key.values()]


def _by_key(rows: Sequence[Concept]) -> dict[str, list[Concept]]:
    groups = defaultdict(list)
    for row in rows:
        if row.key:
            groups[row.key].append(row)
    return groups


def _clashes(by_key: dict[str, list[Concept]]) -> dict[str, list[Concept]]:
    """The groups that have different labels in one language."""

    def clash(group: list[Concept]) -> bool:
        labels = {(row.preferred_labels[0].language, row.label.casefold()) for row in group if row.label}
        return len(dict(labels)) < len(labels)

    return {key: group for key, group in by_key.items() if len(group) > 1 and clash(group)}


def _named(clashes: dict[str, list[Concept]]) -> str:
    def places(group: list[Concept]) -> str:
        return " and ".join(row.place for row in group) if len(group) == 2 else some([row.place for row in group])

    return some([f'"{key}" ({places(group)})' for key, group in clashes.items()])


def _repeats(group: list[Concept]) -> list[str]:
    """A row in another language is no repeat."""
    first: dict[str, Concept] = {}
    originals = [first.setdefault(row.preferred_labels[0].language if row.label else "", row) for row in group]
    return [f"{row.place} (as {one.place})" for row, one in zip(group, originals, strict=True) if row is not one]


def _merged(group: list[Concept]) -> Concept:
    return replace(
        group[0],
        parents=tuple(sorted({key for row in group for key in row.parents})),
        preferred_labels=tuple(label for row in group for label in row.preferred_labels),
        alternative_labels=tuple(label for row in group for label in row.alternative_labels),
        notes=tuple(note for row in group for note in row.notes),
    )
