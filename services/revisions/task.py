"""The work on one page: a pure function of its packed revisions and its stored history."""

from collections import Counter
from dataclasses import dataclass, replace

from linkmill.services.revisions.extraction.readers import extract
from linkmill.services.revisions.graph.iris import history_iri, object_iri
from linkmill.services.revisions.graph.writing import Description, describe
from linkmill.services.revisions.history import Chain, History, build_history
from linkmill.services.revisions.model import Context, Instance
from linkmill.services.revisions.page import Page
from linkmill.services.revisions.results import Stay, TrackedObject, TrackedPage, TrackSummary
from linkmill.services.revisions.settings import TrackSettings


@dataclass(frozen=True)
class PageTask:
    page: Page
    stored: History | None
    graph_version: str  # that `stored` was read from


@dataclass(frozen=True)
class PageOutcome:
    context: Context
    graph_version: str
    description: Description | None  # None if the store already holds just this
    result: TrackedPage
    summary: TrackSummary
    problems: list[str]


def track_page(task: PageTask, *, settings: TrackSettings, base_iri: str, run_iri: str) -> PageOutcome:
    context = task.page.context
    earlier = task.stored.snapshots() if task.stored else []
    snapshots, problems = extract(task.page)
    history = build_history(context, earlier + snapshots, settings)
    description = None if history == task.stored else describe(history, base_iri, run_iri)
    result = _result(history, history_iri(base_iri, context))
    return PageOutcome(context, task.graph_version, description, result, _summary(history, len(earlier)), problems)


def _result(history: History, iri: str) -> TrackedPage:
    objects = (
        TrackedObject(object_iri(iri, history, chain), chain.kind, len(chain.versions), _stays(history, chain))
        for chain in history.objects
    )
    revisions = tuple(revision.id for revision in history.revisions)
    return TrackedPage(iri, str(history.context), revisions, tuple(objects))


def _stays(history: History, chain: Chain) -> tuple[Stay, ...]:
    stays: list[Stay] = []
    for version in chain.versions:
        for place, end in version.stretches(len(history.revisions)):
            name = Instance(version.content, place.headings).name
            if stays and (stays[-1].end, stays[-1].position, stays[-1].name) == (place.start, place.position, name):
                stays[-1] = replace(stays[-1], end=end)
            else:
                stays.append(Stay(place.start, end, place.position, name))
    return tuple(stays)


def _summary(history: History, stored_revisions: int) -> TrackSummary:
    kinds = Counter(chain.kind for chain in history.objects)
    revisions = len(history.revisions) + len(history.hidden)
    return TrackSummary(
        pages=1,
        revisions=revisions,
        new_revisions=revisions - stored_revisions,
        hidden_revisions=len(history.hidden),
        tables=kinds["table"],
        lists=kinds["list"],
        infoboxes=kinds["infobox"],
        versions=sum(len(chain.versions) for chain in history.objects),
    )
