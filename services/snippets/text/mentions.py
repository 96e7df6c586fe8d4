"""Where a sentence names an entity: in full, by an alias, inflected, nearly so spelt, or by a surname."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING

from linkmill.services.snippets.text.languages import Language
from linkmill.services.snippets.text.names import full_names, is_form_of, is_initial, required_words, short_name, stem
from linkmill.services.snippets.text.spellings import is_near_spelling, outline
from linkmill.services.snippets.text.words import fold, fold_text, folded_words, is_unspaced
from linkmill.services.snippets.values import Entity

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_PERSON_CONCEPTS = frozenset(
    folded_words("person people human man woman mensch personne persona pessoa persoon osoba человек персона")
)
_TITLES = frozenset(
    folded_words(
        "mr mrs ms miss dr prof professor sir dame lord lady general gen captain capt colonel col major "
        "lieutenant lt president senator sen judge rev herr frau madame mme monsieur señor señora signor"
    )
)
_NAME_SUFFIXES = frozenset(folded_words("jr sr i ii iii phd md"))
_MOST_MIDDLE_NAMES = 2
# A whole page may be one block, and spaCy refuses a million characters. The overlap holds the longest name.
_PIECE_CHARACTERS, _OVERLAP = 5000, 300


def is_person(entity: Entity) -> bool:
    return not _PERSON_CONCEPTS.isdisjoint(folded_words(entity.concept))


@dataclass(frozen=True)
class _Name:
    text: str
    language: Language

    @cached_property
    def tokens(self) -> tuple[str, ...]:
        return tuple(token.text for token in self.language.pipeline.make_doc(self.text))

    @cached_property
    def _required(self) -> list[str]:
        """Short words first: they have no near spellings, and so are quickly found missing."""
        return sorted(required_words(self.text), key=len)

    def may_be_in(self, folded: str) -> bool:
        return all(stem(word) in folded or _has_near_spelling(folded, word) for word in self._required)


class Mentions:
    """Finds one entity in sentences of one language."""

    def __init__(self, entity: Entity, language: Language) -> None:
        self._language = language
        self._names = [_Name(text, language) for text in full_names(entity)]
        self._own_words = frozenset(folded_words(" ".join([entity.clues, entity.name, *entity.aliases])))
        self.is_person = is_person(entity)
        *given, last = short_name(entity.name).split()
        if given and self.is_person:
            self._names.append(_Name(f"{last}, {given[0]}", language))  # as catalogues write it
        parts = [*given[:1], last] if given else []
        self._short_names = [_Name(part, language) for part in parts if self._can_stand_alone(part)]

    def may_be_in(self, text: str) -> bool:
        """A quick test that no text with a mention fails."""
        folded = fold_text(text)
        return any(name.may_be_in(folded) for name in [*self._names, *self._short_names])

    def has_full_name(self, text: str) -> bool:
        starts = range(0, len(text), _PIECE_CHARACTERS)
        return any(self._has(text[start : start + _PIECE_CHARACTERS + _OVERLAP], self._names) for start in starts)

    def has_short_name(self, text: str) -> bool:
        """The given name or the surname. Only worth asking of a person, on a page that has the full name."""
        # After an article it names a thing: "the Lodge", "the Curie point".
        return self._has(text, [name for name in self._short_names if f"the {name.text}" not in text])

    def _can_stand_alone(self, part: str) -> bool:
        word = fold(part).rstrip(".")
        is_plain_word = word in _TITLES or word in self._language.stop_words
        return part[0].isupper() and not is_initial(part) and not is_plain_word

    def _has(self, text: str, names: list[_Name]) -> bool:
        # Few sentences pass this test, and only those are worth the tokenizer's time.
        folded = fold_text(text)
        names = [name for name in names if name.may_be_in(folded)]
        if not names:
            return False
        if self._language.is_unspaced or any(is_unspaced(name.text) for name in names):
            return any(fold_text(name.text) in folded for name in names)
        doc = self._language.pipeline.make_doc(text)
        return any(not self._is_in_longer_name(doc, *span) for name in names for span in self._spans(doc, name))

    def _spans(self, doc: Doc, name: _Name) -> Iterator[tuple[int, int]]:
        for token in doc:
            if self._is(token, name.tokens[0]) and (end := self._end(doc, token.i + 1, name.tokens[1:])):
                yield token.i, end

    def _end(self, doc: Doc, place: int, rest: tuple[str, ...], skipped: int = 0) -> int | None:
        """Where the rest of a name ends. Either side may have middle names or initials that the other lacks."""
        if not rest:
            return place
        if place == len(doc):
            return None
        token = doc[place]
        if self._is(token, rest[0]):
            return self._end(doc, place + 1, rest[1:], skipped)
        if is_initial(rest[0]) and len(rest) > 1:
            if is_initial(token.text):  # another initial: another person
                return None
            return self._end(doc, place, rest[1:], skipped)
        is_middle_name = is_initial(token.text) or (self.is_person and token.is_title and not token.is_stop)
        if is_middle_name and len(rest) == 1 and skipped < _MOST_MIDDLE_NAMES:
            return self._end(doc, place + 1, rest, skipped + 1)
        return None

    def _is(self, token: Token, name_word: str) -> bool:
        # A capital tells Bath from a bath, and WHO from who.
        if name_word[0].isupper() and token.text[0].islower() and fold(name_word) != "the":
            return False
        if name_word.isupper() and not token.is_upper and fold(name_word) in self._language.stop_words:
            return False
        word, wanted = fold(token.text).rstrip("."), fold(name_word).rstrip(".")
        return is_form_of(word, wanted, self._language) or is_near_spelling(word, wanted)

    def _is_in_longer_name(self, doc: Doc, start: int, end: int) -> bool:
        """Frankfurt Airport is not Frankfurt, and Pierre Curie is not Marie Curie."""
        if self._language.capitalises_nouns:
            # Any noun may stand next to a name, but after an article: "die Stadt Frankfurt".
            follows_article = start > 1 and (doc[start - 2].is_lower or doc[start - 2].is_stop)
            return end - start == 1 and start > 0 and not follows_article and self._is_foreign(doc[start - 1])
        if end < len(doc) and self._is_foreign(doc[end]) and not doc[end].is_upper:
            return True
        return end - start == 1 and start > 0 and self._is_foreign(doc[start - 1])

    def _is_foreign(self, neighbour: Token) -> bool:
        word = fold(neighbour.text).rstrip(".")
        known = (self._own_words, self._language.stop_words, self._language.links, _TITLES, _NAME_SUFFIXES)
        return neighbour.text[0].isupper() and not any(word in words for words in known)


def _has_near_spelling(folded: str, name_word: str) -> bool:
    if not outline(name_word) or name_word[0] not in folded:
        return False
    return any(is_near_spelling(word, name_word) for word in _long_words(name_word[0]).findall(folded))


@cache
def _long_words(first_letter: str) -> re.Pattern[str]:
    return re.compile(rf"{first_letter}(?<!\w.)\w{{5,}}")  # with the letter first, `re` can scan for it
