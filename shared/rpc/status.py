"""linkmill's errors as gRPC status codes, and back."""

import functools
import inspect
import logging
import re
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import aclosing, asynccontextmanager, contextmanager
from typing import Any, TypeVar, cast

import grpc
from grpc import StatusCode

from linkmill.shared import errors

Context = grpc.aio.ServicerContext[Any, Any]
Handler = TypeVar("Handler", bound=Callable[..., Any])

CODES: dict[type[errors.LinkmillError], StatusCode] = {
    errors.InputError: StatusCode.INVALID_ARGUMENT,
    errors.ClashError: StatusCode.ALREADY_EXISTS,
    errors.StaleError: StatusCode.ABORTED,
    errors.NotFoundError: StatusCode.NOT_FOUND,
    errors.LimitError: StatusCode.RESOURCE_EXHAUSTED,
    errors.TimeLimitError: StatusCode.DEADLINE_EXCEEDED,
    errors.UnavailableError: StatusCode.UNAVAILABLE,
    errors.StorageError: StatusCode.INTERNAL,
    errors.CancelledError: StatusCode.CANCELLED,
}
_OURS = ("linkmill-error", "1")
"""Trailing metadata on a status whose details are linkmill's own message, and not gRPC's."""
_NEVER_CONNECTED = re.compile("failed to connect|resol|DNS", re.IGNORECASE)
_MOST_DETAILS = 2000
"""Characters. gRPC percent-encodes the details into metadata, and drops metadata above 8 KB."""

log = logging.getLogger(__name__)


def answers_errors(handler: Handler) -> Handler:
    """Decorate a servicer's method, so that an error ends the call with its code and its message."""

    @functools.wraps(handler)
    async def unary(self: object, request: Any, context: Context) -> Any:
        async with _as_status(context):
            return await handler(self, request, context)

    @functools.wraps(handler)
    async def streaming(self: object, request: Any, context: Context) -> None:
        # Written, not yielded: gRPC leaves a generator open when the call is cancelled, and so its job running.
        async with _as_status(context), aclosing(handler(self, request, context)) as responses:
            async for response in responses:
                await context.write(response)

    return cast(Handler, streaming if inspect.isasyncgenfunction(handler) else unary)


@asynccontextmanager
async def _as_status(context: Context) -> AsyncIterator[None]:
    try:
        yield
    except errors.LinkmillError as error:
        code = next((code for kind, code in CODES.items() if isinstance(error, kind)), StatusCode.UNKNOWN)
        details = str(error).encode()[:_MOST_DETAILS].decode(errors="ignore")
        await context.abort(code, details, (_OURS,))
    except Exception:
        if context.cancelled():
            return
        log.exception("a call failed")
        # The error's own text may name paths on the server.
        await context.abort(StatusCode.INTERNAL, "the server failed; its log has the cause", (_OURS,))


@contextmanager
def raising_errors(address: str, service: str) -> Iterator[None]:
    """On the client: raise what the server raised, or say what became of the connection."""
    try:
        yield
    except grpc.RpcError as failure:
        code, details = failure.code(), failure.details() or ""
        kind = next((kind for kind, known in CODES.items() if known == code), errors.LinkmillError)
        if any(entry.key == _OURS[0] for entry in failure.trailing_metadata() or ()):
            raise kind(details) from None
        if code == StatusCode.UNIMPLEMENTED:
            details = f"this server does not run the {service} service; name the one that does"
        elif code == StatusCode.UNAVAILABLE and _NEVER_CONNECTED.search(details):
            details = f"no linkmill server answers for the {service} service; start one with `linkmill serve`"
        elif code == StatusCode.UNAVAILABLE:
            details = f"the {service} service stopped answering during the call; what it had stored is whole"
        raise kind(f"{address}: {details}") from None
