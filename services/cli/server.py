"""Assembles the named services into one gRPC server and one HTTP server, and runs them until a signal."""

import asyncio
import signal
import socket
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass
from importlib import import_module

import click
import grpc
import uvicorn
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from linkmill.services.cli.options import Where
from linkmill.services.store import http as store_http
from linkmill.services.store import rpc as store_rpc
from linkmill.services.store.hosted import host_store
from linkmill.services.store.limits import QueryLimits
from linkmill.services.workbench import http as workbench_http
from linkmill.shared.errors import InputError, LinkmillError
from linkmill.shared.http_errors import error_response
from linkmill.shared.rpc.channel import SERVER_OPTIONS
from linkmill.shared.rpc.hosting import Hosting
from linkmill.shared.store import Store

Address = tuple[str, int]

GRACE_SECONDS = 10
"""How long calls and requests may go on after the signal to stop."""
_MOST_HEADER_BYTES = 1 << 20
"""A query sent by GET is part of the header."""


@dataclass(frozen=True)
class Plan:
    services: Sequence[str]
    where: Where
    http: Address | None
    grpc: Address
    limits: QueryLimits
    scheduler: str | None
    encoder: str | None
    allowed_hosts: tuple[str, ...]


async def serve(plan: Plan) -> None:
    stopping = asyncio.Event()
    server = grpc.aio.server(options=SERVER_OPTIONS)
    routes = _probes(stopping)
    async with AsyncExitStack() as stack:
        http_socket = stack.enter_context(_listen(plan.http, "--http")) if plan.http else None
        _listen(plan.grpc, "--grpc").close()  # gRPC itself does not say why it cannot bind
        grpc_port = server.add_insecure_port(_joined(*plan.grpc))

        names = []
        store: Store
        if "store" in plan.services:
            store = hosted = await stack.enter_async_context(
                host_store(plan.where.folder, plan.where.base_iri, plan.limits)
            )
            names.append(store_rpc.register(server, hosted))
            routes += store_http.routes(hosted.pool)
        else:
            store = stack.enter_context(plan.where.open(create=True))
        hosting = Hosting(store, plan.scheduler, plan.encoder, plan.allowed_hosts)
        for service in plan.services:
            if service == "workbench":
                routes += workbench_http.routes(store)
            elif service != "store":
                names.append(import_module(f"linkmill.services.{service}.rpc").register(server, hosting))

        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stopping.set)
        lines = [f"gRPC    {_joined(plan.grpc[0], grpc_port)} ({', '.join(names)})"]
        if http_socket is not None:
            await stack.enter_async_context(_serving_http(routes, http_socket))
            url = f"http://{_joined(*http_socket.getsockname()[:2])}"
            lines.insert(0, f"SPARQL  {url}/sparql" if "store" in plan.services else f"HTTP    {url}")
        await stack.enter_async_context(_serving_grpc(server, names))
        click.echo("\n".join([*lines, "Ready. Stop with Ctrl-C."]), err=True)
        await stopping.wait()


def _probes(stopping: asyncio.Event) -> list[Route]:
    async def alive(_: Request) -> PlainTextResponse:
        return PlainTextResponse("ok\n")

    async def ready(_: Request) -> PlainTextResponse:
        return PlainTextResponse("stopping\n", 503) if stopping.is_set() else PlainTextResponse("ok\n")

    return [Route("/healthz", alive), Route("/readyz", ready)]


@asynccontextmanager
async def _serving_grpc(server: grpc.aio.Server, names: Sequence[str]) -> AsyncIterator[None]:
    checks = health.aio.HealthServicer()
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    for name in names:
        await checks.set(name, health_pb2.HealthCheckResponse.SERVING)
    reflection.enable_server_reflection([*names, health.SERVICE_NAME, reflection.SERVICE_NAME], server)
    await server.start()
    try:
        yield
    finally:
        await checks.enter_graceful_shutdown()
        await server.stop(GRACE_SECONDS)


class _HttpServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """The signals are handled in `serve`, for both servers."""
        yield


@asynccontextmanager
async def _serving_http(routes: list[Route], listening: socket.socket) -> AsyncIterator[None]:
    server = _HttpServer(
        uvicorn.Config(
            Starlette(routes=routes, exception_handlers={LinkmillError: error_response}),
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=GRACE_SECONDS,
            h11_max_incomplete_event_size=_MOST_HEADER_BYTES,
        )
    )
    serving = asyncio.create_task(server.serve([listening]))
    try:
        yield
    finally:
        server.should_exit = True
        await serving


def _listen(address: Address, flag: str) -> socket.socket:
    try:
        listening = socket.create_server(address, family=socket.AF_INET6 if ":" in address[0] else socket.AF_INET)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0]
        raise InputError(f"{_joined(*address)}: {cause}; choose another address with {flag}") from None
    # Connections inherit this. asyncio sets it only on sockets made with an explicit protocol.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


def _joined(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
