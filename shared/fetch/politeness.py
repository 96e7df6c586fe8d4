"""How often a host is asked, and who it is told is asking."""

import asyncio
import os
import re
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from urllib.parse import quote

from linkmill.shared.fetch.values import Failure, FetchError, Response
from linkmill.shared.version import version

ROBOT_NAME = "linkmill"
CONNECTIONS_PER_HOST = 2  # what RFC 2616 asked of clients, and a third of what browsers open
CRAWL_INTERVAL = 0.1  # seconds between two pages of a host that states no Crawl-delay
# Wikimedia allows 200 requests a minute to a client that gives its operator's contact, and 10 to others.
_WIKIMEDIA_INTERVAL, _ANONYMOUS_INTERVAL = 0.3, 6.0
_WIKIMEDIA = re.compile(
    r"https?://([\w.-]+\.)?(wiki(pedia|voyage|news|books|quote|source|versity|data|media)|wiktionary|mediawiki)\.org(/|$)",
    re.IGNORECASE,
)


def contact() -> str:
    """The operator's e-mail address or web page, from `LINKMILL_CONTACT`, made safe for a header's comment."""
    return quote(os.environ.get("LINKMILL_CONTACT", "").strip(), safe="@:/+?&=#%,; ")


def user_agent() -> str:
    return f"{ROBOT_NAME}/{version()} (bot; {contact() or 'no contact given'})"


def wikimedia_interval(api_url: str) -> float:
    """The seconds to leave between two requests to a wiki's API: none, unless Wikimedia runs it."""
    if not _WIKIMEDIA.match(api_url):
        return 0.0
    return _WIKIMEDIA_INTERVAL if contact() else _ANONYMOUS_INTERVAL


def retry_after(response: Response) -> float | None:
    """The seconds that the server asks us to wait: RFC 9110, section 10.2.3."""
    value = response.headers.get("retry-after", "").strip()
    if value.isascii() and value.isdigit():
        return float(value)
    try:
        moment = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return None
    return max(0.0, (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds())


class Host:
    """The turns of the requests to one host."""

    def __init__(self) -> None:
        self._connections = asyncio.Semaphore(CONNECTIONS_PER_HOST)
        self._last_start = float("-inf")
        self._paused_until = float("-inf")

    def pause(self, seconds: float) -> None:
        """Hold back every request to this host, not only the one that was told to wait."""
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    @asynccontextmanager
    async def turn(self, shown: str, interval: float, max_wait: float) -> AsyncIterator[None]:
        async with self._connections:
            while (wait := max(self._last_start + interval, self._paused_until) - time.monotonic()) > 0:
                if wait > max(max_wait, interval):
                    cause = f"the server asks for a pause of {wait:.0f} s; try again after that"
                    raise FetchError(shown, Failure.RATE_LIMITED, cause)
                await asyncio.sleep(wait)
            self._last_start = time.monotonic()
            yield
