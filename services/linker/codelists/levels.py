"""Codes that are spread over one column per level."""

from collections import Counter
from collections.abc import Sequence

from linkmill.services.linker.codelists.cells import MOSTLY, Column
from linkmill.services.linker.codelists.concepts import Reading, some

Path = tuple[str, ...]
"""A row's part at each level, from the top down to its own."""

MAX_LEVELS = 12  # above any published classification; it bounds the search in a wide table


def find_levels(columns: Sequence[Column]) -> list[Column]:
    """The columns of the levels, from the top, if they tell more rows apart than any one column does; else none."""
    varied = [column for column in columns if len(column.values) > 1 or _has_gaps(column)][: 2 * MAX_LEVELS]
    used = {column: _used_rows(column) for column in varied if _has_gaps(column)}
    if not used:
        return []
    lower = sorted(used, key=lambda column: sum(used[column] < rows for rows in used.values()))
    # A column of years or of lists also has a part in every row, but does not tell the top rows apart.
    chains = (_chain(top, lower) for top in varied if top not in used)
    whole = sorted((each for each in chains if len(each) > 1), key=lambda each: _count(each, depth=1))[-1:]
    chains = (_chain(top, lower[start + 1 :]) for start, top in enumerate(lower))
    best = max([*whole, *chains], key=_count)
    return best if _count(best) > max(len(column.values) for column in varied) else []


def _chain(top: Column, lower: Sequence[Column]) -> list[Column]:
    """Each further level must hang below rows that end above it."""
    levels = [top]
    for column in lower:
        paths = set(paths_of([*levels, column]))
        deepest = [path for path in paths if len(path) > len(levels)]
        if deepest and sum(path[:-1] in paths for path in deepest) >= MOSTLY * len(deepest):
            levels.append(column)
    return levels


def _count(levels: Sequence[Column], depth: int | None = None) -> int:
    return len({path for path in paths_of(levels) if path and depth in (None, len(path))})


def paths_of(levels: Sequence[Column]) -> list[Path]:
    """A row may repeat the parts above its own, or leave them to the rows before it. Zeros may stand for no part."""
    fills_with_zeros = all(len(level.filled) == len(level.cells) for level in levels)
    paths, above = [], tuple[str, ...]()
    for cells in zip(*map(_parts, levels), strict=True):
        parts = list(cells)
        while parts and (not parts[-1] or (fills_with_zeros and len(parts) > 1 and not parts[-1].strip("0"))):
            parts.pop()
        if parts:
            first = next(depth for depth, part in enumerate(parts) if part)
            above = (*above[:first], *filter(None, parts[first:]))
        paths.append(above if parts else ())
    return paths


def codes_of(paths: Sequence[Path], places: Sequence[str], reading: Reading) -> dict[Path, str]:
    """The code of each path and of all above it: its last part where that is a whole code, else all its parts."""
    known = {path[:depth] for path in paths for depth in range(1, len(path) + 1)}
    steps = [path[-2:] for path in known if len(path) > 1]
    if sum(part.startswith(parent) and part != parent for parent, part in steps) >= 0.5 * len(steps) > 0:
        codes = _with_leading_zeros(known)
        if len(set(codes.values())) >= MOSTLY * len(codes):
            _tell_of_zeros(codes, paths, places, reading)
            return codes
    if len({path[-1] for path in known}) == len(known):
        return {path: path[-1] for path in known}
    return {path: ".".join(path) for path in known}


def _has_gaps(column: Column) -> bool:
    """Zeros stand for a gap only in a column that has them throughout: a top level's 0 has one block of rows."""
    zeros = [row for row, cell in enumerate(column.cells) if not cell.strip("0")]
    return len(column.filled) < len(column.cells) or (bool(zeros) and zeros[-1] - zeros[0] >= len(zeros))


def _used_rows(column: Column) -> set[int]:
    filling = "0" if len(column.filled) == len(column.cells) else ""
    return {row for row, cell in enumerate(column.cells) if cell.strip(filling)}


def _parts(level: Column) -> Sequence[str]:
    """pandas writes a column of whole numbers as 11.0 if it has gaps."""
    is_floated = all(value.endswith(".0") for value in level.values) and len(level.filled) < len(level.cells)
    return [cell.removesuffix(".0") for cell in level.cells] if is_floated else level.cells


def _with_leading_zeros(paths: set[Path]) -> dict[Path, str]:
    """Where codes extend their parent's, 11 under 01 can only be 011, whose zero a spreadsheet has dropped."""
    widths = Counter((len(path), len(path[-1])) for path in paths)
    usual = {depth: width for (depth, width), _ in sorted(widths.items(), key=lambda each: each[::-1])}
    codes: dict[Path, str] = {}
    for path in sorted(paths, key=len):
        part, parent = path[-1], codes.get(path[:-1], "")
        filled = part.zfill(usual[len(path)])
        is_restored = part.isdecimal() and not part.startswith(parent) and filled.startswith(parent)
        codes[path] = filled if is_restored else part
    return codes


def _tell_of_zeros(codes: dict[Path, str], paths: Sequence[Path], places: Sequence[str], reading: Reading) -> None:
    rows = [(path, place) for path, place in zip(paths, places, strict=True) if path]
    holders = {path[-1]: place for path, place in rows if codes[path] == path[-1]}
    restored = [
        f'"{path[-1]}" as "{codes[path]}" ({place}'
        + (f", a duplicate of {holders[path[-1]]})" if path[-1] in holders else ")")
        for path, place in rows
        if codes[path] != path[-1]
    ]
    if restored:
        reading.note(f"codes have lost their leading zeros, which their parents' codes give back: {some(restored)}")
