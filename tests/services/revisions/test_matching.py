from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkmill.services.revisions import TrackSettings
from linkmill.services.revisions.extraction.wikitext import WikitextReader
from linkmill.services.revisions.matching.assignment import best_matching
from linkmill.services.revisions.matching.paper import PaperMatcher
from tests.services.revisions.dumps import FRUIT, METALS, RIVERS, table


def matches(*texts, **settings):
    timeline = [WikitextReader().read(text.encode()) for text in texts]
    matcher = PaperMatcher([found for instances in timeline for found in instances], TrackSettings(**settings))
    return [matcher.match(instances) for instances in timeline][-1]


def objects(*texts, **settings):
    return [match.number for match in matches(*texts, **settings)]


def test_tables_keep_their_identity_when_they_move():
    assert objects(FRUIT + METALS, RIVERS + METALS + FRUIT) == [2, 1, 0]


def test_table_restored_after_vandalism_keeps_its_identity():
    assert objects(FRUIT + METALS, "blanked", METALS) == [1]


def test_the_second_stage_scores_by_ruzicka_similarity():
    assert matches(FRUIT, FRUIT.replace("8", "9"))[0].score == pytest.approx(8 / 10)


def test_a_table_that_grows_is_matched_by_containment():
    assert matches(table("apple red 3"), FRUIT) == [(0, 1.0)]
    assert objects(table("apple red 3"), METALS) == [1]


def test_an_older_version_counts_with_decay_and_only_within_the_window():
    drift = [table("a b c d"), table("c d e f"), table("e f g h"), table("a b c d")]
    assert matches(*drift) == [(0, pytest.approx(0.81))]
    assert objects(*drift, window=1) == [1]


def test_words_that_many_objects_share_weigh_less():
    look_alikes = "".join(table("name kind size", f"a{n} b{n}") for n in range(5))
    assert objects(look_alikes, table("name kind size", "x y")) == [5]


def test_a_spanning_cell_counts_once():
    before, after = ("{|\n| colspan=9 | " + title + "\n|-\n| a || b || c\n|}" for title in ("old", "new"))
    assert matches(before, after)[0].score == pytest.approx(3 / 5)


def test_headings_tell_equal_tables_apart():
    north, south = f"== North ==\n{FRUIT}", f"== South ==\n{FRUIT}"
    assert objects(north + south, south + north) == [1, 0]


def test_of_two_copies_the_nearer_is_the_original():
    assert objects(METALS + RIVERS + FRUIT, FRUIT + METALS + FRUIT + RIVERS) == [3, 0, 2, 1]


def test_of_two_copies_the_longer_lived_survives():
    assert objects(METALS + FRUIT, FRUIT + FRUIT, FRUIT) == [1]


@given(st.dictionaries(st.tuples(st.integers(0, 3), st.integers(0, 3)), st.integers(1, 9)))
def test_the_assignment_has_the_greatest_weight(weights):
    chosen = best_matching(weights)
    assert len({left for left, _ in chosen}) == len({right for _, right in chosen}) == len(chosen)
    best = max(sum(weights.get(edge, 0) for edge in enumerate(order)) for order in permutations(range(4)))
    assert sum(weights[edge] for edge in chosen) == best
