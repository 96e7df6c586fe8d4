"""`linkmill restore`."""

import dataclasses
from pathlib import Path

import click

from linkmill.services.cli.options import PATH, Where, where_options
from linkmill.services.cli.terminal import say, suggest


@click.command("restore")
@click.argument("file", type=PATH)
@click.option("--replace", is_flag=True, help="Overwrite a store that is not empty.")
@where_options(base_iri="Move everything under the backup's base IRI to this one.", moves=True)
def command(file: Path, replace: bool, where: Where) -> None:
    """Make a store from a backup.

    \b
    Examples:
      linkmill restore store.nq --store new-data
      linkmill restore store.nq --store public-data --base-iri https://data.example.org/id/
    """
    with dataclasses.replace(where, base_iri=None).open(create=True) as store:
        store.restore(file, replace=replace, base_iri=where.base_iri)
        say(f"Restored {file}, with the base IRI {store.base_iri}.")
    suggest(f"linkmill query --example runs{where.flags()}")
