"""Which stored quotes have left their pages. They are marked, never dropped, and a quote may come back."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache

from linkmill.services.snippets.pages import Page
from linkmill.services.snippets.providers.access import LOCAL
from linkmill.services.snippets.values import Quote, Snippet
from linkmill.shared.rdf.terms import storable

_UNFETCHED = {LOCAL, "mastodon"}
"""Their pages are not fetched: they are saved, or come with the search's answer."""


def sources_to_check(snippets: Sequence[Snippet], *, is_local: bool) -> frozenset[str]:
    """The pages that a run over saved pages, or one on the web, reads again even if no search offers them."""
    quotes = (quote for snippet in snippets for quote in snippet.quotes if _is_from_page(quote) and not quote.gone_at)
    return frozenset(
        quote.source
        for quote in quotes
        if (LOCAL in quote.providers if is_local else not _UNFETCHED.issuperset(quote.providers))
    )


def mark_departures(
    snippets: Sequence[Snippet], pages: Mapping[str, Page], dead: Collection[str], now: datetime
) -> list[Snippet]:
    """`pages` were read in this run, and the `dead` are no more. Of others nothing is known."""

    @cache
    def text_of(url: str) -> str:
        return storable(" ".join(block.text for block in pages[url].blocks))

    def marked(quote: Quote) -> Quote:
        if not _is_from_page(quote):
            return quote
        if quote.source in dead:
            return replace(quote, gone_at=quote.gone_at or now)
        if quote.source not in pages:
            return quote
        if quote.text in text_of(quote.source):
            return replace(quote, gone_at=None)
        fetched_at = pages[quote.source].fetched_at
        # An archive may hold the page as it was before it said this.
        return replace(quote, gone_at=quote.gone_at or fetched_at) if fetched_at >= quote.fetched_at else quote

    return [replace(snippet, quotes=tuple(map(marked, snippet.quotes))) for snippet in snippets]


def has_left(snippet: Snippet) -> bool:
    return all(quote.gone_at for quote in snippet.quotes)


def _is_from_page(quote: Quote) -> bool:
    """Not added by an editor, nor taken from a provider's summary."""
    return bool(quote.providers) and not quote.cleaned
