"""Search in Wikipedia or another MediaWiki: https://www.mediawiki.org/wiki/API:Search"""

from dataclasses import dataclass, replace
from html import escape
from typing import Any
from urllib.parse import quote, urljoin, urlsplit

from linkmill.services.snippets.providers.answers import expecting, result
from linkmill.services.snippets.providers.interface import Result
from linkmill.services.snippets.values import Entity
from linkmill.shared.errors import UnavailableError
from linkmill.shared.fetch import Fetcher, Request, without_credentials
from linkmill.shared.fetch.politeness import contact

# Wikimedia allows 200 requests a minute to a client that gives its operator's contact, and 10 to others.
_WIKIMEDIA_INTERVAL, _ANONYMOUS_INTERVAL = 0.3, 6.0
_EDITIONS = {"nb": "no", "yue": "zh-yue", "nan": "zh-min-nan", "gsw": "als", "cmn": "zh", "fil": "tl", "iw": "he"}
"""The languages whose Wikipedia is not named by their tag."""
_BUSY = ("ratelimited", "cirrussearch-too-busy-error")
_BUSY_SECONDS, _ATTEMPTS = 2.0, 3


def api_for(address: str, language: str) -> str:
    """
    >>> api_for("https://{language}.wikipedia.org/w/api.php", "nb-NO")
    'https://no.wikipedia.org/w/api.php'
    """
    primary = language.partition("-")[0].lower() or "en"
    return address.replace("{language}", _EDITIONS.get(primary, primary))


def interval_for(api: str) -> float:
    if not api.partition("//")[2].partition("/")[0].endswith((".wikipedia.org", ".wikivoyage.org", ".wikinews.org")):
        return 0.0
    return _WIKIMEDIA_INTERVAL if contact() else _ANONYMOUS_INTERVAL


@dataclass(frozen=True)
class MediaWiki:
    name: str
    address: str
    """Of `api.php`. `{language}` in it stands for the entity's."""
    fetcher: Fetcher
    count: int

    def search(self, entity: Entity, query: str) -> list[Result]:
        api = api_for(self.address, entity.language)
        with expecting("a MediaWiki's api.php", api):
            # Wikipedia searches titles and text at once, but MediaWiki's own engine must be asked for each.
            first = self._ask(api, query, "nearmatch" if query == entity.name and not interval_for(api) else "text")
            answers = [first] if first["what"] == "text" else [first, self._ask(api, query, "text")]
            return [one for answer in answers for hit in answer["search"] for one in self._result(api, answer, hit)]

    def _ask(self, api: str, query: str, what: str) -> dict[str, Any]:
        params = {
            "action": "query",
            "format": "json",
            "formatversion": "2",
            "meta": "siteinfo",
            "list": "search",
            "srsearch": query,
            "srwhat": what,
            "srlimit": str(self.count),
            "srprop": "snippet",
        }
        request = Request(api, params=params, trusted=True, robots=False, interval=interval_for(api))
        answer = self.fetcher.fetch(request).json()
        for attempt in range(1, _ATTEMPTS):
            if answer.get("error", {}).get("code") in _BUSY:
                self.fetcher.sleep(_BUSY_SECONDS * attempt)
                answer = self.fetcher.fetch(request).json()
        if error := answer.get("error"):  # these come inside a 200
            cause = f"{error['code']}: {error.get('info', '')}"[:200]
            raise UnavailableError(f"{without_credentials(api)}: the wiki refused the search ({cause})")
        return {**answer["query"], "what": what}

    def _result(self, api: str, answer: dict[str, Any], hit: dict[str, Any]) -> list[Result]:
        site = answer["general"]
        path = site["articlepath"].replace("$1", quote(hit["title"].replace(" ", "_"), safe="/:(),"))
        found = result(self.name, urljoin(api, site["server"] + path), escape(hit["title"]), hit.get("snippet", ""))
        home = urlsplit(without_credentials(api))[:2]
        return [replace(one, trusted=urlsplit(one.url)[:2] == home) for one in found]
