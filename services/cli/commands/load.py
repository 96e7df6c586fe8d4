"""`linkmill load`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from linkmill.services import store as service
from linkmill.services.cli.jobs import run_job
from linkmill.services.cli.options import PATH, Where, job_options
from linkmill.services.cli.terminal import say
from linkmill.services.store.values import LoadSettings, LoadSummary
from linkmill.shared.monitor import Monitor, Report

if TYPE_CHECKING:
    from linkmill.shared.rpc.channel import Server


@click.command("load")
@click.argument("file", type=PATH)
@click.option("--graph", metavar="IRI", help="The graph to fill.  [default: BASE/data/ and the file's stem]")
@job_options
def command(file: Path, graph: str | None, where: Where) -> None:
    """Put your own RDF beside the results, to join them in queries.

    FILE is Turtle, N-Triples, N-Quads, TriG, RDF/XML or JSON-LD. Its triples replace what the graph held.

    \b
    Example:
      linkmill load spending.ttl --graph https://data.example.org/spending
    """
    settings = LoadSettings(graph)

    def remote(server: "Server", monitor: Monitor[None]) -> Report[None, LoadSummary]:
        from linkmill.services.store.rpc import LOAD
        from linkmill.shared.rpc.job_client import call_job

        return call_job(server, LOAD, settings, {"graph": [file]}, monitor)

    report = run_job(
        where, local=lambda store, monitor: service.load(file, store, settings, monitor=monitor), remote=remote
    )
    done = (
        f"{'Loaded' if report.summary.is_new else 'Replaced'} <{report.summary.graph}>"
        if where.terms.publish
        else "Read"
    )
    say(f"{done}: {report.summary.triples:,} triples.")
