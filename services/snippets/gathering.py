"""From entities to their pages: search, fetch what is not yet on the shelf, and say what could not be had."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from linkmill.services.snippets.planning import Plan, Target
from linkmill.services.snippets.providers.interface import Provider, Result
from linkmill.services.snippets.providers.local import MOST_PAGES, LocalIndex
from linkmill.services.snippets.providers.metasearch import Answer, Metasearch
from linkmill.services.snippets.providers.saved import folder_iri, saved_pages
from linkmill.services.snippets.providers.shelf import Fault, Shelf, Source
from linkmill.services.snippets.text.names import NameIndex
from linkmill.shared.cluster import Cluster
from linkmill.shared.errors import InputError
from linkmill.shared.inputs import Input
from linkmill.shared.monitor import Monitor
from linkmill.shared.warc import is_warc

FRESH_SECONDS = 600.0
"""An editor who tries another description soon after is served from the cache. A refresh always asks the server."""

Fetch = Callable[[Sequence[Result]], Iterator[Source | Fault]]


@dataclass(frozen=True)
class Gathered:
    """What there is to read for one entity."""

    target: Target
    results: tuple[Result, ...]
    """Best first. A page that could not be read keeps its place."""
    dead: frozenset[str]
    """Sources of its stored snippets that are no more."""
    failed: frozenset[str]
    """The providers whose part is missing."""

    @property
    def urls(self) -> set[str]:
        return {result.url for result in self.results} | self.target.sources


class Gatherer:
    def __init__(
        self, plan: Plan, shelf: Shelf, search: Metasearch, fetch: Fetch | None, base_iri: str, monitor: Monitor[Any]
    ) -> None:
        """Without `fetch`, all the pages that are needed are on the shelf already."""
        self.shelf, self.search = shelf, search
        self._plan, self._fetch, self._base_iri, self._monitor = plan, fetch, base_iri, monitor
        self._searched = 0

    def gather(self, targets: Sequence[Target]) -> list[Gathered]:
        answers = [self._search(target) for target in targets]
        if self._fetch:
            # An offer comes last and wins, since it may bring the page's content with it.
            offers = [Result(url, ()) for target in targets for url in target.sources]
            offers += [result for answer in answers for result in answer.results]
            new = list({result.url: result for result in offers if result.url not in self.shelf.seen}.values())
            self.shelf.add(self._fetch(new), len(new))
        return [self._gathered(*pair) for pair in zip(targets, answers, strict=True)]

    def _search(self, target: Target) -> Answer:
        if not self._plan.pages:  # a local search takes no time, and would only make the progress flicker
            self._monitor.progress("Searching", self._searched, len(self._plan.targets))
        self._searched += 1
        answer = self.search.search(target.entity, target.queries)
        if self._plan.pages and len(answer.results) > MOST_PAGES:
            self._monitor.note(
                f"{target.entity.key}: of the pages that have this name, the best {MOST_PAGES:,} are read"
            )
        most = MOST_PAGES if self._plan.pages else self._plan.settings.results
        return replace(answer, results=answer.results[:most])

    def _gathered(self, target: Target, answer: Answer) -> Gathered:
        faults = [self.shelf.faults.get(result.url) for result in answer.results]
        failed = answer.failed
        if faults and all(fault and not fault.is_gone for fault in faults):
            failed = frozenset(self._plan.providers)
            self._monitor.problem(f"{target.entity.key}: none of the {len(faults)} pages found could be read")
        elif failed:
            names = " and ".join(sorted(failed))
            self._monitor.note(f"{target.entity.key}: the search failed at {names}, so snippets may be missing")
        return Gathered(target, tuple(answer.results), frozenset(filter(self._is_dead, target.sources)), failed)

    def _is_dead(self, url: str) -> bool:
        """Two folders may have one name, so only a refresh takes a missing file for a deleted one."""
        if fault := self.shelf.faults.get(url):
            return fault.is_gone
        pages = self._plan.pages
        if not (pages and pages.is_folder and self._plan.settings.stale):
            return False
        return url not in self.shelf.seen and url.startswith(folder_iri(pages, self._base_iri) + "/")


@contextmanager
def open_gatherer(plan: Plan, base_iri: str, cluster: Cluster | None, monitor: Monitor[Any]) -> Iterator[Gatherer]:
    names = NameIndex([target.entity for target in plan.targets])
    with ExitStack() as stack:
        shelf = stack.enter_context(Shelf(cluster, monitor))
        providers: list[Provider]
        fetch: Fetch | None = None
        if plan.pages:
            keys = _shelve(plan, plan.pages, base_iri, shelf, names)
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="linkmill-index-")))
            providers = [LocalIndex(shelf, keys, folder, summarise=plan.settings.reads_summaries)]
        else:
            providers, fetch = _open_web(plan, names, stack, monitor)
        threads = ThreadPoolExecutor(len(providers))
        stack.callback(threads.shutdown, wait=False)  # a search that is under way ends when the fetcher closes
        yield Gatherer(plan, shelf, Metasearch(providers, threads, monitor), fetch, base_iri, monitor)
        shelf.tell_faults()


def _shelve(plan: Plan, pages: Input, base_iri: str, shelf: Shelf, names: NameIndex) -> dict[str, set[str]]:
    quoted = {url for target in plan.targets for url in target.sources}
    total = None if any(map(is_warc, pages.files)) else len(pages.files)
    keys = shelf.add(saved_pages(pages, base_iri), total, names, quoted)
    if not keys:
        cause = next((f" ({fault.message})" for fault in shelf.faults.values()), "")
        raise InputError(f"{pages.shown}: no page can be read{cause}; --pages takes HTML, plain text, PDF and WARC")
    return keys


def _open_web(
    plan: Plan, names: NameIndex, stack: ExitStack, monitor: Monitor[Any]
) -> tuple[list[Provider], Fetch | None]:
    # A harvest of saved pages is spared the import of the HTTP client.
    from linkmill.services.snippets.providers.web import fetched_pages, open_providers
    from linkmill.shared.fetch import Fetcher
    from linkmill.shared.fetch.politeness import contact

    if "wikipedia" in plan.providers and len(plan.targets) > 1 and not contact():
        monitor.note("Wikipedia allows 10 searches a minute; set LINKMILL_CONTACT to your e-mail address for 200")
    fetcher = stack.enter_context(Fetcher(monitor, allowed_hosts=plan.access.allowed_hosts))
    providers = open_providers(plan.providers, plan.access, fetcher, plan.settings.results, names, monitor.note)
    if plan.settings.reads_summaries:
        return providers, None
    fresh_for = 0.0 if plan.settings.stale else FRESH_SECONDS
    return providers, lambda results: fetched_pages(results, fetcher, fresh_for)
