"""Thinking, in a process of its own, so that nobody's click waits for it."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from bot import metrics
from bot.ai.levels import Level, Review
from bot.engine.moves import Move
from bot.engine.view import View

MAX_QUEUE = 64
_UNHURRIED_QUEUE = 3
T = TypeVar("T")


class Busy(Exception):
    """The queue is full."""


class WorkerLost(Exception):
    """The process died. The next request starts another."""


class Worker:
    """Starts on first use, so a bot that nobody challenges never loads numba."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self.queued = 0

    @property
    def effort(self) -> float:
        """Falls as the queue grows, which keeps the wait for the last in line short."""
        return max(0.05, min(1, _UNHURRIED_QUEUE / (self.queued + 1)))

    def choose(self, view: View, level: Level, seed: int) -> asyncio.Future[Move]:
        return self._submit(_choose, view, level, seed, self.effort)

    def review(self, positions: Sequence[tuple[View, Move | None]]) -> asyncio.Future[Review]:
        if self.queued >= MAX_QUEUE // 8:
            raise Busy  # A review is as long as a dozen moves, and moves come first.
        return self._submit(_review, positions, self.effort)

    def close(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            processes = list(pool._processes.values())
            pool.shutdown(wait=False, cancel_futures=True)
            for process in processes:
                process.kill()

    def _submit(self, job: Callable[..., T], *arguments: object) -> asyncio.Future[T]:
        if self.queued >= MAX_QUEUE:
            raise Busy
        if self._pool is None:
            context = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(1, context, initializer=_settle_in)
        try:
            running = asyncio.wrap_future(self._pool.submit(job, *arguments))
        except BrokenProcessPool:
            self.close()
            return self._submit(job, *arguments)
        answer: asyncio.Future[T] = asyncio.get_running_loop().create_future()

        def finish(_: object) -> None:
            self.queued -= 1
            metrics.THINKING.dec()
            if running.cancelled() or isinstance(running.exception(), BrokenProcessPool):
                answer.set_exception(WorkerLost("the worker process stopped"))
                answer.exception()  # At shutdown nobody is left to read it, which is no error.
            elif error := running.exception():
                answer.set_exception(error)
            else:
                answer.set_result(running.result())

        self.queued += 1
        metrics.THINKING.inc()
        running.add_done_callback(finish)
        return answer


def _settle_in() -> None:
    """Yields the processor to the bot, leaves Ctrl-C to it, and dies with it."""

    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)
    threading.Thread(target=watch, daemon=True).start()


def _choose(view: View, level: Level, seed: int, effort: float) -> Move:
    from bot.ai.player import choose

    return choose(view, level, seed, effort)


def _review(positions: Sequence[tuple[View, Move | None]], effort: float) -> Review:
    from bot.ai.coach import review

    return review(positions, effort)
