"""`linkmill backup`."""

from pathlib import Path

import click

from linkmill.services.cli.options import PATH, Where, where_options
from linkmill.services.cli.output import ending_of, replacing


@click.command("backup")
@click.argument("file", type=PATH)
@where_options()
def command(file: Path, where: Where) -> None:
    """Write the whole store to one N-Quads file.

    Jobs and a server may go on running: the file holds the store as it was at one moment.

    \b
    Example:
      linkmill backup store.nq
    """
    ending_of(file, (".nq", ".nquads"))
    with where.open(create=False) as store, replacing(file) as output:
        store.backup(output)
    click.echo(f"Wrote {click.format_filename(file)}. `linkmill restore` reads it back.", err=True)
