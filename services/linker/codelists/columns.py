"""Which columns of a table hold the codes, the labels and the parents: by flag, else heading, else content."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from linkmill.services.linker.codelists.concepts import Reading, some
from linkmill.services.linker.codelists.language import language_in_heading
from linkmill.shared.errors import InputError
from linkmill.shared.tabular import Table, heading_key

# Words of headings, as `heading_key` spells them. In each list, a group counts only if those before it fail.
CODE_WORDS = (
    {"code", "notation", "codigo", "codice", "codi", "cod", "kod", "kode", "koodi", "schlussel", "κωδικοσ", "код"},
    {"id", "identifier", "key", "nr", "no", "number", "nummer", "numero", "clave", "kennziffer"},
)
LABEL_WORDS = (
    {"label", "preflabel", "libelle", "intitule", "bezeichnung", "benennung", "etiqueta", "denominacion"},
    {"name", "title", "titel", "titre", "titulo", "titolo", "nom", "nombre", "nome", "naam", "navn", "namn"}
    | {"nazev", "nazwa", "nimi", "designacao", "denominazione", "ονομασια", "наименование", "название"},
    {"description", "descripcion", "descrizione", "descricao", "beschreibung", "omschrijving", "περιγραφη"},
)
PARENT_WORDS = (
    {"parent", "parentcode", "parentid", "broader", "padre", "pere", "pai", "ubergeordnet", "oberbegriff"}
    | {"ubergeordneter", "ubergeordnete", "eltern", "ouder", "superior"},
)
KNOWN_HEADINGS = set().union(*CODE_WORDS, *LABEL_WORDS, *PARENT_WORDS)

MOSTLY = 0.9  # of a column's cells; the rest may be slips, which are reported by row


@dataclass(frozen=True)
class Columns:
    label: int
    code: int | None
    parent: int | None


def find_columns(table: Table, reading: Reading) -> Columns:
    settings, finder = reading.settings, _Finder(table, reading)
    code, label = finder.named(settings.code, "code"), finder.named(settings.label, "label")
    parent = None if settings.parent == "none" else finder.named(settings.parent, "parent")
    free = [column for column in range(len(table.header)) if any(finder.cells(column))]
    free = [column for column in free if column not in (code, label, parent)]
    parent_like = [column for column in free if finder.words(column) & PARENT_WORDS[0]]
    free = [column for column in free if column not in parent_like]
    if label is None:
        label = finder.label(free)
    free = [column for column in free if column != label]
    if code is None:
        code = finder.code(free)
    if settings.parent is None:
        parent = finder.parent(
            parent_like, [column for column in free if column != code], label if code is None else code
        )
    return Columns(label, code, parent)


def lacks_header(table: Table) -> bool:
    """Whether the first row is data: it has no known heading, and holds a code like those below it."""
    short = [words for heading in table.header if len(words := heading_key(heading).split()) <= 2]
    if any(KNOWN_HEADINGS.intersection(words) for words in short):
        return False
    return any(
        _is_code(heading)
        and any(_shape(row.cells[column]) == _shape(heading) or heading in row.cells for row in table.rows)
        for column, heading in enumerate(table.header)
    )


def _shape(code: str) -> str:
    return re.sub(r"[^\W\d]", "a", re.sub(r"\d+", "0", code))


def _is_code(cell: str) -> bool:
    return bool(re.search(r"\d", cell) and len(cell.split()) <= 2) or (cell.isupper() and len(cell) <= 4)


@dataclass(frozen=True)
class _Finder:
    table: Table
    reading: Reading

    def cells(self, column: int) -> list[str]:
        return [row.cells[column] for row in self.table.rows]

    def words(self, column: int) -> set[str]:
        return set(heading_key(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self.table.header[column])).split())

    def named(self, name: str | None, role: str) -> int | None:
        if name is None:
            return None
        if (column := self.table.column(name)) is not None:
            return column
        if name.isdecimal() and 1 <= int(name) <= len(self.table.header):
            return int(name) - 1
        raise self._error(f'no column is headed "{name}"', range(len(self.table.header)), role)

    def label(self, free: list[int]) -> int:
        wordy = [column for column in free if self._is_wordy(column)]
        found = self._headed(wordy, LABEL_WORDS) or self._headed(free, LABEL_WORDS[:1])
        found = found or [column for column in wordy if not self._headed([column], CODE_WORDS)]
        wanted = (self.reading.settings.language or "").lower().partition("-")[0]
        in_language = [
            column for column in found if language_in_heading(heading_key(self.table.header[column]).split()) == wanted
        ]
        return self._only(in_language or found, "label")

    def code(self, free: list[int]) -> int | None:
        """None for a list of labels alone."""
        if not free:
            return None
        distinct = [column for column in free if len(set(self.cells(column))) >= MOSTLY * len(self.table.rows)]
        found = self._headed(distinct, CODE_WORDS[:1]) or self._headed(free, CODE_WORDS[:1])
        found = found or self._headed(distinct, CODE_WORDS)
        return self._only(found or [column for column in distinct if not self._is_wordy(column)], "code")

    def parent(self, headed: list[int], others: list[int], keys: int) -> int | None:
        own = self.cells(keys)
        known = set(own)

        def refers_to_other_rows(column: int) -> bool:
            filled = [(cell, key) for cell, key in zip(self.cells(column), own, strict=True) if cell]
            return sum(cell in known and cell != key for cell, key in filled) >= MOSTLY * len(filled)

        found = [column for column in headed if refers_to_other_rows(column)] or headed
        # Without a telling heading, the top level must be blank: a column of levels may also hold codes.
        found = found or [column for column in others if refers_to_other_rows(column) and not all(self.cells(column))]
        return self._only(found, "parent") if found else None

    def _is_wordy(self, column: int) -> bool:
        cells = self.cells(column)
        filled = [cell for cell in cells if cell]
        words = sum(bool(re.search(r"[^\W\d]", cell)) and not _is_code(cell) for cell in filled)
        return 2 * words > len(filled) and (len(set(filled)) > 2 or len(cells) <= 4)

    def _headed(self, columns: list[int], groups: Sequence[Collection[str]]) -> list[int]:
        """The columns of the first group that has any. A heading that is just the word beats one that holds it."""
        for group in groups:
            holding = [column for column in columns if self.words(column).intersection(group)]
            if holding:
                return [column for column in holding if len(self.words(column)) == 1] or holding
        return []

    def _only(self, found: list[int], role: str) -> int:
        if len(found) > 1:
            raise self._error(f"{len(found)} columns could be the {role}", found, role)
        if not found:
            cause = f"this does not look like a code list: no column could be the {role}"
            raise self._error(cause, range(len(self.table.header)), role)
        return found[0]

    def _error(self, cause: str, columns: Sequence[int], role: str) -> InputError:
        headings = some([column_name(self.table, column) for column in columns])
        return InputError(f"{self.table.shown}: {cause} ({headings}); choose one with --{self.reading.role}-{role}")


def column_name(table: Table, column: int) -> str:
    return f'"{table.header[column][:60]}"' if table.header[column] else f"column {column + 1}"
