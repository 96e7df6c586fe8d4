"""Best first, with different topics and sources at the top."""

import math
from collections.abc import Sequence

import numpy as np

from linkmill.services.snippets.findings import fullest
from linkmill.services.snippets.text.frequencies import rarity
from linkmill.services.snippets.text.languages import language
from linkmill.services.snippets.text.words import terms
from linkmill.services.snippets.values import Entity, Quote, Scores, Snippet

# Past the first screens, plain order does as well, and choosing costs time by the square.
_VARIED_PLACES = 30
# Passages on one topic share a word or two, a cosine near 0.15. Cubed, each then costs the other 40% of its worth.
_TOPIC_POWER = 3
# Mild, so that one good page can still fill most of the top, but a page about a namesake seldom fills all.
_SAME_SOURCE = 0.9


def worth(scores: Scores, fit: float) -> float:
    """A passage is worth nothing if it is off the subject, or about a namesake."""
    return fit * scores.relevance * (scores.interestingness + scores.curiosity) / 2


def best_first(entity: Entity, snippets: Sequence[Snippet]) -> list[Snippet]:
    wordings = [fullest(snippet.quotes) for snippet in snippets]
    order = varied_order(entity, wordings, [worth(snippet.scores, snippet.fit) for snippet in snippets])
    return [snippets[place] for place in order]


def varied_order(entity: Entity, wordings: Sequence[Quote], worths: Sequence[float]) -> list[int]:
    """Each place goes to the passage with the most worth left, and takes some from those that are like it."""
    left = sorted(range(len(wordings)), key=lambda place: (-worths[place], wordings[place].text))
    topics = [_topic(entity, wording) for wording in wordings]
    gains, chosen = np.array(worths, float), list[int]()
    while left and len(chosen) < _VARIED_PLACES:
        chosen.append(best := left.pop(int(gains[left].argmax())))
        for place in left:
            shared = sorted(topics[best].keys() & topics[place].keys())
            cosine = sum(topics[best][term] * topics[place][term] for term in shared)
            gains[place] *= (1 - cosine) ** _TOPIC_POWER
            gains[place] *= _SAME_SOURCE if wordings[place].source == wordings[best].source else 1
    return chosen + left


def _topic(entity: Entity, wording: Quote) -> dict[str, float]:
    """The passage's terms besides the name, weighted by their rarity, as a vector of length 1."""
    stop_words = language(wording.language).stop_words
    said = terms(wording.text, stop_words) - terms(" ".join([entity.name, *entity.aliases]), stop_words)
    weights = {term: rarity(term, wording.language) for term in sorted(said)}
    length = math.hypot(*weights.values()) or 1
    return {term: weight / length for term, weight in weights.items()}
