"""`/sparql`, the query side of https://www.w3.org/TR/sparql11-protocol/, and the vocabulary at `/ns`."""

import asyncio
from collections.abc import Sequence
from functools import lru_cache
from urllib.parse import parse_qs

import mimeparse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from linkmill.ontology import vocabulary
from linkmill.services.store.pool import Answer, QueryPool
from linkmill.services.store.sparql import MOST_QUERY_CHARACTERS
from linkmill.shared import errors
from linkmill.shared.store import Query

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
MOST_BODY_BYTES = 4 * MOST_QUERY_CHARACTERS
_HEADERS = {"Vary": "Accept", "X-Content-Type-Options": "nosniff"}
_READ_ONLY = "this endpoint is read-only: it answers queries, and takes no updates"


def routes(pool: QueryPool) -> list[Route]:
    async def sparql(request: Request) -> Response:
        try:
            answer = await _unless_client_leaves(request, pool, await _read_query(request))
        except ClientDisconnect:
            return Response(status_code=499)
        return Response(answer.body, media_type=answer.media_type, headers=_HEADERS)

    return [Route("/sparql", sparql, methods=["GET", "POST"]), Route("/ns", _namespace)]


def _namespace(request: Request) -> Response:
    media_type = _negotiate(GRAPH_TYPES[2:], request.headers.get("accept")) or "text/turtle"
    return Response(vocabulary().serialize(format=media_type), media_type=media_type, headers=_HEADERS)


async def _unless_client_leaves(request: Request, pool: QueryPool, query: Query) -> Answer:
    async def leaves() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass

    answering, leaving = asyncio.create_task(pool.answer(query)), asyncio.create_task(leaves())
    try:
        await asyncio.wait([answering, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not answering.done():
            raise ClientDisconnect
        return answering.result()
    finally:
        answering.cancel()
        leaving.cancel()


async def _read_query(request: Request) -> Query:
    try:
        parameters = await _parameters(request)
    except UnicodeDecodeError:
        raise errors.InputError("the request is not UTF-8") from None
    if "update" in parameters:
        raise errors.InputError(_READ_ONLY)
    if len(parameters.get("query", ())) != 1:
        raise errors.InputError("send exactly one `query`, such as /sparql?query=ASK%7B%7D")
    accept = request.headers.get("accept")
    return Query(
        parameters["query"][0],
        results_type=_negotiate(RESULTS_TYPES, accept),
        graph_type=_negotiate(GRAPH_TYPES, accept),
        default_graphs=tuple(parameters.get("default-graph-uri", ())),
        named_graphs=tuple(parameters.get("named-graph-uri", ())),
    )


async def _parameters(request: Request) -> dict[str, list[str]]:
    encoded = request.scope["query_string"].decode()
    if request.method != "POST":
        return parse_qs(encoded, errors="strict")
    match request.headers.get("content-type", "").partition(";")[0].strip().lower():
        case "application/x-www-form-urlencoded":
            return parse_qs(f"{encoded}&{await _body(request)}", errors="strict")
        case "application/sparql-query":
            parameters = parse_qs(encoded, errors="strict")
            parameters.setdefault("query", []).append(await _body(request))
            return parameters
        case "application/sparql-update":
            raise errors.InputError(_READ_ONLY)
    raise HTTPException(415, "post a query as application/sparql-query or application/x-www-form-urlencoded\n")


async def _body(request: Request) -> str:
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > MOST_BODY_BYTES:
            raise HTTPException(413, f"a request's body may hold at most {MOST_BODY_BYTES >> 20} MiB\n")
    return body.decode("utf-8-sig")


@lru_cache(maxsize=256)
def _negotiate(offered: Sequence[str], accept: str | None) -> str | None:
    try:
        return mimeparse.best_match(offered, (accept or "*/*").lower()) or None
    except ValueError:
        raise HTTPException(400, "the Accept header is malformed\n") from None
