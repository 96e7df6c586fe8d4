import csv

import pytest


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LINKMILL_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def table(tmp_path):
    def write(name, *rows):
        with (tmp_path / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        return tmp_path / name

    return write


@pytest.fixture
def code_list(table):
    """`code_list("ours", labels)` has the codes o1, o2 and so on."""

    def write(name, labels, heading="label"):
        rows = [(f"{name[0]}{number}", label) for number, label in enumerate(labels, start=1)]
        return table(f"{name}.csv", ("code", heading), *rows)

    return write
