"""Best first, without saying one thing twice at the top."""

from collections.abc import Sequence

from linkmill.services.snippets.text.languages import language
from linkmill.services.snippets.text.words import folded_words
from linkmill.services.snippets.values import Entity, Scores, Snippet

# Past the first screens, plain order does as well, and choosing costs time by the square.
_VARIED_PLACES = 20


def worth(scores: Scores, fit: float) -> float:
    """A passage is worth nothing if it is off the subject, or about a namesake."""
    return fit * scores.relevance * (scores.interestingness + scores.curiosity) / 2


def best_first(entity: Entity, snippets: Sequence[Snippet]) -> list[Snippet]:
    """Each place goes to the snippet with the most worth, times its share of words that none above it has."""
    left = sorted(snippets, key=lambda snippet: (-worth(snippet.scores, snippet.fit), snippet.text))
    name = set(folded_words(entity.name))
    topics = {s.iri: set(folded_words(s.text)) - language(s.language).stop_words - name for s in left}
    said: set[str] = set()

    def gain(snippet: Snippet) -> float:
        topic = topics[snippet.iri]
        return worth(snippet.scores, snippet.fit) * len(topic - said) / max(len(topic), 1)

    chosen: list[Snippet] = []
    while left and len(chosen) < _VARIED_PLACES:
        chosen.append(best := max(left, key=gain))
        left.remove(best)
        said |= topics[best.iri]
    return chosen + left
