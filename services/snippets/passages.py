"""The passages of a page that speak of an entity, and make sense alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from linkmill.services.snippets.markup import Block
from linkmill.services.snippets.pages import Page
from linkmill.services.snippets.text.languages import language
from linkmill.services.snippets.text.mentions import Mentions
from linkmill.services.snippets.text.sentences import Sentence, split
from linkmill.services.snippets.text.words import folded_words, terms
from linkmill.services.snippets.values import Entity

MOST_SENTENCES = 3
# A passage takes no further sentence past this length, about four lines.
_LONGEST_PASSAGE = 450
# A heading is the name and little else: "Dr Marie Curie, physicist".
_HEADING_WORDS = 8
# Without the name in it, a shorter sentence says too little to stand alone.
_FEWEST_WORDS_UNNAMED = 7
# Further down, a page has mostly moved on to other things.
_OPENING_SENTENCES = 10


@dataclass(frozen=True)
class Reading:
    """A page that names an entity."""

    page: Page
    mentions: Mentions


def read_for(entity: Entity, pages: Sequence[Page]) -> list[Reading]:
    finders = {code: Mentions(entity, language(code)) for code in {page.language_code for page in pages}}
    return [
        Reading(page, finders[page.language_code])
        for page in pages
        if any(map(finders[page.language_code].has_full_name, [page.title, *(block.text for block in page.blocks)]))
    ]


def passages(entity: Entity, reading: Reading) -> list[str]:
    """Those that name the entity. Passages never overlap, and never cross the end of a block.

    Where the main content gives none, it has usually been misjudged, and the rest of the page is tried.
    """
    prose = [block for block in reading.page.blocks if block.is_prose and reading.mentions.may_be_in(block.text)]
    main, rest = [block for block in prose if block.is_main], [block for block in prose if not block.is_main]
    return list(_naming(entity, reading, main)) or list(_naming(entity, reading, rest))


def opening_passage(entity: Entity, reading: Reading) -> list[str]:
    """For a page that names the entity only in its title or a heading: the first passage that bears on it, if any.

    That is one that opens with a pronoun or the concept, or has a word of the description or the modifiers.
    """
    page, mentions = reading.page, reading.mentions
    clues = terms(" ".join([entity.description, *entity.modifiers]), page.language.stop_words)
    clues -= terms(entity.name, page.language.stop_words)
    follower = _Follower(entity, page, mentions.is_person)
    quotable = (
        (block, sentences, place)
        for block in _under_the_name(reading)
        if block.is_main and block.is_prose
        for sentences in [split(block.text, page.language)]
        for place, sentence in enumerate(sentences)
        if sentence.is_quotable and len(sentence.words) >= _FEWEST_WORDS_UNNAMED and not sentence.addresses_reader
    )
    for block, sentences, place in islice(quotable, _OPENING_SENTENCES):
        sentence = sentences[place]
        has_clue = not clues.isdisjoint(terms(sentence.text, page.language.stop_words))
        # Further into a paragraph, a pronoun may stand for anyone.
        if (place == 0 and follower.goes_on(sentence)) or (has_clue and not sentence.looks_back):
            return [block.text[sentence.start : sentences[follower.last(sentences, place, place)].end]]
    return []


def _under_the_name(reading: Reading) -> Sequence[Block]:
    """All of a page that has the name in its title, else what follows the first heading that has it."""
    blocks, names_it = reading.page.blocks, reading.mentions.has_full_name
    if names_it(reading.page.title):
        return blocks
    for place, block in enumerate(blocks):
        if not block.is_prose and len(block.text.split()) <= _HEADING_WORDS and names_it(block.text):
            return blocks[place + 1 :]
    return ()


class _Follower:
    """Follows an entity into the next sentences: by a pronoun, or by an article and the concept ("The city")."""

    def __init__(self, entity: Entity, page: Page, is_person: bool) -> None:
        self._pronouns = page.language.people if is_person else page.language.things
        self._concept = folded_words(entity.concept)

    def goes_on(self, sentence: Sentence) -> bool:
        after_article = folded_words(sentence.text)[1 : len(self._concept) + 1]
        by_concept = bool(self._concept) and after_article == self._concept
        by_concept &= sentence.first_word in sentence.language.stop_words
        return sentence.is_quotable and (sentence.first_word in self._pronouns or by_concept)

    def last(self, sentences: Sequence[Sentence], first: int, last: int) -> int:
        """Where a passage ends that has these sentences so far."""
        for following in sentences[last + 1 : first + MOST_SENTENCES]:
            if not self.goes_on(following) or following.end - sentences[first].start > _LONGEST_PASSAGE:
                break
            last += 1
        return last


def _naming(entity: Entity, reading: Reading, part: Sequence[Block]) -> Iterator[str]:
    page, mentions = reading.page, reading.mentions
    blocks = [(block.text, split(block.text, page.language)) for block in part]
    is_person = mentions.is_person or any(_says_he_or_she(sentences, mentions) for _, sentences in blocks)
    follower = _Follower(entity, page, is_person)

    def names_it(sentence: Sentence) -> bool:
        return mentions.has_full_name(sentence.text) or (is_person and mentions.has_short_name(sentence.text))

    for text, sentences in blocks:
        free = 0  # the first sentence that no passage has taken
        for place, sentence in enumerate(sentences):
            if place < free or not sentence.is_quotable or not names_it(sentence):
                continue
            first = place - sentence.looks_back
            if first < free or not sentences[first].is_quotable or sentences[first].looks_back:
                continue
            last = follower.last(sentences, first, place)
            free = last + 1
            yield text[sentences[first].start : sentences[last].end]


def _says_he_or_she(sentences: Sequence[Sentence], mentions: Mentions) -> bool:
    """Shows a person where the concept does not: a sentence opens with the name, the next with "he" or "she"."""
    return any(
        following.first_word in following.language.people - following.language.things
        and mentions.has_full_name(" ".join(sentence.text.split()[:4]))
        for sentence, following in pairwise(sentences)
    )
