"""The format and the coding that a client prefers, and the response that gives an answer in them."""

from collections.abc import Sequence
from functools import lru_cache

import mimeparse
from starlette.requests import Request
from starlette.responses import Response

from linkmill.services.store.pool import Answer
from linkmill.shared.errors import InputError

# The most preferred comes last, as mimeparse wants it.
RESULTS_TYPES = (
    "text/tab-separated-values",
    "text/csv",
    "application/xml",
    "application/sparql-results+xml",
    "application/json",
    "application/sparql-results+json",
)
GRAPH_TYPES = (
    "application/xml",
    "application/json",
    "application/ld+json",
    "application/rdf+xml",
    "application/n-triples",
    "text/turtle",
)


@lru_cache(maxsize=256)
def negotiate(offered: Sequence[str], accept: str | None) -> str | None:
    try:
        return mimeparse.best_match(offered, (accept or "*/*").lower()) or None
    except ValueError:
        raise InputError("the Accept header is malformed") from None


@lru_cache(maxsize=64)
def takes_gzip(accept_encoding: str | None) -> bool:
    """Codings have the q-values of media ranges, so they are read as those."""
    codings = [coding.strip() for coding in (accept_encoding or "").lower().split(",") if coding.strip()]
    try:
        return bool(codings) and mimeparse.quality("coding/gzip", ",".join(f"coding/{one}" for one in codings)) > 0
    except ValueError:
        return False


def respond(request: Request, answer: Answer) -> Response:
    # A cache must ask each time, since any publication may change the answer.
    headers = {"Vary": "Accept, Accept-Encoding", "Cache-Control": "no-cache" if answer.tag else "no-store"}
    if answer.tag:
        headers["ETag"] = f'W/"{answer.tag}"'
        known = request.headers.get("if-none-match")
        if known and request.method != "POST" and (known == "*" or f'"{answer.tag}"' in known):
            return Response(status_code=304, headers=headers)
    if answer.is_gzipped:
        headers["Content-Encoding"] = "gzip"
    return Response(answer.body, media_type=answer.media_type, headers=headers)
