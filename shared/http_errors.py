"""linkmill's errors as HTTP responses."""

from starlette.requests import Request
from starlette.responses import PlainTextResponse

from linkmill.shared import errors

_STATUSES = {
    errors.UnacceptableError: 406,
    errors.InputError: 400,
    errors.NotFoundError: 404,
    errors.LimitError: 422,
    errors.UnavailableError: 503,
    errors.TimeLimitError: 504,
}


async def error_response(_: Request, error: Exception) -> PlainTextResponse:
    """The application's handler for `LinkmillError`."""
    status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 500)
    headers = {"X-Content-Type-Options": "nosniff"} | ({"Retry-After": "1"} if status == 503 else {})
    return PlainTextResponse(f"{error}\n", status, headers)
