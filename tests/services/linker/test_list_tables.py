"""Code lists in tables: levels, filters, languages, notes and duplicates."""

import csv
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkmill.services.linker.codelists.concepts import Label
from linkmill.shared.errors import InputError
from tests.services.linker.lists import outline, read_path, reader

TWO_LISTS = "kind,code,label\nout,1,Wages\nout,2,Goods\nout,3,Interest\nin,1,Taxes\nin,2,Fees\nin,3,Interest\n"
TREE = [
    ("1", "Food"),
    ("11", "Fruit", "1"),
    ("111", "Apples", "11"),
    ("12", "Nuts", "1"),
    ("2", "Fuel"),
    ("21", "Coal", "2"),
]


@pytest.fixture
def read(tmp_path):
    return reader(tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        "year,a,b,c,text\n9,1,,,Food\n9,1,11,,Fruit\n9,1,11,111,Apples\n9,1,12,,Nuts\n9,2,,,Fuel\n9,2,21,,Coal\n",
        "c,a,text,b\n,1,Food,\n,1,Fruit,11.0\n111.0,1,Apples,11.0\n,1,Nuts,12.0\n,2,Fuel,\n,2,Coal,21.0\n",
        "code,label,parent\n1,Food,NA\n11,Fruit,1.0\n111,Apples,11.0\n12,Nuts,1.0\n2,Fuel,NA\n21,Coal,2.0\n",
        "a,b,c,text\n1,,,Food\n,11,,Fruit\n,,111,Apples\n,12,,Nuts\n2,,,Fuel\n,21,,Coal\n",
        "a,b,c,text\n2,21,,Coal\n1,11,111,Apples\n1,12,,Nuts\n2,,,Fuel\n1,11,,Fruit\n1,,,Food\n",
        "id,code,label,parent_id\n70,1,Food,0\n71,11,Fruit,70\n72,111,Apples,71\n73,12,Nuts,70\n74,2,Fuel,0\n75,21,Coal,74\n",
        "code,label,parent\n1,Food,\n11,Fruit,Food\n111,Apples,Fruit\n12,Nuts,Food\n2,Fuel,\n21,Coal,Fuel\n",
    ],
)
def test_one_tree_reads_the_same_in_any_layout(read, text):
    assert outline(read(text)[0]) == TREE


@pytest.mark.parametrize("gap", ["", "00"])
def test_parts_that_count_within_their_parent_are_joined(read, gap):
    code_list, _ = read(f"a,b,text\n01,{gap},Food\n01,01,Fruit\n01,02,Nuts\n02,{gap},Fuel\n02,01,Coal\n")
    assert outline(code_list)[2:] == [("01.02", "Nuts", "01"), ("02", "Fuel"), ("02.01", "Coal", "02")]


@given(st.sets(st.lists(st.sampled_from("123"), min_size=1, max_size=4).map(tuple), min_size=1, max_size=20))
def test_any_tree_survives_a_column_per_level(tmp_path_factory, ends):
    paths = sorted({path[:depth] for path in ends for depth in range(1, len(path) + 1)})
    text = io.StringIO()
    rows = [[*path, *[""] * (4 - len(path)), "Item " + " of ".join(path)] for path in paths]
    csv.writer(text).writerows([["a", "b", "c", "d", "label"], *rows])
    concepts = reader(tmp_path_factory.mktemp("list"))(text.getvalue(), code="a,b,c,d", language="en")[0].concepts
    labels = {concept.key: concept.label for concept in concepts}
    assert {each.label: [labels[key] for key in each.parents] for each in concepts} == {
        "Item " + " of ".join(path): ["Item " + " of ".join(path[:-1])] * (len(path) > 1) for path in paths
    }


def test_a_column_of_levels_gives_parents_that_the_codes_do_not_show(read):
    rows = ["1,A,Farming", "2,01,Crops", "3,01.1,Cereals", "3,01.2,Fruit", "1,B,Mining", "2,05,Coal", "3,05.1,Lignite"]
    assert ("05", "Coal", "B") in outline(read("\n".join(["level,code,label", *rows, ""]))[0])
    assert ("01", "Crops") in outline(read("\n".join(["level,code,label", *sorted(rows), ""]))[0])


