import zipfile
from datetime import date

import openpyxl
import pytest
import xlwt

from linkmill.shared.errors import InputError, LimitError
from linkmill.shared.inputs import read_input
from linkmill.shared.tabular import Sheet, read_table, read_tables, workbooks, write_workbook

SHOWN_AS = [
    (100, "0000", "0100"),
    (1.1, "00.00", "01.10"),
    (111, r"00\.00", "01.11"),
    (31100002, "00000000-0", "03110000-2"),
    (12345, "00-00", "123-45"),
    (2013.0, "General", "2013"),
    (0.1 + 0.2, "General", "0.3"),
    (-1234.567, '#,##0.00 "€";[Red]-#,##0.00 "€"', "-1234.567"),
    (0.155, "0%", "15.5%"),
    (date(2016, 1, 31), "dd.mm.yyyy", "2016-01-31"),
    (True, "General", "TRUE"),
    (" 01.10 ", "@", "01.10"),
]


def file(path):
    return read_input(path).only_file()


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "Hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path)
    return file(path)


def test_cells_of_both_kinds_of_workbook_read_as_the_sheet_shows_them(tmp_path):
    new, old = openpyxl.Workbook(), xlwt.Workbook()
    old_sheet = old.add_sheet("List")
    for number, (value, number_format, _) in enumerate([("value", "@", ""), *SHOWN_AS]):
        new.active.cell(number + 1, 1, value).number_format = number_format
        old_sheet.write(number, 0, value, xlwt.easyxf(num_format_str=number_format))
    for book, path in ((new, tmp_path / "list.xlsx"), (old, tmp_path / "misnamed.csv")):
        book.save(path)
        assert [row.cells[0] for row in read_table(file(path)).rows] == [text for _, _, text in SHOWN_AS]


def test_a_title_and_empty_rows_are_passed_over_and_rows_keep_their_numbers(tmp_path):
    rows = [["Products"], [], ["code", "label"], [1, "one"], [], [2, "two", "a remark"]]
    table = read_table(workbook(tmp_path / "list.xlsx", List=rows))
    assert table.header == ("code", "label", "")
    assert [(row.number, row.cells) for row in table.rows] == [(4, ("1", "one", "")), (6, ("2", "two", "a remark"))]


def test_a_sheet_is_found_by_its_headings_or_else_must_be_chosen(tmp_path):
    rows = [["code", "label"], [1, "one"]]
    given = workbook(tmp_path / "list.xlsx", About=[["Read me"]], List=rows, Hidden=rows)
    assert [table.sheet for table in read_tables(given)] == ["About", "List"]
    assert read_table(given, ["code"]).sheet == read_table(given, sheet="3").sheet == "List"
    assert read_table(given, sheet="hidden").sheet == "Hidden"
    with pytest.raises(InputError, match=r'\("About", "List"\); choose one with --sheet'):
        read_table(given, sheet_flag="--sheet")
    with pytest.raises(InputError, match='no sheet "Lists"; choose one of "Sheet", "About"'):
        read_table(given, sheet="Lists")


def test_a_workbook_that_unpacks_without_end_is_refused(tmp_path, monkeypatch):
    given = workbook(tmp_path / "list.xlsx", List=[["code"]])
    with zipfile.ZipFile(given.path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/media/zeros", bytes(2**21))
    monkeypatch.setattr(workbooks, "MAX_BYTES", 2**20)
    with pytest.raises(LimitError, match="may unpack to 1 MiB"):
        read_table(given)


def test_a_few_far_cells_do_not_become_an_endless_table(tmp_path):
    with pytest.raises(LimitError, match="20,000,000 cells"):
        read_table(workbook(tmp_path / "list.xlsx", List=[{"XFD": "far"}, *[["near"]] * 1300]))


def test_a_workbook_that_is_cut_short_is_refused(tmp_path):
    given = workbook(tmp_path / "list.xlsx", List=[["code"]])
    given.path.write_bytes(given.path.read_bytes()[:-200])
    with pytest.raises(InputError, match="it is damaged"):
        read_table(given)


def test_written_text_stays_text_and_numbers_stay_numbers(tmp_path):
    with (tmp_path / "out.xlsx").open("wb") as output:
        write_workbook(output, [Sheet("links", ["=a", "b", "c"], [["=1+1", "01.10\x01", 0.5]], {"b": ["yes", "no"]})])
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx")["links"]
    assert [(cell.value, cell.data_type) for cell in sheet[2]] == [("=1+1", "s"), ("01.10\ufffd", "s"), (0.5, "n")]
    assert sheet["A1"].data_type == "s"
    assert sheet.data_validations.dataValidation[0].formula1 == '"yes,no"'
