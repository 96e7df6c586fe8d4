"""The passages of a page that speak of an entity, and make sense alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from linkmill.services.snippets.markup import Block
from linkmill.services.snippets.pages import Page
from linkmill.services.snippets.text.languages import language
from linkmill.services.snippets.text.mentions import Mentions
from linkmill.services.snippets.text.sentences import Sentence, split
from linkmill.services.snippets.text.words import folded_words
from linkmill.services.snippets.values import Entity, Quote
from linkmill.shared.rdf.terms import storable

MOST_SENTENCES = 3
# A passage takes no further sentence past this length, about four lines.
_LONGEST_PASSAGE = 450


@dataclass(frozen=True)
class Reading:
    """A page that names an entity."""

    page: Page
    mentions: Mentions


def read_for(entity: Entity, pages: Sequence[Page]) -> list[Reading]:
    finders = {code: Mentions(entity, language(code)) for code in {page.language_code for page in pages}}
    readings = [Reading(page, finders[page.language_code]) for page in pages]
    return [one for one in readings if any(one.mentions.has_full_name(block.text) for block in one.page.blocks)]


def passages(entity: Entity, reading: Reading) -> list[Quote]:
    """Passages never overlap, and never cross the end of a block.

    Where the main content gives none, it has usually been misjudged, and the rest of the page is tried.
    """
    main = [block for block in reading.page.blocks if block.is_main]
    rest = [block for block in reading.page.blocks if not block.is_main]
    return list(_passages(entity, reading, main)) or list(_passages(entity, reading, rest))


def _passages(entity: Entity, reading: Reading, part: Sequence[Block]) -> Iterator[Quote]:
    page, mentions = reading.page, reading.mentions
    blocks = [(block.text, split(block.text, page.language)) for block in part if block.is_prose]
    is_person = mentions.is_person or any(_says_he_or_she(sentences, mentions) for _, sentences in blocks)
    pronouns = page.language.people if is_person else page.language.things
    concept = folded_words(entity.concept)

    def names_it(sentence: Sentence) -> bool:
        return mentions.has_full_name(sentence.text) or (is_person and mentions.has_short_name(sentence.text))

    def goes_on(sentence: Sentence) -> bool:
        """By a pronoun, or by an article and the concept: "The city"."""
        after_article = folded_words(sentence.text)[1 : len(concept) + 1]
        by_concept = bool(concept) and after_article == concept and sentence.first_word in page.language.stop_words
        return _is_quotable(sentence) and (sentence.first_word in pronouns or by_concept)

    for text, sentences in blocks:
        free = 0  # the first sentence that no passage has taken
        for place, sentence in enumerate(sentences):
            if place < free or not names_it(sentence) or not _is_quotable(sentence):
                continue
            first = last = place
            if sentence.looks_back:
                first -= 1
                if first < free or not _is_quotable(sentences[first]) or sentences[first].looks_back:
                    continue
            for following in sentences[place + 1 : first + MOST_SENTENCES]:
                if not goes_on(following) or following.end - sentences[first].start > _LONGEST_PASSAGE:
                    break
                last += 1
            free = last + 1
            quoted = storable(text[sentences[first].start : sentences[last].end])
            yield Quote(page.url, storable(page.title), quoted, page.language_code, page.fetched_at)


def _is_quotable(sentence: Sentence) -> bool:
    return sentence.is_whole and not sentence.has_unknown_speaker


def _says_he_or_she(sentences: Sequence[Sentence], mentions: Mentions) -> bool:
    """Shows a person where the concept does not: a sentence opens with the name, the next with "he" or "she"."""
    return any(
        following.first_word in following.language.people - following.language.things
        and mentions.has_full_name(" ".join(sentence.text.split()[:4]))
        for sentence, following in pairwise(sentences)
    )
