from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from linkmill.services.revisions.changes import keys
from linkmill.services.revisions.changes.volatility import volatility_of
from linkmill.services.revisions.extraction.grid import to_csv
from linkmill.services.revisions.model import Content


def versions(*texts):
    return [Content("table", text.replace("; ", "\n") + "\n", header_rows=1) for text in texts]


def keys_in(*texts):
    found = keys.keys_of(versions(*texts), range(1, len(texts) + 1))
    return [key.columns for key in found.keys], {column.column: column.reason for column in found.ruled_out}


def test_a_column_that_once_repeated_a_value_is_no_key():
    found, ruled_out = keys_in("Boat,Port; Tern,North; Gull,North", "Boat,Port; Tern,North; Gull,South")
    assert (found, ruled_out) == ([("Boat",)], {"Port": "it repeats a value or lacks one in version 1"})


def test_a_column_that_is_always_unique_but_changes_is_no_key():
    found, ruled_out = keys_in("Rank,Name; 1,Ada; 2,Bo", "Rank,Name; 1,Bo; 2,Ada")
    assert (found, list(ruled_out)) == ([("Name",)], ["Rank"])


def test_two_columns_are_a_key_where_neither_is_and_amounts_are_none():
    first = "Town,Year,Sum; Ayr,2023,1.50; Ely,2023,2.50"
    found, ruled_out = keys_in(first, first + "; Ayr,2024,3.50")
    assert (found, ruled_out) == ([("Town", "Year")], {"Sum": "it holds amounts, which differ by chance"})


def test_a_key_lasts_through_a_renaming_and_a_section_row():
    assert keys_in("Boat,Port; Tern,A; Gull,A", "Port,Ship; A,A; A,Tern; A,A; A,Gull")[0] == [("Ship",)]


def test_one_corrected_name_leaves_a_small_table_its_key():
    assert keys_in("Boat,Port; Tren,A; Gull,A", "Boat,Port; Tern,A; Gull,A")[0] == [("Boat",)]


def test_a_table_without_rows_has_no_key():
    assert keys_in("Boat,Port") == ([], {})


@given(st.lists(st.lists(st.tuples(*[st.sampled_from("abc")] * 3), min_size=1, max_size=4), min_size=1, max_size=4))
def test_the_keys_are_the_smallest_sets_that_are_unique_in_every_version(monkeypatch, tables):
    monkeypatch.setattr(keys, "MOST_VOLATILITY", 1)
    unique = [
        set(columns)
        for size in (1, 2, 3)
        for columns in combinations(range(3), size)
        if all(len({tuple(row[column] for column in columns) for row in rows}) == len(rows) for rows in tables)
    ]
    contents = [Content("dataset", to_csv(["012", *rows]), header_rows=1) for rows in tables]
    found = {frozenset(map(int, key.columns)) for key in keys.keys_of(contents, range(len(tables))).keys}
    assert found == {frozenset(key) for key in unique if not any(other < key for other in unique)}


def test_volatility_follows_a_cell_through_sorting_and_counts_from_its_birth():
    found = volatility_of(
        versions(
            "Name,Sum; Ada,1; Bo,1000",
            "Name,Sum; Bo,1 000; Ada,2",
            "Sum,Name; 7.5,Cy; 1 000,Bo; 2,Ada",
            "Sum,Name; 8.5,Cy; 1 000,Bo; 3,Ada",
        )
    )
    assert {row.label: list(found.shares(row)) for row in found.rows} == {
        "Cy": [1, 0],
        "Bo": [0, 0],
        "Ada": [2 / 3, 0],
    }
    assert [(column.name, column.volatility) for column in found.columns] == [("Sum", 3 / 7), ("Name", 0)]
