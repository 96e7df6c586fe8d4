import csv
import re
import unicodedata
from functools import partial
from itertools import product
from typing import get_args

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Jaro

from linkmill.services.linker.iota.labels import preprocess
from linkmill.services.linker.iota.measures.block import Block, rarity_in
from linkmill.services.linker.iota.measures.phonetic import EDITEX_GROUPS, editex, soundex_code
from linkmill.services.linker.iota.measures.table import MEASURES
from linkmill.services.linker.iota.settings import Measure

RATIOS = ["ratio", "partial_ratio", "token_sort", "partial_token_sort"]
DEPARTING = [*RATIOS, "generalized_jaccard", "soft_tfidf", "soundex", "editex"]
CLOSE = 1e-5

words = st.text("abcpvhwszé-", min_size=1, max_size=6)
labels = st.lists(st.lists(words, min_size=1, max_size=5).map(" ".join), min_size=1, max_size=5)


def block_of(sources, targets):
    return Block(sources, targets, rarity_in([*sources, *targets]))


def score(name, ours, theirs):
    return MEASURES[name](block_of([ours], [theirs])).item()


class Reference:
    """py_stringmatching's scores of 2,000 pairs."""

    def __init__(self, folder):
        def read(name):
            with (folder / name).open(encoding="utf-8", newline="") as file:
                return list(csv.DictReader(file))

        self.rows = read("py_stringmatching_scores.csv")
        self.rarity = rarity_in([row["label"].lower() for row in read("cpv_en.csv")])

    def compare(self, name, measure=None):
        """Each pair, with our score and theirs."""
        for start in range(0, len(self.rows), 100):
            rows = self.rows[start : start + 100]
            block = Block([row["a"] for row in rows], [row["b"] for row in rows], self.rarity)
            for row, ours in zip(rows, (measure or MEASURES[name])(block).diagonal(), strict=True):
                yield row["a"], row["b"], ours, float(row[name])

    def differing(self, name, measure=None):
        return [(a, b) for a, b, ours, theirs in self.compare(name, measure) if not abs(ours - theirs) < CLOSE]


@pytest.fixture(scope="module")
def reference(corpus):
    return Reference(corpus / "classifications")


def test_every_name_has_a_measure():
    assert tuple(MEASURES) == get_args(Measure)


@pytest.mark.parametrize("name", [name for name in MEASURES if name not in DEPARTING])
def test_measure_equals_py_stringmatching(reference, name):
    assert reference.differing(name) == []


@pytest.mark.parametrize("name", RATIOS)
def test_ratio_finds_at_least_the_matches_that_difflib_finds(reference, name):
    rounding = 0.005 + CLOSE
    lower = [a + b for a, b, ours, theirs in reference.compare(name) if ours < theirs - rounding]
    assert all("sort" in name and not text.isascii() for text in lower)  # its token sort deletes accented letters


def test_soft_tfidf_equals_py_stringmatching_up_to_one(reference):
    assert all(abs(ours - min(theirs, 1)) < CLOSE for *_, ours, theirs in reference.compare("soft_tfidf"))


def test_generalized_jaccard_differs_only_where_tokens_tie(reference):
    def has_tie(a, b):
        scores = [round(Jaro.similarity(*pair), 6) for pair in product(set(a.split()), set(b.split()))]
        alike = [each for each in scores if 0.5 < each < 1]
        return len(set(alike)) < len(alike)

    differing = reference.differing("generalized_jaccard")
    assert len(differing) < 20
    assert [pair for pair in differing if not has_tie(*pair)] == []


def test_soundex_differs_only_where_digits_repeat(reference):
    def repeats(label):
        consonants = re.sub("[aeiouywh]", "", re.sub(r"\W", "", label)[1:])[:4]
        return re.search("[bfpv]{2}|[cgjkqsxz]{2}|[dt]{2}|ll|[mn]{2}|rr", consonants)

    assert [(a, b) for a, b in reference.differing("soundex") if not (repeats(a) or repeats(b))] == []


