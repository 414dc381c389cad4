"""One process that thinks, started on demand and stopped when idle.

It is a plain subprocess: a pool would load the program's main module again, and add a process to
track its locks, which together take more memory than the thinking does.
"""

import asyncio
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, NamedTuple

from bot.ai.compiler import NO_COMPILING

IDLE = 300
"""The seconds without work after which the process is stopped, to give its memory back."""


class WorkerLost(Exception):
    """The process died. The next request starts another."""


class Step(NamedTuple):
    function: str
    """By name, so that only the worker process imports it."""
    arguments: tuple[object, ...]


class Process:
    def __init__(self, compiles: bool) -> None:
        self._compiles = compiles
        self._running: tuple[subprocess.Popen[bytes], ThreadPoolExecutor] | None = None
        self._idle: asyncio.TimerHandle | None = None

    @property
    def is_up(self) -> bool:
        return self._running is not None and self._running[0].poll() is None

    def run(self, step: Step) -> asyncio.Future[Any]:
        """Take one step. The next may be given once it is done."""
        if self._idle:
            self._idle.cancel()
        if not self.is_up:  # It may have died while idle.
            self.stop()
        child, thread = self._running = self._running or self._started()
        return asyncio.wrap_future(thread.submit(_ask, child, step))

    def rest(self) -> None:
        self._idle = asyncio.get_running_loop().call_later(IDLE, self.stop)

    def stop(self) -> None:
        if self._idle:
            self._idle.cancel()
        if self._running:
            (child, thread), self._running = self._running, None
            child.kill()
            thread.submit(_reap, child)
            thread.shutdown(wait=False)

    def _started(self) -> tuple[subprocess.Popen[bytes], ThreadPoolExecutor]:
        env = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", "bot.ai.serve"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=env | {NO_COMPILING: str(int(not self._compiles)), "OPENBLAS_NUM_THREADS": "1"},
        )
        return child, ThreadPoolExecutor(1, "computer")


def _ask(child: subprocess.Popen[bytes], step: Step) -> Any:
    assert child.stdin and child.stdout
    try:
        pickle.dump(tuple(step), child.stdin)
        child.stdin.flush()
        result, error = pickle.load(child.stdout)
    except (EOFError, OSError, pickle.UnpicklingError):
        raise WorkerLost(f"the worker process ended with code {child.wait()}") from None
    if error:
        raise error
    return result


def _reap(child: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), child:  # Leaving the block closes its pipes, and waits for it.
        pass
