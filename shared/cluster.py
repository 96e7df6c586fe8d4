"""Runs a job's batches as Dask tasks: in this process, or on the workers of a scheduler.

Tasks take bounded batches of data, never paths, and return values. Only the job publishes.
"""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from linkmill.shared.embedded_dask import POLL_SECONDS, TASKS_PER_THREAD, Batch, Value, map_embedded
from linkmill.shared.errors import InputError, UnavailableError
from linkmill.shared.monitor import Monitor
from linkmill.shared.version import version

if TYPE_CHECKING:
    from distributed import Client, Future

CONNECT_SECONDS = 10
WORKERLESS_SECONDS = 30
"""How long a scheduler may be without workers: enough for one that died to be started again."""


class Cluster:
    """Use it as a context manager. Without an address, tasks run on this machine's cores, and no port is opened:
    on threads, or on `processes` if they hold the GIL."""

    def __init__(self, scheduler: str | None, monitor: Monitor[Any], *, processes: bool = False) -> None:
        self._address = scheduler
        self._processes = processes
        self._monitor = monitor
        self._client: Client | None = None

    def __enter__(self) -> Self:
        if self._address:
            self._client = _connect(self._address)
            try:
                self._check_workers(self._client)
            except BaseException:
                self._client.close()
                raise
        return self

    def __exit__(self, *_: object) -> None:
        if self._client is not None:
            self._client.close()  # the scheduler drops the tasks that nobody waits for

    def map(self, function: Callable[[Batch], Value], batches: Iterable[Batch]) -> Iterator[Value]:
        """Yield `function(batch)` for each batch, in order, reading only a few batches ahead.

        The function must be importable, or a `partial` of one that is. It may run twice if a worker dies.
        """
        if self._client is None:
            return map_embedded(function, iter(batches), self._monitor, processes=self._processes)
        return self._map_remote(self._client, function, iter(batches))

    def _map_remote(
        self, client: "Client", function: Callable[[Batch], Value], batches: Iterator[Batch]
    ) -> Iterator[Value]:
        waiting: deque[Future[Value]] = deque()
        most = TASKS_PER_THREAD * max(1, sum(client.nthreads().values()))
        try:
            for batch in batches:
                waiting.append(client.submit(partial(function, batch), pure=False))
                if len(waiting) >= most:
                    yield self._value(client, waiting.popleft())
            while waiting:
                yield self._value(client, waiting.popleft())
        finally:
            for future in waiting:
                future.release()

    def _value(self, client: "Client", future: "Future[Value]") -> Value:
        from distributed import CancelledError, KilledWorker

        self._monitor.check()
        try:
            while not future.done():
                try:
                    return future.result(timeout=POLL_SECONDS)
                except TimeoutError:
                    self._wait_for_a_worker(client)
            return future.result()
        except KilledWorker:
            raise UnavailableError(
                f"{self._address}: one task ended several Dask workers in a row; give the workers more memory"
            ) from None
        except CancelledError:
            raise UnavailableError(f"{self._address}: the connection to the Dask scheduler was lost") from None

    def _wait_for_a_worker(self, client: "Client") -> None:
        deadline = time.monotonic() + WORKERLESS_SECONDS
        self._monitor.check()
        while client.status == "running" and not client.nthreads():
            if time.monotonic() > deadline:
                raise UnavailableError(
                    f"{self._address}: the Dask scheduler has had no workers for {WORKERLESS_SECONDS} s;"
                    f" start one with `dask worker {self._address}`"
                )
            self._monitor.progress("Waiting for a Dask worker")
            time.sleep(POLL_SECONDS)

    def _check_workers(self, client: "Client") -> None:
        self._wait_for_a_worker(client)
        # Standard library only, so that a worker without linkmill can answer.
        from importlib import metadata

        for worker, theirs in client.run(metadata.version, "linkmill", on_error="return").items():
            if theirs != version():
                has = f"linkmill {theirs}" if isinstance(theirs, str) else "no linkmill"
                raise UnavailableError(f"the Dask worker {worker} has {has}; install linkmill {version()} on it")


def _connect(address: str) -> "Client":
    import dask
    from distributed import Client

    # Batches travel inside their tasks, so that the scheduler can run them again when a worker dies.
    dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 GB"})
    # The client logs each failure with a traceback, and then raises it as well.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except OSError:
        raise UnavailableError(
            f"{address}: no Dask scheduler answers; check the address, or leave --scheduler out to run embedded"
        ) from None
    except ValueError as error:
        raise InputError(f"{address}: not the address of a Dask scheduler, such as tcp://HOST:8786 ({error})") from None