def test_editex_with_the_groups_of_py_stringmatching_equals_it(reference):
    groups = ["AEIOUY", "KQ", "DT", "LR", "MN", "FPV", "XZ", "CSJ"]
    differing = reference.differing("editex", partial(editex, groups=groups))
    assert [(a, b) for a, b in differing if (a + b).isascii()] == []  # it counts accents as edits, but not as length


@pytest.mark.parametrize(
    ("name", "ours", "theirs", "expected"),
    [
        ("ratio", "crossing frogs", "point rods", 2 * 7 / 24),  # "oin ros"
        ("partial_ratio", "water", "waste water plant", 1),
        ("token_sort", "paints, students", "students' paints", 1),
        ("token_sort", "café", "caf", 6 / 7),
        ("partial_token_sort", "water waste", "waste water plant", 1),
        ("jaro_winkler", "martha", "marhta", 0.961111),
        ("jaro_winkler", "abxxxx", "abyyyy", 5 / 9 + 0.2 * 4 / 9),
        ("bag", "cesar", "caesar", 5 / 6),
        ("editex", "bat", "pat", 5 / 6),
        ("soundex", "υγεία", "παιδεία", 0),
        ("token_sort", "--", "?", 0),
    ],
)
def test_measure_follows_its_definition(name, ours, theirs, expected):
    assert score(name, ours, theirs) == pytest.approx(expected, abs=CLOSE)


def test_soundex_collapses_repeats_and_pads():
    assert [soundex_code(name) for name in ("robert", "rupert", "jackson", "lee")] == ["R163", "R163", "J250", "L000"]


def plain_editex(ours, theirs):
    """Zobel and Dart's recurrence, as they print it."""

    def r(a, b):
        return 0 if a == b else 1 if any(a in group and b in group for group in EDITEX_GROUPS) else 2

    def d(a, b):
        return 1 if a != b and a in "HW" else r(a, b)

    s, t = (" " + unicodedata.normalize("NFKD", text.upper()) for text in (ours, theirs))
    edit = {(0, 0): 0}
    for i, j in list(product(range(len(s)), range(len(t))))[1:]:
        edit[i, j] = min(
            edit.get((i - 1, j), np.inf) + d(s[i - 1], s[i]),
            edit.get((i, j - 1), np.inf) + d(t[j - 1], t[j]),
            edit.get((i - 1, j - 1), np.inf) + r(s[i], t[j]),
        )
    return 1 - edit[len(s) - 1, len(t) - 1] / (2 * (max(len(s), len(t)) - 1))


@given(labels, labels)
def test_editex_equals_the_plain_recurrence(sources, targets):
    expected = [[plain_editex(ours, theirs) for theirs in targets] for ours in sources]
    np.testing.assert_allclose(editex(block_of(sources, targets)), expected, atol=CLOSE)


def test_editex_of_many_long_labels_does_not_overflow():
    ours, theirs = "roads and bridges " * 8 + "x", "rods and britches " * 8 + "y"
    np.testing.assert_allclose(editex(block_of([ours] * 20, [theirs] * 20)), plain_editex(ours, theirs), atol=CLOSE)


@settings(max_examples=10)
@given(labels, labels)
def test_score_does_not_depend_on_the_rest_of_the_block(sources, targets):
    block = block_of(sources, targets)
    for name, measure in MEASURES.items():
        alone = [[measure(Block([ours], [theirs], block.rarity)).item() for theirs in targets] for ours in sources]
        np.testing.assert_allclose(measure(block), alone, atol=CLOSE, err_msg=name)


@settings(max_examples=25)
@given(st.lists(st.text(min_size=1).map(preprocess).filter(bool), min_size=1, max_size=4))
def test_any_text_scores_from_zero_to_one_and_equals_itself(texts):
    for name, measure in MEASURES.items():
        scores = measure(block_of(texts, texts))
        assert ((scores >= 0) & (scores <= 1 + CLOSE)).all(), name
        np.testing.assert_allclose(scores.diagonal(), 1, atol=CLOSE, err_msg=name)
