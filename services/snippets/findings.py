"""What a run finds about one entity, and how that joins the snippets that are stored."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from linkmill.services.snippets.duplicates import Wording, group_duplicates
from linkmill.services.snippets.pages import Page
from linkmill.services.snippets.values import Quote, Snippet


@dataclass(frozen=True)
class Candidate:
    """A passage, and how well its page fits the entity."""

    quote: Quote
    fit: float


@dataclass(frozen=True)
class Finding:
    """A snippet that this run has met, before it is scored."""

    quotes: tuple[Quote, ...]
    fit: float
    passages: int
    """How many of the run's passages say it."""
    stored: Snippet | None

    @property
    def wording(self) -> Quote:
        return fullest(self.quotes)


def fullest(quotes: Iterable[Quote]) -> Quote:
    """The wording that stands for all, since duplicates differ only by what one of them adds."""
    return max(quotes, key=lambda quote: (not quote.cleaned, len(quote.text), quote.text))


def merge(candidates: Sequence[Candidate], stored: Sequence[Snippet]) -> list[Finding]:
    """Merge duplicates, with each other and into stored snippets."""
    known = {(quote.source, quote.text): place for place, snippet in enumerate(stored) for quote in snippet.quotes}
    met_again: list[list[Candidate]] = [[] for _ in stored]
    fresh: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda candidate: -len(candidate.quote.text)):
        place = known.get((candidate.quote.source, candidate.quote.text))
        (fresh if place is None else met_again[place]).append(candidate)
    wordings = [Wording.of(snippet.text, snippet.language) for snippet in stored]
    wordings += [Wording.of(candidate.quote.shown, candidate.quote.language) for candidate in fresh]
    findings = []
    for first, *others in group_duplicates(wordings, settled=len(stored)):
        members = [fresh[place - len(stored)] for place in others]
        if first >= len(stored):
            findings.append(_finding([fresh[first - len(stored)], *members], None))
        elif members or met_again[first]:
            findings.append(_finding(met_again[first] + members, stored[first]))
    return findings


def without(snippets: Sequence[Snippet], pages: Sequence[Page]) -> list[Snippet]:
    """The snippets less what they quote from these pages. Two folders may share a URL, so the text counts too."""
    by_url = {page.url: page for page in pages}

    def is_from_them(quote: Quote) -> bool:
        return quote.source in by_url and any(quote.text in block.text for block in by_url[quote.source].blocks)

    kept = []
    for snippet in snippets:
        if quotes := tuple(quote for quote in snippet.quotes if not is_from_them(quote)):
            kept.append(replace(snippet, quotes=quotes, text=fullest(quotes).shown, language=fullest(quotes).language))
    return kept


def _finding(members: Sequence[Candidate], stored: Snippet | None) -> Finding:
    by_source = {quote.source: quote for quote in stored.quotes} if stored else {}
    # What a page no longer says gives way to what it says now.
    offered = {member.quote.source for member in members}
    by_source = {source: quote for source, quote in by_source.items() if not (quote.gone_at and source in offered)}
    for member in members:
        source = member.quote.source
        by_source[source] = fullest([member.quote, by_source.get(source, member.quote)])  # the new one wins a tie
    quotes = tuple(by_source[source] for source in sorted(by_source))
    return Finding(quotes, max(member.fit for member in members), len(members), stored)
