"""`/sparql`, the query side of https://www.w3.org/TR/sparql11-protocol/."""

import asyncio
from functools import lru_cache
from urllib.parse import parse_qs

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from linkmill.services.store.descriptions import service_description
from linkmill.services.store.http.documents import Documents
from linkmill.services.store.http.negotiation import GRAPH_TYPES, RESULTS_TYPES, negotiate, respond, takes_gzip
from linkmill.services.store.pool import QueryPool
from linkmill.services.store.sparql import MOST_QUERY_CHARACTERS
from linkmill.shared.errors import InputError
from linkmill.shared.store import Query

MOST_BODY_BYTES = 4 * MOST_QUERY_CHARACTERS
_WATCH_AFTER_SECONDS = 0.05
"""Watching for a client to leave costs as much as a small query, so only slower ones are watched."""
_READ_ONLY = "this endpoint is read-only: it answers queries, and takes no updates"


async def answer_query(pool: QueryPool, documents: Documents, request: Request) -> Response:
    if request.method != "POST" and not request.scope["query_string"]:
        return await documents.response(service_description, request)
    return await respond_to(request, pool, await _read_query(request))


async def respond_to(request: Request, pool: QueryPool, query: Query) -> Response:
    """The query is stopped if the client leaves."""
    gzip = takes_gzip(request.headers.get("accept-encoding"))
    if answer := pool.remembered(query, gzip):
        return respond(request, answer)
    watching: list[asyncio.Task[None]] = []

    async def watch() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        until_client_leaves.reschedule(0)

    timer = asyncio.get_running_loop().call_later(
        _WATCH_AFTER_SECONDS, lambda: watching.append(asyncio.create_task(watch()))
    )
    try:
        async with asyncio.timeout(None) as until_client_leaves:
            return respond(request, await pool.answer(query, gzip))
    except TimeoutError:
        raise ClientDisconnect from None
    finally:
        timer.cancel()
        for task in watching:
            task.cancel()


async def _read_query(request: Request) -> Query:
    encoded, accept = request.scope["query_string"], request.headers.get("accept")
    if request.method != "POST":
        return _query_in_address(encoded, accept)
    match request.headers.get("content-type", "").partition(";")[0].strip().lower():
        case "application/x-www-form-urlencoded":
            return _query(encoded + b"&" + await _body(request), accept)
        case "application/sparql-query":
            return _query(encoded, accept, await _body(request))
        case "application/sparql-update":
            raise InputError(_READ_ONLY)
    raise HTTPException(415, "post a query as application/sparql-query or application/x-www-form-urlencoded\n")


def _query(encoded: bytes, accept: str | None, *posted: bytes) -> Query:
    try:
        parameters = parse_qs(encoded.decode(), errors="strict")
        texts = [*parameters.get("query", ()), *(text.decode("utf-8-sig") for text in posted)]
    except UnicodeDecodeError:
        raise InputError("the request is not UTF-8") from None
    if "update" in parameters:
        raise InputError(_READ_ONLY)
    if len(texts) != 1:
        raise InputError("send exactly one `query`, such as /sparql?query=ASK%7B%7D")
    return Query(
        texts[0],
        results_type=negotiate(RESULTS_TYPES, accept),
        graph_type=negotiate(GRAPH_TYPES, accept),
        default_graphs=tuple(parameters.get("default-graph-uri", ())),
        named_graphs=tuple(parameters.get("named-graph-uri", ())),
    )


_query_in_address = lru_cache(maxsize=256)(_query)
"""For a remembered answer, decoding the address would be the largest cost."""


async def _body(request: Request) -> bytes:
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > MOST_BODY_BYTES:
            raise HTTPException(413, f"a request's body may hold at most {MOST_BODY_BYTES >> 20} MiB\n")
    return bytes(body)
