"""Passages that say the same become one snippet. In doubt they stay apart, since a wrong merge hides a fact."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from linkmill.services.snippets.text.languages import Language, language
from linkmill.services.snippets.text.sentences import split
from linkmill.services.snippets.text.words import fold, folded_words, words

# At this token sort ratio, 97% of the sentence pairs in MRPC are paraphrases.
_NEAR = 90
# "centre" and "center", "colour" and "color".
_SPELLING_VARIANT, _SHARED_START = 80, 3
_NUMBER = re.compile(r"[-−]?\d+(?:[.,]\d+)*")
# These may stand in for each other.
_ARTICLES = frozenset(folded_words("a an the der die das ein le la les un une el los las il de het een"))


@dataclass(frozen=True)
class Wording:
    """A passage as it is compared."""

    sentences: tuple[str, ...]
    language: str

    @classmethod
    def of(cls, text: str, language_code: str) -> "Wording":
        sentences = split(text, language(language_code))
        return cls(tuple(sentence.text for sentence in sentences) or (text,), language_code)


def group_duplicates(wordings: Sequence[Wording], settled: int = 0) -> list[list[int]]:
    """Group the positions of passages. Any two in a group are duplicates of each other.

    The first `settled` passages each start a group. A passage that stops after a sentence or two of another
    is its duplicate.
    """
    groups: list[list[int]] = []
    openings: list[str] = []
    seen: dict[tuple[str, ...], list[int]] = {}
    for place, wording in enumerate(wordings):
        opening = _sorted_words(wording.sentences[0])
        group = seen.get(wording.sentences) if place >= settled else None
        if group is None and place >= settled:
            near = process.extract(opening, openings, scorer=fuzz.ratio, score_cutoff=_NEAR, limit=None)
            candidates = (groups[at] for *_, at in near)
            group = next((one for one in candidates if _fits(wording, {wordings[at] for at in one})), None)
        if group is None:
            groups.append(group := [])
            openings.append(opening)
        group.append(place)
        seen.setdefault(wording.sentences, group)
    return groups


def say_the_same(one: str, other: str, language: Language) -> bool:
    """Whether two sentences are nearly equal, and at most one adds words, none a number or a negation."""
    if _NUMBER.findall(one) != _NUMBER.findall(other):
        return False
    ours, theirs = folded_words(one), folded_words(other)
    if ours == theirs:
        return True
    # Without a list of negations, any word may be one.
    if not language.negations or fuzz.ratio(_sorted_words(one), _sorted_words(other)) < _NEAR:
        return False
    only_ours, only_theirs = list(Counter(ours) - Counter(theirs)), list(Counter(theirs) - Counter(ours))
    if any(word in language.negations or language.pipeline.vocab[word].like_num for word in only_ours + only_theirs):
        return False
    names = {fold(word) for word in words(f"{one} {other}") if word[0].isupper()}
    if _adds(only_ours, only_theirs, names) and _adds(only_theirs, only_ours, names):
        return False
    return _names(one, set(theirs), language) == _names(other, set(ours), language)


def _fits(wording: Wording, group: set[Wording]) -> bool:
    return all(
        say_the_same(ours, theirs, language(wording.language))
        for member in group
        for ours, theirs in zip(wording.sentences, member.sentences, strict=False)
    )


def _adds(ours: list[str], theirs: list[str], names: set[str]) -> bool:
    """A name has no variants: Austria is not Australia."""
    return any(word in names or not any(_is_variant(word, other) for other in theirs) for word in set(ours) - _ARTICLES)


def _is_variant(word: str, other: str) -> bool:
    return word[:_SHARED_START] == other[:_SHARED_START] and fuzz.ratio(word, other) >= _SPELLING_VARIANT


def _names(sentence: str, shared: set[str], language: Language) -> list[str]:
    """In order, since "Spain beat Italy" has the words of "Italy beat Spain"."""
    capitalised = (fold(word) for word in words(sentence) if word[0].isupper())
    return list(dict.fromkeys(word for word in capitalised if word in shared and word not in language.stop_words))


def _sorted_words(sentence: str) -> str:
    return " ".join(sorted(folded_words(sentence)))
