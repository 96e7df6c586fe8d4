"""The worker processes of a server, and the answers that they have given.

Oxigraph cannot cancel a query, so to stop one is to kill its worker.
"""

import asyncio
import hashlib
import os
import pickle
import re
import signal
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cachetools import LRUCache

from linkmill.services.store import worker
from linkmill.services.store.folder import State
from linkmill.services.store.limits import QueryLimits
from linkmill.shared.errors import LimitError, LinkmillError, TimeLimitError, UnavailableError
from linkmill.shared.store import Query

_VOLATILE = re.compile(r"(?:now|rand|uuid|bnode)(?:\s|#[^\n\r]*+)*+\(", re.IGNORECASE)
"""A match in a string costs only the caching."""
_SLOW_NICENESS = 10
_ENTRY_BYTES = 1000
"""What a remembered answer takes beside its body and its query."""


@dataclass(frozen=True)
class Answer:
    media_type: str
    body: bytes
    is_gzipped: bool
    tag: str | None
    """For an ETag. None if asking again may give another answer."""


def tag_of(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=12).hexdigest()


class QueryPool:
    """Starts workers as they are needed. Use it from one event loop."""

    def __init__(self, folder: Path, limits: QueryLimits, state: Callable[[], State]) -> None:
        self._folder = folder
        self._limits = limits
        self._state = state
        self._idle: list[Process] = []
        self._quick_places = asyncio.Semaphore(limits.quick)
        self._waiting = self._slow = 0
        self._answers: LRUCache[tuple[int, Query, bool], tuple[Answer, int]] = LRUCache(
            limits.cache_bytes, getsizeof=lambda entry: entry[1]
        )

    def remembered(self, query: Query, gzip: bool) -> Answer | None:
        """A checkpoint never changes, so an answer holds until there is a newer one."""
        entry = self._answers.get((self._state().published, query, gzip))
        return entry[0] if entry else None

    async def answer(self, query: Query, gzip: bool = False) -> Answer:
        """The whole answer or an error, never a part. Cancelling this stops the query."""
        if self._waiting >= self._limits.waiting:
            raise UnavailableError("the server has too many queries waiting; try again shortly")
        self._waiting += 1
        try:
            await self._quick_places.acquire()
        finally:
            self._waiting -= 1
        if answer := self.remembered(query, gzip):
            self._quick_places.release()
            return answer
        state = self._state()
        reply = await self._ask(request := pickle.dumps((state.checkpoint, vars(query), gzip)))
        if isinstance(reply, LinkmillError):
            raise reply
        if _VOLATILE.search(query.text):
            return Answer(*reply, tag=None)
        answer = Answer(*reply, tag=tag_of(b"%d %s" % (state.published, request)))
        if (size := len(answer.body) + len(query.text) + _ENTRY_BYTES) <= self._limits.cache_bytes // 4:
            self._answers[state.published, query, gzip] = answer, size
        return answer

    async def close(self) -> None:
        """Idle workers hold the checkpoint that they read last, so this also frees disk space. New ones can start."""
        idle, self._idle = self._idle, []
        for process in idle:
            await _kill(process)

    async def _ask(self, request: bytes) -> tuple[str, bytes, bool] | LinkmillError:
        """Takes over a quick place, and gives it up once the query is done or has turned out slow."""
        process, is_slow, keep = None, False, False
        loop, limits = asyncio.get_running_loop(), self._limits
        refusal: LinkmillError = TimeLimitError(f"the query was stopped at its time limit of {limits.seconds:g} s")

        def turn_slow(pid: int) -> None:
            nonlocal is_slow, refusal
            if deadline.expired():
                return
            if self._slow >= limits.slow:
                refusal = UnavailableError("the server is busy with other slow queries; try again shortly")
                deadline.reschedule(0)
                return
            is_slow, self._slow = True, self._slow + 1
            self._quick_places.release()
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, pid, _SLOW_NICENESS)

        try:
            process = await self._worker()
            timer = loop.call_later(limits.quick_seconds, turn_slow, process.pid)
            try:
                async with asyncio.timeout(limits.seconds) as deadline:
                    reply: tuple[str, bytes, bool] | LinkmillError = await _exchange(process, request)
            finally:
                timer.cancel()
            keep = not is_slow  # only root can raise a priority again
            return reply
        except TimeoutError:
            return refusal
        except asyncio.IncompleteReadError:
            return self._cause_of_death(await process.wait() if process else 0)
        finally:
            if is_slow:
                self._slow -= 1
            else:
                self._quick_places.release()
            if process and keep:
                self._idle.append(process)
            elif process:
                await _kill(process)

    async def _worker(self) -> Process:
        while self._idle:
            if (process := self._idle.pop()).returncode is None:
                return process
        limits = self._limits
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", worker.__name__, self._folder),
            *(str(limit) for limit in (limits.seconds, limits.memory_bytes, limits.result_bytes)),
            stdin=PIPE,
            stdout=PIPE,
            stderr=DEVNULL,
            limit=1 << 20,
            start_new_session=True,  # Ctrl-C is for the server, which lets running queries finish
        )
        try:
            await _exchange(process, b"")  # so that its start does not count as the query's time
        except BaseException:
            await _kill(process)
            raise
        return process

    def _cause_of_death(self, status: int) -> LinkmillError:
        if status in (-signal.SIGSEGV, -signal.SIGBUS):  # the parser and the planner recurse
            return LimitError("the query is nested too deeply")
        if status in (-signal.SIGABRT, 1):  # Rust aborts when it cannot allocate, and Python raises
            return LimitError(f"the query was stopped at its memory limit of {self._limits.memory_bytes / 2**20:g} MiB")
        return UnavailableError("the query's worker was ended from outside; try again")


async def _exchange(process: Process, request: bytes) -> Any:
    assert process.stdin is not None
    assert process.stdout is not None
    process.stdin.write(worker.LENGTH.pack(len(request)) + request)
    (length,) = worker.LENGTH.unpack(await process.stdout.readexactly(worker.LENGTH.size))
    return pickle.loads(await process.stdout.readexactly(length))


async def _kill(process: Process) -> None:
    with suppress(ProcessLookupError):
        process.kill()
    await process.communicate()
