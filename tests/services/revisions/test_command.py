import csv
from importlib.resources import files

from linkmill.ontology import example_queries
from tests.services.revisions.dumps import FRUIT, METALS, export, history, page, revision

EXAMPLES = [files("linkmill.examples") / "track" / name for name in ("townwiki.xml", "pool-hours")]


def rows_of(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_out_lists_every_instance_of_the_whole_history(linkmill, tmp_path):
    (tmp_path / "old.xml").write_bytes(history(f"== @Fruit ==\n{FRUIT}"))
    (tmp_path / "new.xml").write_bytes(history(METALS + FRUIT, METALS + FRUIT, start=2))
    linkmill("track", "old.xml")
    assert "3 revisions (2 new)" in linkmill("track", "new.xml", "--out", "out.csv").stdout
    rows = rows_of(tmp_path / "out.csv")
    assert list(rows[0]) == ["context", "revision", "kind", "position", "name", "object"]
    assert rows[0]["name"] == "'@Fruit"
    assert [(row["revision"], row["position"], row["object"][-3:]) for row in rows] == [
        ("1", "0", "1/0"), ("2", "0", "2/0"), ("2", "1", "1/0"), ("3", "0", "2/0"), ("3", "1", "1/0"),
    ]  # fmt: skip


def test_a_truncated_dump_gives_one_line_and_a_status_and_keeps_whole_pages(linkmill, tmp_path):
    dump = export(page("Whole", revision(1, FRUIT)), page("Cut", revision(2, METALS)))
    (tmp_path / "cut.xml").write_bytes(dump[:-50])
    (line,) = linkmill("track", "cut.xml", "--out", "out.csv", status=3).stderr.splitlines()
    assert line.startswith("error: cut.xml: ")
    assert [row["context"] for row in rows_of(tmp_path / "out.csv")] == ["testwiki/Whole"]


def test_a_server_gives_the_same_results(linkmill, processes, tmp_path):
    server = processes.serve("store", "revisions", "--store", "served")
    options = [*EXAMPLES, "--method", "paper", "--window", "3", "--out"]
    linkmill("track", *options, "local.csv")
    linkmill("track", *options, "remote.csv", "--server", server.grpc)
    assert rows_of(tmp_path / "remote.csv") == rows_of(tmp_path / "local.csv") != []


def test_the_example_queries_answer_on_the_examples(linkmill, store, conforms):
    linkmill("track", *EXAMPLES)
    answers = {
        name: list(store.select(query.text)) for name, query in example_queries().items() if name.startswith("track-")
    }
    assert all(answers.values())
    assert answers["track-first-said"][0]["editor"] == "Editor B"
    assert [row["name"] for row in answers["track-as-of"]] == ["Indoor pool", "Fleet", "Tickets"]
    conforms(store)
