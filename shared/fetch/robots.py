"""robots.txt, by RFC 9309."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from protego import Protego
from yarl import URL

from linkmill.shared.fetch.politeness import CRAWL_INTERVAL, ROBOT_NAME
from linkmill.shared.fetch.values import Failure, FetchError, Request, Response

_DAY = 24 * 3600.0  # section 2.4: a copy serves for no longer
_PARSED_BYTES = 512 * 1024  # section 2.5: at least 500 KiB are read


class Robots:
    """The rules of each origin, fetched once however many requests wait for them."""

    def __init__(self, fetch: Callable[[Request], Awaitable[Response]]) -> None:
        self._fetch = fetch
        self._rules: dict[tuple[URL, bool, int], asyncio.Task[Protego | FetchError]] = {}

    async def interval(self, url: URL, shown: str, trusted: bool, max_wait: float) -> float:
        """The seconds to leave before this page. Raises if it may not be fetched."""
        key = (url.origin(), trusted, int(time.monotonic() // _DAY))
        if key not in self._rules:
            self._rules[key] = asyncio.create_task(self._read(url.origin(), trusted))
        rules = await asyncio.shield(self._rules[key])
        if isinstance(rules, FetchError):
            if rules.failure in (Failure.PRIVATE, Failure.UNREACHABLE, Failure.BAD_ADDRESS):
                raise FetchError(shown, rules.failure, rules.cause)
            raise FetchError(shown, rules.failure, f"its robots.txt cannot be read, which forbids all: {rules.cause}")
        if not rules.can_fetch(str(url), ROBOT_NAME):
            raise FetchError(shown, Failure.ROBOTS, "the site's robots.txt forbids this page")
        delay = rules.crawl_delay(ROBOT_NAME) or 0.0
        if delay > max_wait:
            raise FetchError(shown, Failure.ROBOTS, f"the site's robots.txt asks for {delay:.0f} s between pages")
        return max(CRAWL_INTERVAL, delay)

    async def _read(self, origin: URL, trusted: bool) -> Protego | FetchError:
        request = Request(f"{origin}/robots.txt", trusted=trusted, robots=False, fresh_for=_DAY, retries=1)
        try:
            body = (await self._fetch(request)).body
        except FetchError as error:
            # Section 2.3.1: a file that is not there allows all; one that cannot be reached forbids all.
            missing = error.failure is Failure.STATUS and (error.status or 0) < 500
            return Protego.parse("") if missing or error.failure is Failure.REDIRECTS else error
        return Protego.parse(body[:_PARSED_BYTES].decode("utf-8-sig", errors="replace"))
