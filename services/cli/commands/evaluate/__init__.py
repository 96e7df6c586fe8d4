"""`linkmill evaluate`."""

import click

from linkmill.services.cli.groups import ModuleGroup


@click.group("evaluate", cls=ModuleGroup, package=__name__)
def command() -> None:
    """Measure a job's methods against known answers.

    \b
    Example:
      linkmill evaluate link --help
    """
