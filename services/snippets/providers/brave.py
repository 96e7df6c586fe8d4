"""The Brave Search API. Storing its titles and summaries needs a special plan, so only addresses are taken."""

from dataclasses import dataclass, field
from math import ceil

from linkmill.services.snippets.providers.answers import expecting, result
from linkmill.services.snippets.providers.interface import Result
from linkmill.services.snippets.values import Entity
from linkmill.shared.errors import UnavailableError
from linkmill.shared.fetch import Fetcher, FetchError, Request

_MOST_PER_PAGE = 20
INTERVAL = 1.0  # seconds; the rate of the smallest plan


@dataclass
class Brave:
    address: str
    key: str = field(repr=False)
    fetcher: Fetcher
    count: int
    name: str = "brave"

    def search(self, entity: Entity, query: str) -> list[Result]:
        size = min(self.count, _MOST_PER_PAGE)
        found: list[Result] = []
        for page in range(ceil(self.count / size)):
            request = Request(
                f"{self.address.rstrip('/')}/res/v1/web/search",
                # A rare name is no misspelling.
                params={"q": query, "count": str(size), "offset": str(page), "spellcheck": "false"},
                headers={"Accept": "application/json"},
                secrets={"X-Subscription-Token": self.key},
                trusted=True,
                robots=False,
                interval=INTERVAL,
            )
            try:
                answer = self.fetcher.fetch(request).json()
            except FetchError as error:
                if error.status in (401, 403, 422):
                    raise UnavailableError(f"{error}; check LINKMILL_BRAVE_KEY") from None
                raise
            with expecting("Brave Search", self.address):
                has_more = answer["query"].get("more_results_available")
                hits = (answer.get("web") or {}).get("results", ())  # absent if nothing was found
                found += [one for hit in hits for one in result(self.name, hit["url"])]
            if not has_more:
                break
        return found[: self.count]
