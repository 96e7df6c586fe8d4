"""`linkmill harvest`."""

import re
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import asdict
from itertools import groupby, islice
from os.path import isdir, isfile
from pathlib import Path
from typing import Any

import click

from linkmill.services import snippets
from linkmill.services.cli.jobs import finish, run_job
from linkmill.services.cli.options import PATH, Where, job_options, out_option
from linkmill.services.cli.output import ending_of, replacing
from linkmill.services.cli.terminal import print_table, say, suggest
from linkmill.services.snippets import Entity, HarvestSettings, HarvestSummary, Snippet
from linkmill.services.snippets.exports import SNIPPET_ENDINGS, write_snippets
from linkmill.services.snippets.values import DEFAULT_ENCODER, ENCODERS, METHODS, NO_PAGES
from linkmill.shared.errors import InputError
from linkmill.shared.inputs import Input, read_input
from linkmill.shared.monitor import Monitor, Report

SHOWN_SNIPPETS = 10
# "AC/DC" and "Amazon.com" are names.
_FILE_NAME = re.compile(r"^(\.{0,2}|~)/|/$|\.(csv|tsv|txt|xlsx?|ods|jsonl?|html?|xml|gz|zip)$", re.IGNORECASE)

encoder_option = click.option(
    "--encoder",
    type=click.Choice(ENCODERS),
    default=DEFAULT_ENCODER,
    help="The model that reads the meaning. minilm downloads once (470 MB); none ranks by form alone.",
)


@click.command("harvest")
@click.argument("wanted", metavar="NAME|ENTITIES.csv")
@click.option("--pages", type=PATH, metavar="PATH", help="A folder of saved pages, in HTML or plain text. Required.")
@out_option(SNIPPET_ENDINGS, "the snippets, best first within an entity,")
@click.option("--concept", default="", metavar="WORD", help="What the NAME is, such as person or city.")
@click.option("--description", default="", metavar="TEXT", help="A few words that tell the NAME from its namesakes.")
@click.option("--alias", multiple=True, metavar="NAME", help="Another name for the NAME. May be repeated.")
@click.option("--limit", default=HarvestSettings.limit, metavar="N", help="Add at most this many snippets per entity.")
@click.option("--keep-namesakes", is_flag=True, help="Take every page with the name to be about the entity.")
@click.option("--replace", is_flag=True, help="Forget what is stored about these entities, instead of adding to it.")
@click.option(
    "--method",
    type=click.Choice(METHODS),
    default=HarvestSettings.method,
    help="passages tells namesakes apart. The thesis's wrs takes search summaries, ds1 sentences, ds2 tagged sentences.",
)
@encoder_option
@job_options
def command(
    wanted: str,
    pages: Path | None,
    out: Path | None,
    where: Where,
    concept: str,
    description: str,
    alias: tuple[str, ...],
    **choices: Any,
) -> None:
    """Find short passages worth reading about an entity, each with its sources.

    ENTITIES.csv has the column name, and may have id, concept, description, aliases, modifiers and language.
    Snippets are added to those already stored.

    \b
    Examples:
      linkmill harvest Bath --description "city in Somerset, England" --pages saved-pages
      linkmill harvest entities.csv --pages saved-pages --out snippets.jsonl
    """
    settings = HarvestSettings(**choices)
    entities = _entities(Entity(wanted, concept=concept, description=description, aliases=alias))
    if pages is None:
        raise InputError(NO_PAGES)
    folder = read_input(pages)
    ending = ending_of(out, SNIPPET_ENDINGS) if out else ""

    def remote(server: str, monitor: Monitor[Snippet]) -> Report[Snippet, HarvestSummary]:
        from linkmill.services.snippets.rpc import HARVEST, HarvestCall
        from linkmill.shared.rpc.job_client import call_job

        files, named = ([entities], ()) if isinstance(entities, Input) else ([], entities)
        call = HarvestCall(**asdict(settings), entities=named)
        return call_job(server, HARVEST, call, {"entities": files, "pages": [folder]}, monitor)

    with replacing(out) if out else nullcontext() as file:
        report = run_job(
            where,
            local=lambda store, monitor: snippets.harvest(entities, store, settings, pages=folder, monitor=monitor),
            remote=remote,
        )
        if file:
            write_snippets(file, ending, report.results)
    _summarise(report.summary, report.results)
    if out:
        say("", f"Wrote {out}.")
    if report.results:
        suggest(*(f"linkmill query --example harvest-{name}{where.flags()}" for name in ("snippets", "sources")))
    finish(report)


def _entities(named: Entity) -> Input | tuple[Entity, ...]:
    # os.path, since pathlib raises for a name that is too long to be a file's.
    folder = named.name.rpartition("/")[0]
    if not (isfile(named.name) or isdir(folder) or _FILE_NAME.search(named.name)):  # noqa: PTH112, PTH113
        return (named,)
    if named != Entity(named.name):
        raise click.UsageError("--concept, --description and --alias describe a NAME; in a file, they are columns.")
    return read_input(named.name)


def _summarise(summary: HarvestSummary, found: Sequence[Snippet]) -> None:
    say(
        f"Pages: {summary.pages - summary.unreadable_pages:,} read, {summary.pages_used:,} used, "
        f"{summary.namesake_pages:,} set aside as about namesakes; {summary.unreadable_pages:,} unreadable.",
        f"Snippets: {summary.snippets:,} ({summary.new_snippets:,} new), with {summary.duplicates:,} more merged as "
        f"duplicates. Entities with snippets: {summary.entities_with_snippets:,} of {summary.entities:,}.",
    )
    if found:
        each = max(1, SHOWN_SNIPPETS // summary.entities_with_snippets)
        best = [one for _, group in groupby(found, lambda snippet: snippet.entity) for one in islice(group, each)]
        say("")
        print_table(
            ("entity", "snippet", "sources"), ((s.entity, s.text, len(s.quotes)) for s in best[:SHOWN_SNIPPETS])
        )