def test_two_lists_in_one_file_need_a_filter_and_get_two_names(read):
    with pytest.raises(InputError, match=r'2 lists.*"1" \(row 2 and row 5\).*--source-where "kind=in"'):
        read(TWO_LISTS)
    code_list, said = read(TWO_LISTS, where=("Kind = OUT",))
    assert ([each.label for each in code_list.concepts], code_list.name) == (["Wages", "Goods", "Interest"], "list-OUT")
    assert "3 of 6 rows" in said
    assert len(read(TWO_LISTS, where=("kind=in", "code=1", "code=2"))[0].concepts) == 2


@pytest.mark.parametrize(
    ("where", "message"),
    [("sort=in", 'no column is headed "sort"'), ("kind=up", 'only "in", "out"'), ("kind", "not a condition")],
)
def test_a_filter_that_fits_nothing_is_refused(read, where, message):
    with pytest.raises(InputError, match=message):
        read(TWO_LISTS, where=(where,))


def test_a_sheet_is_chosen_by_its_flag_and_named_in_messages(tmp_path):
    book = openpyxl.Workbook()
    for name, label in (("Old", "Apples"), ("New", "")):
        sheet = book.create_sheet(name)
        for row in (["code", "label"], ["01", label], ["02", "Pears"]):
            sheet.append(row)
    book.save(tmp_path / "list.xlsx")
    with pytest.raises(InputError, match="--source-sheet"):
        read_path(tmp_path / "list.xlsx")
    code_list, said = read_path(tmp_path / "list.xlsx", sheet="New")
    assert code_list.name == "list-New"
    assert 'sheet "New": no label, so kept as structure but not linked: row 2' in said


def test_short_labels_other_languages_synonyms_and_notes_are_kept_but_not_exclusions(read):
    code_list, said = read(
        "code,Short name,Name,Name_FR,Synonyms,Description,Notes: excludes\n"
        "1,Veg.,Vegetables,Légumes,Greens; Produce,Edible plants,Fruit\n2,Fish,,Poisson,,,\n",
        language="en",
        label="Name",
    )
    vegetables, fish = code_list.concepts
    assert vegetables.preferred_labels == (Label("Légumes", "fr"), Label("Vegetables", "en"))
    assert [label.text for label in vegetables.alternative_labels] == ["Greens", "Produce", "Veg."]
    assert (vegetables.notes, fish.label) == ((Label("Edible plants", "en"),), "Fish")
    assert 'notes from "Description"; not used: "Notes: excludes"' in said
    assert "a further label stands in: row 3" in said


def test_a_row_per_language_gives_one_concept(read):
    text = "code,lang,label\n1,de,Äpfel\n1,fra,Pommes\n2,de,Birnen\n2,fra,Poires\n3,de,Nüsse\n"
    code_list, said = read(text)
    assert (outline(code_list), code_list.language) == ([("1", "Äpfel"), ("2", "Birnen"), ("3", "Nüsse")], "de")
    assert "repeated" not in said
    assert read(text, language="fr")[0].concepts[0].label == "Pommes"


def test_a_rare_duplicate_code_keeps_both_concepts_and_names_their_rows(read):
    rows = "".join(f"{number},Kind of thing {number}\n" for number in range(10, 50))
    code_list, said = read(f"code,label\n{rows}10,Another sort of thing\n")
    assert '"10" (row 2 and row 42)' in said
    assert len(set(code_list.identifiers)) == 41
    assert [each.startswith("http") for each in code_list.identifiers[:3]] == [True, True, False]


def test_a_concept_that_stands_under_two_parents_keeps_both(read):
    code_list, _ = read("code,label,parent\nA,Fruit,\nB,Greens,\n1,Tomatoes,B\n1,Tomatoes,A\n")
    assert outline(code_list)[0] == ("1", "Tomatoes", "A", "B")


def test_a_budget_is_told_by_its_content_and_gives_its_list_to_flags(read):
    text = "x,y,z\n10,Wages,1200.50\n10,Wages,35.10\n20,Goods,98000.25\n20,Goods,7.99\n30,Rent,410.00\n"
    with pytest.raises(InputError, match='a budget or other data, not a code list: "z" holds amounts'):
        read(text)
    assert outline(read(text, code="x", label="y")[0]) == [("10", "Wages"), ("20", "Goods"), ("30", "Rent")]


def test_words_in_lower_case_can_be_codes(read):
    assert outline(read("iso,country\nde,Germany\nfr,France\n")[0]) == [("de", "Germany"), ("fr", "France")]


def test_a_year_of_expiry_is_no_level(read):
    with pytest.raises(InputError, match=r'"1" \(row 2 and row 3\)'):
        read("code,label,until\n1,Fruit,2019\n1,Fruit and nuts,\n2,Fish,\n3,Meat,\n")
