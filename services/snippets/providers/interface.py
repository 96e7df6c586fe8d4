"""What a harvest needs of a source of pages, and how the sources' lists become one."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from linkmill.services.snippets.values import Entity


@dataclass(frozen=True, slots=True)
class Result:
    """A page that may be about an entity."""

    url: str
    """An IRI without credentials, which the page's snippets will name as their source."""
    providers: tuple[str, ...]
    title: str = ""
    summary: str = ""
    """What the provider shows of the page, as plain text."""
    html: str = ""
    """The whole content, if the provider gives it, so that there is nothing to fetch."""
    trusted: bool = False
    """It is on the server that the operator named as the provider."""


class Provider(Protocol):
    name: str

    def search(self, entity: Entity, query: str) -> Sequence[Result]:
        """Best first. An empty list means that there is nothing; a failure raises `UnavailableError`."""


def rank_average(lists: Sequence[Sequence[Result]]) -> list[Result]:
    """One list, by each page's mean rank. Where a list lacks a page, it counts as just below the longest list."""
    absent = max(map(len, lists), default=0) + 1
    gains: dict[str, int] = defaultdict(int)
    merged: dict[str, Result] = {}
    for results in lists:
        counted = set()
        for rank, result in enumerate(results, start=1):
            page = result.url.partition("://")[2]  # engines disagree on http and https
            if page not in counted:
                counted.add(page)
                gains[page] += absent - rank
                merged[page] = _joined(merged[page], result) if page in merged else result
    return [merged[page] for page in sorted(merged, key=lambda page: -gains[page])]


def _joined(first: Result, second: Result) -> Result:
    if first == second:
        return first
    return replace(
        max(first, second, key=lambda result: (result.trusted, result.url.startswith("https:"))),
        providers=tuple(sorted({*first.providers, *second.providers})),
        title=first.title or second.title,
        summary=first.summary or second.summary,
        html=first.html or second.html,
    )
