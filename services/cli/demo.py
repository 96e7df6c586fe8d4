"""`linkmill demo`."""
import click
command = click.Command("demo")
