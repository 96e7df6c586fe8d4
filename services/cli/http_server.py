"""The HTTP side of `linkmill serve`."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from linkmill.shared.errors import LinkmillError
from linkmill.shared.http_errors import error_response
from linkmill.shared.http_gate import Exposure, Gate

GRACE_SECONDS = 10
"""How long calls and requests may go on after the signal to stop."""
MOST_HEADER_BYTES = 1 << 20


def probes(stopping: asyncio.Event) -> list[Route]:
    async def alive(_: Request) -> PlainTextResponse:
        return PlainTextResponse("ok\n")

    async def ready(_: Request) -> PlainTextResponse:
        return PlainTextResponse("stopping\n", 503) if stopping.is_set() else PlainTextResponse("ok\n")

    return [Route("/healthz", alive), Route("/readyz", ready)]


class _BoundedProtocol(HttpToolsProtocol):
    """httptools is twice as fast as h11, but would keep a header of any length."""

    _header_bytes: int | None = 0
    """Since the start of the request, or None within its body."""

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        if self._header_bytes is not None:
            self._header_bytes += len(data)
            if self._header_bytes > MOST_HEADER_BYTES and not self.transport.is_closing():
                self.send_400_response("The request's header is too long.")

    def on_headers_complete(self) -> None:
        self._header_bytes = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._header_bytes = 0
        super().on_message_complete()


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """The signals are handled in `serve`, for both servers."""
        yield


async def _nobody_listens(_: Request, error: Exception) -> Response:
    return Response(status_code=499)


@asynccontextmanager
async def serving_http(
    routes: list[Route], listening: socket.socket, exposure: Exposure, tls: tuple[Path, Path] | None
) -> AsyncIterator[None]:
    app = Starlette(
        routes=routes, exception_handlers={LinkmillError: error_response, ClientDisconnect: _nobody_listens}
    )
    config = uvicorn.Config(
        Gate(app, exposure),
        http=_BoundedProtocol,
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        # A proxy tells the scheme in X-Forwarded-Proto. It only shapes the links in that request's own response.
        forwarded_allow_ips="*",
        timeout_graceful_shutdown=GRACE_SECONDS,
        ssl_certfile=tls[0] if tls else None,
        ssl_keyfile=tls[1] if tls else None,
    )
    config.load()
    server = _Server(config)
    serving = asyncio.create_task(server.serve([listening]))
    try:
        yield
    finally:
        server.should_exit = True
        await serving
