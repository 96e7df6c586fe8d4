"""The worker processes of a server. Oxigraph cannot cancel a query, so to stop one is to kill its worker."""

import asyncio
import pickle
import signal
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from linkmill.services.store import worker
from linkmill.services.store.limits import QueryLimits
from linkmill.shared.errors import LimitError, LinkmillError, TimeLimitError, UnavailableError
from linkmill.shared.store import Query


@dataclass(frozen=True)
class Answer:
    media_type: str
    body: bytes


class QueryPool:
    """Starts workers as they are needed. Use it from one event loop."""

    def __init__(self, folder: Path, limits: QueryLimits) -> None:
        self._folder = folder
        self._limits = limits
        self._idle: list[Process] = []
        self._places = asyncio.Semaphore(limits.workers)
        self._queries = 0

    async def answer(self, query: Query) -> Answer:
        """The whole answer or an error, never a part. Cancelling this stops the query."""
        if self._queries >= self._limits.workers + self._limits.waiting:
            raise UnavailableError("the server has too many queries waiting; try again shortly")
        self._queries += 1
        try:
            async with self._places:
                reply = await self._ask(await self._worker(), query)
        finally:
            self._queries -= 1
        if isinstance(reply, LinkmillError):
            raise reply
        return Answer(*reply)

    async def close(self) -> None:
        """Idle workers hold the checkpoint that they read last, so this also frees disk space. New ones can start."""
        idle, self._idle = self._idle, []
        for process in idle:
            await _kill(process)

    async def _worker(self) -> Process:
        while self._idle:
            if (process := self._idle.pop()).returncode is None:
                return process
        limits = self._limits
        return await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", worker.__name__, self._folder),
            *(str(limit) for limit in (limits.seconds, limits.memory_bytes, limits.result_bytes)),
            stdin=PIPE,
            stdout=PIPE,
            stderr=DEVNULL,
            limit=1 << 20,
            start_new_session=True,  # Ctrl-C is for the server, which lets running queries finish
        )

    async def _ask(self, process: Process, query: Query) -> tuple[str, bytes] | LinkmillError:
        assert process.stdin is not None
        assert process.stdout is not None
        request = pickle.dumps(query)
        try:
            async with asyncio.timeout(self._limits.seconds):
                process.stdin.write(worker.LENGTH.pack(len(request)) + request)
                (length,) = worker.LENGTH.unpack(await process.stdout.readexactly(worker.LENGTH.size))
                reply: tuple[str, bytes] | LinkmillError = pickle.loads(await process.stdout.readexactly(length))
        except TimeoutError:
            await _kill(process)
            return TimeLimitError(f"the query was stopped at its time limit of {self._limits.seconds:g} s")
        except asyncio.IncompleteReadError:
            return self._cause_of_death(await process.wait())
        except BaseException:
            await _kill(process)
            raise
        self._idle.append(process)
        return reply

    def _cause_of_death(self, status: int) -> LinkmillError:
        if status in (-signal.SIGSEGV, -signal.SIGBUS):  # the parser and the planner recurse
            return LimitError("the query is nested too deeply")
        if status in (-signal.SIGABRT, 1):  # Rust aborts when it cannot allocate, and Python raises
            return LimitError(f"the query was stopped at its memory limit of {self._limits.memory_bytes / 2**20:g} MiB")
        return UnavailableError("the query's worker was ended from outside; try again")


async def _kill(process: Process) -> None:
    with suppress(ProcessLookupError):
        process.kill()
    await process.communicate()
