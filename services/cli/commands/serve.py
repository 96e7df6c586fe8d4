"""`linkmill serve`."""

import logging
from typing import Any

import click

from linkmill.services.cli.options import Where, allow_host_option, job_options, scheduler_option
from linkmill.services.store.limits import QueryLimits

SERVICES = ("store", "revisions", "linker", "snippets", "workbench")
_DEFAULT_HTTP = ("127.0.0.1", 8000)


class _Address(click.ParamType[tuple[str, int]]):
    name = "HOST:PORT"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> tuple[str, int]:
        host, _, port = str(value).rpartition(":")
        if not (port.isascii() and port.isdigit() and int(port) < 65536):
            self.fail(f"{value!r} is not HOST:PORT, such as 127.0.0.1:8000.", param, ctx)
        return host.strip("[]") or "127.0.0.1", int(port)


@click.command("serve")
@click.argument("services", metavar="[SERVICE]...", nargs=-1, type=click.Choice(SERVICES))
@click.option(
    "--http",
    type=_Address(),
    envvar="LINKMILL_HTTP",
    help="Serve HTTP here.  [default with store or workbench: 127.0.0.1:8000]",
)
@click.option("--grpc", type=_Address(), envvar="LINKMILL_GRPC", default="127.0.0.1:50051", help="Serve gRPC here.")
@click.option(
    "--query-timeout",
    type=click.FloatRange(0, 86_400, min_open=True),
    metavar="SECONDS",
    envvar="LINKMILL_QUERY_TIMEOUT",
    default=QueryLimits.seconds,
    help="Stop a query after this long.",
)
@click.option(
    "--query-memory",
    type=click.IntRange(min=256),
    metavar="MIB",
    envvar="LINKMILL_QUERY_MEMORY",
    default=QueryLimits.memory_bytes >> 20,
    help="Stop a query whose worker needs more memory.",
)
@click.option(
    "--query-result-size",
    type=click.IntRange(min=1),
    metavar="MIB",
    envvar="LINKMILL_QUERY_RESULT_SIZE",
    default=QueryLimits.result_bytes >> 20,
    help="Refuse a query whose answer is larger.",
)
@click.option(
    "--encoder",
    metavar="NAME|DIR",
    envvar="LINKMILL_ENCODER",
    help="The linker's encoder for calls that name none: labse, minilm, none or a folder.  [default: labse]",
)
@scheduler_option
@allow_host_option
@job_options
def command(
    services: tuple[str, ...],
    http: tuple[str, int] | None,
    grpc: tuple[str, int],
    query_timeout: float,
    query_memory: int,
    query_result_size: int,
    encoder: str | None,
    scheduler: str | None,
    allow_host: tuple[str, ...],
    where: Where,
) -> None:
    """Serve SPARQL over HTTP, and the jobs over gRPC.

    Runs every service, or only those named: store, revisions (track), linker (link), snippets (harvest and rank),
    workbench (Atom feeds). Without the store, a service publishes to the one at --server, or to the folder at --store.

    \b
    Examples:
      linkmill serve
      linkmill serve store --grpc 127.0.0.1:50051
      linkmill serve linker --grpc 127.0.0.1:50052 --server 127.0.0.1:50051
    """
    import asyncio

    from linkmill.services.cli.server import Plan, serve

    services = tuple(dict.fromkeys(services)) or SERVICES
    if where.server and "store" in services:
        raise click.UsageError("With --server, name the services to run, and leave out the store.")
    limits = QueryLimits(query_timeout, query_memory << 20, query_result_size << 20)
    http = http or (_DEFAULT_HTTP if {"store", "workbench"} & set(services) else None)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    asyncio.run(serve(Plan(services, where, http, grpc, limits, scheduler, encoder, allow_host)))
