"""Options that several commands take.

These have a variable of their own name, such as `LINKMILL_STORE`. Any other option has one that names its
command too, such as `LINKMILL_LINK_METHOD`; click derives it from the parameter's name, so keep that the flag's.
"""

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

if TYPE_CHECKING:
    from linkmill.shared.store import Store

Command = Callable[..., Any]

PATH = click.Path(path_type=Path, readable=False)
"""For inputs and outputs. Their readers and writers say what is wrong with them."""


@dataclass(frozen=True)
class Where:
    """Where a command works: on a store's folder, or on a server."""

    folder: Path
    server: str | None
    base_iri: str | None

    def open(self, *, create: bool) -> "Store":
        if self.server:
            from linkmill.shared.rpc.remote_store import RemoteStore

            return RemoteStore(self.server)
        from linkmill.services.store import open_store

        return open_store(self.folder, base_iri=self.base_iri, create=create)

    def flags(self) -> str:
        """What a suggested command needs to work in the same place, with a space in front."""
        import shlex

        if self.server:
            return f" --server {shlex.quote(self.server)}"
        return "" if self.folder == Path("linkmill-data") else f" --store {shlex.quote(str(self.folder))}"


def where_options(*, base_iri: str | None = None) -> Callable[[Command], Command]:
    """Give a command `--store` and `--server`, as its parameter `where`. `base_iri` is the help for `--base-iri`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_where(store: Path, server: str | None, base_iri: str | None = None, **others: Any) -> Any:
            if _typed("store") and _typed("server"):
                raise click.UsageError("Give --store or --server, not both.")
            return command(where=Where(store, None if _typed("store") else server, base_iri), **others)

        if base_iri:
            _shared("--base-iri", "IRI", base_iri)(with_where)
        _shared("--server", "HOST:PORT", "Work on a running `linkmill serve` instead.")(with_where)
        _shared("--store", "DIR", "The store's folder.", type=PATH, default="linkmill-data")(with_where)
        return with_where

    return decorate


def out_option(endings: Iterable[str], holds: str) -> Callable[[Command], Command]:
    return click.option("--out", type=PATH, metavar="FILE", help=f"Write {holds} to a file: {', '.join(endings)}.")


def _shared(flag: str, metavar: str, text: str, **attributes: Any) -> Callable[[Command], Command]:
    variable = "LINKMILL_" + flag.removeprefix("--").replace("-", "_").upper()
    return click.option(flag, metavar=metavar, envvar=variable, help=text, **attributes)


def _typed(name: str) -> bool:
    return click.get_current_context().get_parameter_source(name) is ParameterSource.COMMANDLINE


def refuse_with_server(where: Where, *names: str) -> None:
    """For options, such as `scheduler`, that are the operator's choice on a server."""
    for name in names:
        if where.server and _typed(name):
            raise click.UsageError(f"With --server, --{name.replace('_', '-')} is chosen by `linkmill serve`.")


job_options = where_options(
    base_iri="Name things under this IRI, if the store is new.  [default: http://localhost:8000/id/]"
)
scheduler_option = _shared("--scheduler", "ADDRESS", "Run the tasks on this Dask scheduler's workers, not embedded.")
