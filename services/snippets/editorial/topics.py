"""Snippets grouped by the words that they share."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from sklearn.cluster import AgglomerativeClustering
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_distances

from linkmill.services.snippets.editorial.values import ListedSnippet
from linkmill.services.snippets.text.languages import language
from linkmill.services.snippets.text.words import fold_text, folded_words, words
from linkmill.services.snippets.values import Entity, Snippet

MOST_GROUPED = 2000
"""Grouping compares all pairs. Snippets after the best this many have no topic."""
_MOST_DISTANCE = 0.93
"""Two sentences of a dozen content words that share one rare word have a cosine just above 0.07."""
_NAMING_WORDS = 3


def by_topic(entity: Entity, best_first: Sequence[Snippet]) -> list[ListedSnippet]:
    """Groups in the order of their best snippets. Those that are like no other come last, with no topic."""
    name = {word for known in (entity.name, *entity.aliases) for word in folded_words(known)}
    terms = [_content_words(snippet, name) for snippet in best_first[:MOST_GROUPED]]
    groups = defaultdict(list)
    if len(terms) > 1 and any(terms):
        distances = cosine_distances(TfidfVectorizer(analyzer=list).fit_transform(terms))
        clustering = AgglomerativeClustering(
            None, metric="precomputed", linkage="average", distance_threshold=_MOST_DISTANCE
        )
        for place, group in enumerate(clustering.fit_predict(distances)):
            groups[group].append(place)
    topics: dict[int, str] = {}
    for places in groups.values():
        counts = Counter(word for place in places for word in terms[place])
        spellings = {word: spelling for place in places for word, spelling in terms[place].items()}
        if shared := [spellings[word] for word, count in counts.most_common(_NAMING_WORDS) if count > 1]:
            topics |= dict.fromkeys(places, ", ".join(shared))
    places = [*topics, *(place for place in range(len(best_first)) if place not in topics)]
    return [ListedSnippet(best_first[place], topics.get(place, "")) for place in places]


def _content_words(snippet: Snippet, name: set[str]) -> dict[str, str]:
    """Each folded word with its spelling."""
    ignored = name | language(snippet.language).stop_words
    return {
        folded: word for word in words(snippet.text) if (folded := fold_text(word)) not in ignored and len(word) > 1
    }
