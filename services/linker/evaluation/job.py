"""The evaluation: read the lists and the known links, try each method and measure, compare the trials."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from os import PathLike

import numpy as np

from linkmill.services.linker.alignment.arrays import Flags, Pairs
from linkmill.services.linker.codelists.concepts import CodeList, Reading
from linkmill.services.linker.codelists.reading import read_code_list
from linkmill.services.linker.evaluation.known import read_known_links
from linkmill.services.linker.evaluation.trials import Exam, Outcome, try_measure, try_method
from linkmill.services.linker.evaluation.values import Evaluation, EvaluationSettings, Trial, UniqueLink
from linkmill.services.linker.iota.labels import comparable_labels
from linkmill.services.linker.iota.settings import Measure
from linkmill.services.linker.iota.tiles import Tiling
from linkmill.services.linker.semantic import Resources
from linkmill.services.linker.settings import Method
from linkmill.shared.cluster import Cluster
from linkmill.shared.encoder import DEFAULT_ENCODER
from linkmill.shared.inputs import InputLike, read_input
from linkmill.shared.monitor import Monitor, Report
from linkmill.shared.store import DEFAULT_BASE_IRI

DEFAULT_SETTINGS = EvaluationSettings()


def evaluate(
    source: InputLike,
    target: InputLike,
    known_links: InputLike,
    settings: EvaluationSettings = DEFAULT_SETTINGS,
    *,
    default_encoder: str | PathLike[str] = DEFAULT_ENCODER,
    scheduler: str | None = None,
    monitor: Monitor[Trial] | None = None,
) -> Report[Trial, Evaluation]:
    """Score methods of `link` against a table of known links. It needs no store, and publishes nothing."""
    monitor = monitor or Monitor()
    files = [read_input(each).only_file() for each in (source, target, known_links)]

    monitor.progress("Reading the lists")
    ours = read_code_list(Reading(files[0], "source", settings.link.source, DEFAULT_BASE_IRI, monitor))
    theirs = read_code_list(Reading(files[1], "target", settings.link.target, DEFAULT_BASE_IRI, monitor))
    known = read_known_links(files[2], ours, theirs, monitor, leaves_only=settings.link.leaves)
    judged = np.isin(np.arange(len(ours.concepts)), known.sources) | (not settings.partial)
    exam = Exam(known, judged, sorted(set(settings.thresholds)))

    trials, found = [], []
    with Cluster(scheduler, monitor) as cluster:
        resources = Resources(cluster, default_encoder, monitor)
        for method, measure, run in _runs((ours, theirs), settings, exam, resources):
            started, cpu_started = time.perf_counter(), time.process_time()
            outcome = run()
            times = time.perf_counter() - started, None if scheduler else time.process_time() - cpu_started
            trials.append(Trial(method, measure, outcome.scores, outcome.headline, *times))
            found.append(outcome.found)
            monitor.results(trials[-1:])

    ranked = tuple(sorted(trials, key=lambda trial: -trial.headline.f1))
    unique = tuple(_unique_links(trials, found, known, ours, theirs))
    return monitor.report(Evaluation(ours.name, theirs.name, len(known), ranked, unique))


def _runs(
    lists: tuple[CodeList, CodeList], settings: EvaluationSettings, exam: Exam, resources: Resources
) -> Iterator[tuple[Method, Measure | None, Callable[[], Outcome]]]:
    """`iota` goes first, so that a missing translator stops the evaluation before anything slow."""
    if "iota" in settings.methods:
        tiling = Tiling(*comparable_labels(*lists, settings.link, resources.monitor))
        for measure in dict.fromkeys(settings.measures):
            yield "iota", measure, partial(try_measure, measure, tiling, exam, resources)
    for method in dict.fromkeys(settings.methods):
        if method != "iota":
            yield method, None, partial(try_method, method, lists, settings.link, exam, resources)


def _unique_links(
    trials: Sequence[Trial], found: Sequence[Flags], known: Pairs, source: CodeList, target: CodeList
) -> Iterator[UniqueLink]:
    if len(trials) == 1:
        return
    by_one = np.sum(found, axis=0) == 1
    for trial, its_own in zip(trials, found, strict=True):
        links = known.where(its_own & by_one)
        for ours, theirs in zip(links.sources.tolist(), links.targets.tolist(), strict=True):
            codes = source.identifiers[ours], target.identifiers[theirs]
            yield UniqueLink(trial.name, *codes, source.concepts[ours].label, target.concepts[theirs].label)
