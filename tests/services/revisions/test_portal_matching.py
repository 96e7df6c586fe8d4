import random

import pytest

from linkmill.services.revisions import TrackSettings
from linkmill.services.revisions.matching.methods import Follower
from linkmill.services.revisions.model import Content, Instance

TOWNS = ("Aarau", "Basel", "Chur", "Davos", "Emmen", "Flims")


def dataset(header, keys, scale, seed, spell=str):
    """Two columns of numbers of about this size, all new with each seed."""
    draw = random.Random(seed)
    rows = [",".join([key, *(spell(round(scale * draw.uniform(1, 1.5), 2)) for _ in range(2))]) for key in keys]
    return "\n".join([header, *rows, ""])


def objects(*snapshots, method="combined"):
    """The object of each file of the last snapshot, by name. Objects are numbered in the order of their names."""
    follower = Follower.of("dataset", TrackSettings(method))
    for files in snapshots:
        names = sorted(files)
        found = follower.follow([Instance(Content("dataset", files[name], header_rows=1), (name,)) for name in names])
    return {name: match.number for name, match in zip(names, found, strict=True)}


def towns(scale, seed, **options):
    return dataset("town,men,women", TOWNS, scale, seed, **options)


def rivers(seed):
    return dataset("river,depth,flow", ("Aare", "Inn", "Rhine"), 50, seed)


@pytest.mark.parametrize("spell", [str, lambda number: f'"{number:,.2f} €"'.translate(str.maketrans(",.", ".,"))])
def test_renamed_look_alikes_with_all_new_numbers_are_told_apart_by_their_size(spell):
    before = {"a": towns(9, 1, spell=spell), "b": towns(700, 2, spell=spell), "c": towns(50_000, 3, spell=spell)}
    after = {"x": towns(60_000, 4, spell=spell), "y": towns(11, 5, spell=spell), "z": towns(800, 6, spell=spell)}
    assert objects(before, after) == {"x": 2, "y": 0, "z": 1}


def test_renamed_look_alikes_are_told_apart_by_their_keys():
    def both(seed):
        return [dataset("town,men,women", keys, 10, seed) for keys in (TOWNS[:3], TOWNS[3:])]

    assert objects(dict(zip("ab", both(1), strict=True)), dict(zip("yx", both(2), strict=True))) == {"x": 1, "y": 0}


def test_a_name_tells_look_alikes_apart_when_their_numbers_mislead():
    before = {"births.csv": towns(10, 1), "deaths.csv": towns(30, 2)}
    assert objects(before, {"births.csv": towns(30, 3), "deaths.csv": towns(10, 4)}) == {
        "births.csv": 0,
        "deaths.csv": 1,
    }
    dated = {"2025/z-01-deaths.csv": towns(10, 4), "2025/z-02-births.csv": towns(30, 3)}
    assert list(objects(before, dated).values()) == [1, 0]


def test_a_file_that_keeps_its_name_goes_on_when_a_copy_is_archived():
    after = {"archive/2023.csv": towns(10, 1), "latest.csv": towns(12, 2)}
    assert objects({"latest.csv": towns(10, 1)}, after) == {"archive/2023.csv": 1, "latest.csv": 0}


def test_content_outweighs_names_that_were_swapped():
    assert objects({"1.csv": towns(9, 1), "2.csv": rivers(1)}, {"1.csv": rivers(2), "2.csv": towns(9, 2)}) == {
        "1.csv": 1,
        "2.csv": 0,
    }


def test_names_that_are_dealt_anew_each_time_are_passed_over():
    def portal(seed):
        contents = [dataset(f"key,in{n},out{n}", [f"k{n}{row}" for row in "abc"], 9, seed) for n in range(6)]
        contents += [towns(10, seed), towns(40, seed)]
        return {f"{at}.csv": contents[(at + seed) % 8] for at in range(8)}

    assert list(objects(portal(0), portal(1)).values()) == [1, 2, 3, 4, 5, 6, 7, 0]


def test_a_dataset_that_was_withdrawn_for_long_comes_back_as_itself():
    without = [{"r": rivers(seed)} for seed in range(8)]
    assert objects({"a": towns(9, 1), "r": rivers(9)}, *without, {"b": towns(9, 2), "r": rivers(10)})["b"] == 0


def test_a_dataset_that_grows_manyfold_keeps_its_identity():
    days = [f"day {number}" for number in range(900)]
    assert objects({"a": dataset("day,in,out", days[:20], 9, 1)}, {"b": dataset("day,in,out", days, 9, 1)}) == {"b": 0}


def test_an_unrelated_file_is_a_new_dataset():
    assert objects({"a.csv": towns(50, 1)}, {"b.csv": rivers(1)}) == {"b.csv": 1}


def test_among_many_files_of_one_schema_each_finds_its_own():
    def portal(seed):
        keys = [[f"place {number}-{row}" for row in range(5)] for number in range(60)]
        return {
            f"{seed}-{(seed * 7 * at) % 61:02}": dataset("place,a,b", one, 9, seed) for at, one in enumerate(keys, 1)
        }

    before, after = portal(1), portal(2)
    numbers = {name: number for number, name in enumerate(sorted(before))}
    assert objects(before, after) == {new: numbers[old] for old, new in zip(before, after, strict=True)}


@pytest.mark.parametrize("method", ["combined", "paper", "schema"])
def test_position_plays_no_part(method):
    others = {f"m{number}": f"column{number}\nvalue{number}\n" for number in range(4)}
    twins = {"a": towns(9, 1), "z": towns(9, 1)}
    first, last = ({name: towns(9, 1), **others} for name in "by")
    assert objects(twins | others, first, method=method)["b"] == objects(twins | others, last, method=method)["y"]


@pytest.mark.parametrize("csv", ["", "only,a,header\n", "a\n\n\n", 'a,b\n"1,\n1,2,3\n', "n\n" + "9" * 400 + "\n"])
def test_any_content_can_be_compared(csv):
    assert objects({"a": csv, "b": rivers(1)}, {"c": csv, "d": rivers(2)}) == {"c": 0, "d": 1}
