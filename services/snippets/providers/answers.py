"""Reading what a provider on the web answers, without trusting its shape."""

from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import quote

from pyoxigraph import NamedNode
from yarl import URL

from linkmill.services.snippets.markup import fragment_text
from linkmill.services.snippets.providers.interface import Result
from linkmill.shared.errors import UnavailableError
from linkmill.shared.fetch import without_credentials

_LONGEST_URL = 2000
_LONGEST_SUMMARY = 2000
_TRACKING = ("utm_", "fbclid=", "gclid=")


def page_iri(address: str) -> str | None:
    """A web address as an IRI, without credentials, fragment or tracking; None if it is no such address."""
    try:
        url = URL(without_credentials(address.strip()))
        if url.scheme not in ("http", "https") or not url.host or len(address) > _LONGEST_URL:
            return None
        query = "&".join(part for part in url.raw_query_string.split("&") if not part.startswith(_TRACKING))
        rest = quote(f"{url.raw_path}?{query}" if query else url.raw_path, safe="%/?:@!$&'()*+,;=")
        return NamedNode(f"{url.origin()}{rest}").value
    except ValueError:
        return None


def result(provider: str, address: str | None, title: str = "", summary: str = "", html: str = "") -> list[Result]:
    """The result, or nothing if its address is not a web page's. The title and the summary are HTML."""
    url = page_iri(address or "")
    return [Result(url, (provider,), _plain(title), _plain(summary), html)] if url else []


def _plain(html: str | None) -> str:
    return fragment_text((html or "")[: 10 * _LONGEST_SUMMARY])[:_LONGEST_SUMMARY]


@contextmanager
def expecting(kind: str, address: str) -> Iterator[None]:
    """JSON of another shape than the API documents is a failure, never an empty list."""
    try:
        yield
    except (LookupError, TypeError, AttributeError):
        raise UnavailableError(
            f"{without_credentials(address)}: the answer is not that of {kind}; check the address"
        ) from None
