"""A group of commands that loads only the one that is run."""

import pkgutil
from importlib import import_module
from typing import Any

import click

FIRST = ("track", "link", "harvest", "rank", "query", "serve", "demo")
"""The order in the help. The other commands follow by name."""


class ModuleGroup(click.Group):
    """Its commands are the modules of a package, each of which has `command`."""

    def __init__(self, package: str, **attributes: Any) -> None:
        super().__init__(**attributes)
        self._package = package

    def list_commands(self, ctx: click.Context | None) -> list[str]:
        names = sorted(module.name for module in pkgutil.iter_modules(import_module(self._package).__path__))
        return [name for name in FIRST if name in names] + [name for name in names if name not in FIRST]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{self._package}.{cmd_name}").command if cmd_name in self.list_commands(ctx) else None
