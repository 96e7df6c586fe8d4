"""linkmill's errors as HTTP responses."""

from starlette.requests import Request
from starlette.responses import PlainTextResponse

from linkmill.shared import errors

_STATUSES = {
    errors.UnacceptableError: 406,
    errors.InputError: 400,
    errors.UnauthenticatedError: 401,
    errors.ForbiddenError: 403,
    errors.NotFoundError: 404,
    errors.StaleError: 409,
    errors.LimitError: 422,
    errors.UnavailableError: 503,
    errors.TimeLimitError: 504,
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}


async def error_response(_: Request, error: Exception) -> PlainTextResponse:
    """The application's handler for `LinkmillError`."""
    status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 500)
    return PlainTextResponse(f"{error}\n", status, _HEADERS.get(status))
