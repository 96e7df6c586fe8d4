"""What a harvest needs of a source of pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from linkmill.services.snippets.pages import Page
from linkmill.services.snippets.values import Entity


@dataclass(frozen=True)
class Result:
    """A page that may be about an entity."""

    url: str


class Provider(Protocol):
    """Tells the job's monitor of each page that it cannot read, and goes on."""

    pages_seen: int
    pages_unreadable: int

    def search(self, entity: Entity) -> Sequence[Result]:
        """Best first, if the provider has an order."""

    def retrieve(self, result: Result) -> Page | None:
        """The page of one of its own results, extracted once however often it is asked for; None if unreadable."""


def gather(providers: Sequence[Provider], entity: Entity) -> list[Page]:
    """Each page that any provider offers for the entity, once."""
    offers: dict[str, tuple[Provider, Result]] = {}
    for provider in providers:
        for result in provider.search(entity):
            offers.setdefault(result.url, (provider, result))
    return [page for provider, result in offers.values() if (page := provider.retrieve(result))]
