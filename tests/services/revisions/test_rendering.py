"""The small form of tests/benchmarks/track_rendering.py."""

import pytest

from tests.benchmarks.track_rendering import SETTINGS, TARGET, read_grids, render, rendered_grids, sample
from tests.services.revisions.test_wikitext import TABLES
from tests.support.mediawiki import running_wiki


@pytest.fixture(scope="module")
def differing(tmp_path_factory):
    with running_wiki(tmp_path_factory.mktemp("rendering"), SETTINGS) as wiki:
        yield lambda tables: [table for table in tables if read_grids(table) != rendered_grids(render(wiki, table))]


def test_the_tables_of_the_other_tests_are_read_as_mediawiki_renders_them(differing):
    tables = [text for text, _ in TABLES.values() if "{{" not in text]
    assert len(tables) > 10
    assert differing(tables) == []


def test_real_tables_are_read_as_mediawiki_renders_them(corpus, differing):
    tables = sample([corpus / "wikis" / f"{name}.xml.zst" for name in ("electowiki", "ganwiki", "arcwiki")], 50, seed=1)
    assert len(tables) == 50
    assert len(differing(tables)) <= round((1 - TARGET) * len(tables))
