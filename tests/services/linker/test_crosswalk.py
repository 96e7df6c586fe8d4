import numpy as np
import pytest

from linkmill.services.linker.alignment.arrays import Pairs
from linkmill.services.linker.codelists.concepts import CodeList, Concept
from linkmill.services.linker.crosswalk import Scored, draw_up


def code_list(name):
    concepts = tuple(Concept(code, "row 2", f"{name} {code}", code) for code in "01")
    return CodeList(name, f"http://example.org/{name}", f"http://example.org/{name}", None, concepts)


@pytest.mark.parametrize(
    ("links", "relations"),
    [
        ([(0, 0, 0.9), (1, 1, 0.9)], ["closeMatch", "closeMatch"]),
        ([(0, 0, 0.9), (1, 0, 0.8)], ["broadMatch", "broadMatch"]),
        ([(0, 0, 0.9), (0, 1, 0.8)], ["narrowMatch", "narrowMatch"]),
        ([(0, 0, 0.9), (1, 0, 0.5)], ["closeMatch", "broadMatch"]),
    ],
)
def test_a_concept_that_surely_gathers_several_is_the_broader_one(links, relations):
    sources, targets, confidences = map(np.array, zip(*links, strict=True))
    scored = Scored(Pairs(sources, targets, (2, 2)), confidences, confidences > 0, str, True, ())
    crosswalk = draw_up(code_list("ours"), code_list("theirs"), scored, leaves_only=False, candidates=0)
    assert [each.relation for each in crosswalk.mappings(0)] == relations
