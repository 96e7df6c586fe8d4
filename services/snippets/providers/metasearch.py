"""Asking every provider each of an entity's queries, and merging the answers (the thesis's section 3.2)."""

import time
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

from linkmill.services.snippets.providers.interface import Provider, Result, rank_average
from linkmill.services.snippets.values import Entity
from linkmill.shared.errors import UnavailableError
from linkmill.shared.monitor import Monitor

# A provider that is down would cost every entity its timeouts, so after some failures in a row it gets a rest.
_FAILURES_BEFORE_REST, _REST_SECONDS = 5, 60.0


@dataclass(frozen=True)
class Answer:
    results: list[Result]
    failed: frozenset[str]
    """The providers whose part of the results is missing."""


@dataclass
class _Record:
    provider: Provider
    failures_in_a_row: int = 0
    rests_until: float = float("-inf")
    is_reported: bool = False


class Metasearch:
    """A provider's first failure is a problem of the run. The other providers go on."""

    def __init__(self, providers: Sequence[Provider], threads: Executor, monitor: Monitor[Any]) -> None:
        self._records = [_Record(provider) for provider in providers]
        self._threads, self._monitor = threads, monitor
        self.searches = 0
        """One for each entity and provider."""
        self.failed_searches = 0

    def search(self, entity: Entity, queries: Sequence[str]) -> Answer:
        answers = list(self._threads.map(lambda record: _ask(record, entity, queries), self._records))
        failed = []
        for record, (_, error) in zip(self._records, answers, strict=True):
            if error:
                failed.append(record.provider.name)
                if not record.is_reported:
                    record.is_reported = True
                    self._monitor.problem(f"the provider {record.provider.name} failed: {error}")
        self.searches += len(answers)
        self.failed_searches += len(failed)
        return Answer(rank_average([results for results, _ in answers]), frozenset(failed))


def _ask(record: _Record, entity: Entity, queries: Sequence[str]) -> tuple[list[Result], str]:
    """One list per provider, so that each has one vote; and the error that cut it short, if any."""
    if time.monotonic() < record.rests_until:
        return [], "it is given a rest"
    lists = []
    try:
        for query in queries:
            lists.append(record.provider.search(entity, query))
    except UnavailableError as error:
        record.failures_in_a_row += 1
        if record.failures_in_a_row >= _FAILURES_BEFORE_REST:
            record.rests_until = time.monotonic() + _REST_SECONDS
        return rank_average(lists), str(error)
    record.failures_in_a_row = 0
    return rank_average(lists), ""
