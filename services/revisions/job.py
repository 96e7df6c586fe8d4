"""The `track` job: read the pages, follow each one's objects, publish their identity graphs."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple
from functools import partial
from operator import add

from linkmill.services.revisions.graph.editors import editors_without_revisions
from linkmill.services.revisions.graph.iris import editors_iri, history_iri
from linkmill.services.revisions.graph.reading import stored_digests, stored_history
from linkmill.services.revisions.model import Context
from linkmill.services.revisions.page import Page
from linkmill.services.revisions.results import TrackedPage, TrackSummary
from linkmill.services.revisions.settings import TrackSettings
from linkmill.services.revisions.sources.files import read_inputs
from linkmill.services.revisions.sources.namesakes import refuse_namesake
from linkmill.services.revisions.sources.spool import Spool
from linkmill.services.revisions.task import PageOutcome, PageTask, track_page
from linkmill.shared.errors import ClashError, InputError, StaleError
from linkmill.shared.inputs import Input, InputLike, read_input
from linkmill.shared.monitor import Monitor, Report
from linkmill.shared.runs import Run
from linkmill.shared.store import BATCH_QUADS, Publication, Store

# A publication also ends at these, so that large contents and many small pages stay within memory.
BATCH_CHARACTERS = 32 * 2**20
BATCH_PAGES = 1000

_DEFAULTS = TrackSettings()


def track(
    inputs: InputLike | Sequence[InputLike],
    store: Store,
    settings: TrackSettings = _DEFAULTS,
    *,
    monitor: Monitor[TrackedPage] | None = None,
) -> Report[TrackedPage, TrackSummary]:
    """Follow the tables, lists and infoboxes of MediaWiki exports and of folders of dated HTML files.

    Revisions are added to what the store holds of a page, whether they are newer or older. Each page is
    stored whole or not at all. A clash raises `ClashError` before anything is stored. Memory grows with
    the distinct contents of the largest page, not with its text.
    """
    monitor = monitor or Monitor()
    given = [read_input(one) for one in ([inputs] if isinstance(inputs, Input | str | os.PathLike) else inputs)]
    if not given:
        raise InputError("name a MediaWiki export or a folder of dated HTML files")
    run = Run(store, monitor, job="track", method=settings.method, settings=settings, inputs=given)
    with Spool() as spool:
        read_inputs(given, settings.name, spool, monitor)
        editor_graphs = set()  # those that may lose an editor
        for context, version in _graph_versions(store, spool.contexts()):
            monitor.check()
            page = spool.page(context)
            stored = stored_digests(store, context) if version and not settings.replace else {}
            _refuse_clash(page, stored)
            if stored and settings.name is None and page.is_named_by_folder and page.ids().isdisjoint(stored):
                refuse_namesake(page, stored_history(store, context).snapshots())
            if version and context.site:
                editor_graphs.add(editors_iri(store.base_iri, context))
        summary = _track_pages(spool, store, settings, run, monitor)
    unused = [editors_without_revisions(store, graph) for graph in editor_graphs]
    run.finish(Publication(remove=[graph for graph in unused if graph.size]))
    return monitor.report(summary)


def _track_pages(
    spool: Spool, store: Store, settings: TrackSettings, run: Run, monitor: Monitor[TrackedPage]
) -> TrackSummary:
    compute = partial(track_page, settings=settings, base_iri=store.base_iri, run_iri=run.iri)
    summary = TrackSummary()
    waiting = spool.contexts()
    total = len(waiting)

    def tasks(contexts: list[Context]) -> Iterator[PageTask]:
        for done, (context, version) in enumerate(_graph_versions(store, contexts), total - len(contexts)):
            monitor.progress("Matching pages", done, total)
            page = spool.page(context)
            stored = stored_history(store, context) if version and not settings.replace else None
            if stored:  # another run may have stored it since the check at the start
                _refuse_clash(page, {known.id: known.sha256 for known in stored.revisions if known.sha256})
            yield PageTask(page, stored, version)

    while waiting:
        outcomes, waiting = map(compute, tasks(waiting)), []
        for batch in _batches(outcomes):
            try:
                _publish(batch, run)
            except StaleError:  # another run added to one of these pages meanwhile: build on its work
                waiting += [outcome.context for outcome in batch]
                continue
            for outcome in batch:
                summary = TrackSummary(*map(add, astuple(summary), astuple(outcome.summary)))
                for problem in outcome.problems:
                    monitor.problem(problem)
            monitor.results([outcome.result for outcome in batch])
    monitor.progress("Matching pages", total, total)
    return summary


def _graph_versions(store: Store, contexts: list[Context]) -> Iterator[tuple[Context, str]]:
    for start in range(0, len(contexts), BATCH_PAGES):
        graphs = {history_iri(store.base_iri, page): page for page in contexts[start : start + BATCH_PAGES]}
        versions = store.versions(*graphs)
        yield from ((context, versions[graph]) for graph, context in graphs.items())


def _refuse_clash(page: Page, stored: dict[str, str]) -> None:
    read: dict[str, str] = {}
    for bundle in page.bundles:
        for revision in bundle.revisions:
            if not (digest := revision.sha256):
                continue
            where = f'{bundle.source}: revision {revision.id} of "{page.context}"'
            if stored.get(revision.id, digest) != digest:
                raise ClashError(
                    f"{where} is already stored with other content; "
                    "keep both with --name NAME, or drop the stored history with --replace"
                )
            if read.setdefault(revision.id, digest) != digest:
                raise ClashError(
                    f"{where} comes twice, with different content; track each source apart, with its own --name"
                )


def _batches(outcomes: Iterable[PageOutcome]) -> Iterator[list[PageOutcome]]:
    batch = []
    quads = characters = 0
    for outcome in outcomes:
        batch.append(outcome)
        if outcome.description:
            quads += outcome.description.graph.size
            characters += outcome.description.characters
        if quads >= BATCH_QUADS or characters >= BATCH_CHARACTERS or len(batch) >= BATCH_PAGES:
            yield batch
            batch, quads, characters = [], 0, 0
    if batch:
        yield batch


def _publish(batch: list[PageOutcome], run: Run) -> None:
    changed = [(outcome.description, outcome.graph_version) for outcome in batch if outcome.description]
    if changed:
        run.publish(
            Publication(
                replace=[description.graph for description, _ in changed],
                add=[description.editors for description, _ in changed if description.editors.size],
                expects={description.graph.name: version for description, version in changed},
            )
        )
