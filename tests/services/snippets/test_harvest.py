import io
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from linkmill.services.snippets import Entity, HarvestSettings, harvest
from linkmill.services.snippets.graphs import read_dossiers
from linkmill.shared.errors import ClashError, InputError

EXAMPLE = Path(__file__).parents[3] / "examples/harvest"
ENTITIES, PAGES = EXAMPLE / "entities.csv", EXAMPLE / "pages"
PLAIN = HarvestSettings(encoder="none")
ON_THE_ODER = Entity("Frankfurt", "oder", description="town in Brandenburg, on the Polish border")
ON_THE_MAIN = Entity("Frankfurt", "main", description="city in Hesse, known for its banks")
KIEL = Entity("Kiel")


def folder(path, **pages):
    path.mkdir(parents=True)
    for name, text in pages.items():
        (path / f"{name}.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def page_names(snippets):
    return {source.rpartition("/")[2] for snippet in snippets for source in snippet.sources}


def stored(store, entity):
    return read_dossiers(store, [entity])[entity.key].snippets


def everything(store):
    store.backup(quads := io.BytesIO())
    return quads.getvalue().decode()


def test_the_example_gives_conforming_annotations_without_the_namesake(store, conforms):
    report = harvest(ENTITIES, store, pages=PAGES)
    assert page_names(report.results) == {"frankfurt-guide.html", "frankfurt-history.html", "curie.txt"}
    (merged,) = (snippet for snippet in report.results if len(snippet.quotes) > 1)
    assert merged.text.startswith("Frankfurt is the largest city in Hesse.")
    assert merged.quotes[1].text == "Frankfurt is the largest German city in Hesse."
    assert (report.summary.namesake_pages, report.summary.duplicates) == (1, 1)
    assert set(stored(store, Entity("", "curie"))) == {one for one in report.results if one.entity == "curie"}
    assert str(EXAMPLE) not in everything(store)
    conforms(store)


def test_namesakes_in_one_list_each_get_their_own_pages(store):
    results = harvest([ON_THE_ODER, ON_THE_MAIN], store, PLAIN, pages=PAGES).results
    assert page_names(one for one in results if one.entity == "oder") == {"frankfurt-oder.html"}
    assert "frankfurt-oder.html" not in page_names(one for one in results if one.entity == "main")


def test_a_bare_name_keeps_to_the_main_sense_and_says_so(store):
    report = harvest([Entity("Frankfurt")], store, PLAIN, pages=PAGES)
    assert page_names(report.results) == {"frankfurt-guide.html", "frankfurt-history.html"}
    assert "main sense" in report.notes[0]


def test_a_description_that_fits_no_page_gives_no_snippets_and_a_reason(store):
    report = harvest([Entity("Frankfurt", description="racehorse")], store, PLAIN, pages=PAGES)
    assert report.results == []
    assert "no page fits" in report.notes[0]


def test_a_bare_name_takes_the_stored_description(store):
    first = harvest([Entity("Frankfurt", description=ON_THE_ODER.description)], store, PLAIN, pages=PAGES)
    assert page_names(harvest([Entity("Frankfurt")], store, PLAIN, pages=PAGES).results) == page_names(first.results)


def test_a_new_description_takes_away_the_snippets_of_the_namesake(store):
    entity = Entity("Frankfurt", description=ON_THE_ODER.description)
    harvest([Entity("Frankfurt")], store, PLAIN, pages=PAGES)
    harvest([entity], store, PLAIN, pages=PAGES)
    assert page_names(stored(store, entity)) == {"frankfurt-oder.html"}


def test_a_rerun_from_another_place_leaves_one_copy_with_its_first_seen_time(store, tmp_path):
    first = harvest([ON_THE_MAIN], store, PLAIN, pages=PAGES)
    again = harvest([ON_THE_MAIN], store, PLAIN, pages=shutil.copytree(PAGES, tmp_path / "pages"))
    assert again.summary.new_snippets == 0
    assert {(one.iri, one.first_seen_at, tuple(one.sources)) for one in stored(store, ON_THE_MAIN)} == {
        (one.iri, one.first_seen_at, tuple(one.sources)) for one in first.results
    }


def test_other_pages_add_snippets_and_sources_and_lose_none(store, tmp_path):
    old = folder(tmp_path / "1/pages", a="Kiel is a port on the Baltic Sea.\n\nKiel has a canal to the west.")
    new = folder(tmp_path / "2/pages", a="Kiel holds a regatta in June.\n\nKiel is a port.")
    harvest([KIEL], store, PLAIN, pages=old)
    harvest([KIEL], store, PLAIN, pages=new)
    report = harvest([KIEL], store, PLAIN, pages=folder(tmp_path / "3", b="Kiel is a big port on the Baltic Sea."))
    assert len(stored(store, KIEL)) == 4
    assert (report.summary.new_snippets, page_names(report.results)) == (0, {"a.txt", "b.txt"})


def test_runs_at_the_same_time_keep_each_others_snippets(store, tmp_path):
    folders = [folder(tmp_path / str(year), a=f"Kiel held a regatta in {year}.") for year in range(1990, 1994)]
    with ThreadPoolExecutor(len(folders)) as threads:
        list(threads.map(lambda pages: harvest([KIEL], store, PLAIN, pages=pages), folders))
    assert len(stored(store, KIEL)) == len(folders)


def test_the_limit_keeps_the_best_snippets(store):
    every = harvest([ON_THE_MAIN], store, PLAIN, pages=PAGES).results
    best = harvest([ON_THE_MAIN], store, HarvestSettings("none", limit=1, replace=True), pages=PAGES).results
    assert [one.text for one in stored(store, ON_THE_MAIN)] == [best[0].text] == [every[0].text]


def test_an_id_that_belongs_to_another_entity_is_refused(store):
    harvest([ON_THE_MAIN], store, PLAIN, pages=PAGES)
    with pytest.raises(ClashError, match="--replace"):
        harvest([Entity("Marie Curie", "main")], store, PLAIN, pages=PAGES)


def test_a_bad_page_costs_only_itself_and_is_counted(store, tmp_path):
    pages = folder(
        tmp_path / "pages",
        good="Kiel is a port on the Baltic Sea.".encode("utf-16"),
        binary=bytes(range(256)) * 9,
        empty="",
        huge=b"Kiel " * 3_000_000,
        pdf="%PDF-1.4 Kiel is a port in a broken file.",
    )
    report = harvest([KIEL], store, PLAIN, pages=pages)
    assert [one.text for one in report.results] == ["Kiel is a port on the Baltic Sea."]
    assert (report.summary.pages, report.summary.unreadable_pages, len(report.notes)) == (5, 4, 4)


def test_quotes_and_operators_in_names_stay_text(store, tmp_path, conforms):
    entity = Entity('Café "Ost" & Co', id='a/b> } "x" #', aliases=("<Ост>",))
    pages = folder(tmp_path / "my pages", **{"a #1?": 'The cakes at Café "Ost" & Co are baked at night.'})
    report = harvest([entity], store, PLAIN, pages=pages)
    assert report.results[0].sources == [f"{store.base_iri}page/my%20pages/a%20%231%3F.txt"]
    assert read_dossiers(store, [entity])[entity.key].entity == entity
    conforms(store)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("title,concept\nKiel,city\n", 'no column headed "name"'),
        ("name,concept\n", "no entities"),
        ("name,concept\n,city\n", "row 2: the name is empty"),
        ("name,concept\nKiel,city\nKiel,ship\n", "row 3.*its own id"),
        ("name,language\nKiel,de de\n", "row 2.*language tag"),
    ],
)
def test_a_faulty_entity_file_is_refused_with_its_place(store, tmp_path, table, cause):
    (file := tmp_path / "entities.csv").write_text(table)
    with pytest.raises(InputError, match=f"entities.csv: .*{cause}"):
        harvest(file, store, PLAIN, pages=PAGES)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["Kiel"], "--pages"), (["missing.csv", "--pages", PAGES], "no such file"), (["Kiel", "--pages", "x"], "no such")],
)
def test_the_command_names_what_is_missing_and_makes_no_store(linkmill, tmp_path, arguments, cause):
    (line,) = linkmill("harvest", *arguments, status=1).stderr.splitlines()
    assert cause in line
    assert not (tmp_path / "linkmill-data").exists()


@pytest.mark.parametrize("wanted", [[ENTITIES], ["Frankfurt", "--description", "town in Brandenburg"]])
def test_a_server_gives_the_same_snippets(linkmill, processes, tmp_path, wanted):
    def snippets(*where):
        linkmill("harvest", *wanted, "--pages", PAGES, "--out", "out.jsonl", *where)
        return [json.loads(line) | {"first_seen": ""} for line in (tmp_path / "out.jsonl").read_text().splitlines()]

    here = snippets()
    assert here
    assert snippets("--server", processes.serve("--store", "remote").grpc) == here
