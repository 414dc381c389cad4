"""Thinking, in a process of its own, so that nobody's click waits for it."""

import asyncio
import multiprocessing
import os
import pkgutil
import signal
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field
from functools import partial
from multiprocessing.process import BaseProcess
from operator import itemgetter
from typing import Any, TypeVar

from bot.ai.advice import Advice, Line
from bot.ai.levels import Level, Review
from bot.engine.moves import Move
from bot.engine.view import View
from bot.runtime import metrics

MAX_QUEUE = 64
_UNHURRIED_QUEUE = 3
T = TypeVar("T")
Positions = Sequence[tuple[View, Move | None]]
"""Each view that a player had, with the move that they made from it, if any."""


class Busy(Exception):
    """The queue is full."""


class WorkerLost(Exception):
    """The process died. The next request starts another."""


@dataclass
class _Request:
    steps: deque[Callable[[], Any]]
    joined: Callable[[list[Any]], Any]
    answer: asyncio.Future[Any]
    done: list[Any] = field(default_factory=list)


class Worker:
    """Starts on first use, so a bot that nobody challenges never loads numba.

    The process is handed one step at a time. A move or a hint is one step and goes first;
    reviews and other questions take turns, a position each.
    """

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._processes: set[BaseProcess] = set()
        self._moves: deque[_Request] = deque()
        self._reviews: deque[_Request] = deque()
        self._working = False
        self.queued = 0

    @property
    def effort(self) -> float:
        """Falls as moves queue up, which keeps the wait for the last in line short."""
        return max(0.05, min(1, _UNHURRIED_QUEUE / (self.queued - len(self._reviews) + 1)))

    def choose(self, view: View, level: Level, seed: int) -> asyncio.Future[Move]:
        return self._soon(partial(_call, "player:choose", view, level, seed, self.effort))

    def hint(self, view: View) -> asyncio.Future[Advice]:
        return self._soon(partial(_call, "ranking:advise", view))

    def advise(
        self, view: View, played: Move | None = None, infer: bool = True
    ) -> asyncio.Future[Advice]:
        return self._in_turn(partial(_call, "ranking:advise", view, played, infer))

    def refute(self, view: View, move: Move) -> asyncio.Future[Line | None]:
        """With None if the move is a sure win."""
        return self._in_turn(partial(_call, "solver:refutation", view, move))

    def reply_to(self, view: View, move: Move) -> asyncio.Future[Line]:
        return self._in_turn(partial(_call, "solver:reply_to", view, move))

    def answer(self, view: View) -> asyncio.Future[Line | None]:
        return self._in_turn(partial(_call, "solver:answer", view))

    def review(self, positions: Positions, movers: Sequence[View] = ()) -> asyncio.Future[Review]:
        """`movers` has the view of whoever was to move at each position, to measure luck by."""
        steps = [partial(_call, "coach:review", [position]) for position in positions]
        if movers:
            steps.append(partial(_call, "coach:review_of_luck", movers, positions[0][0].seat))
        return self._by_turns(steps, Review.joined)

    def missed_sure_wins(self, matches: Sequence[Positions]) -> asyncio.Future[list[list[int]]]:
        steps = [partial(_call, "coach:missed_sure_wins", positions) for positions in matches]
        return self._by_turns(steps, list)

    def close(self) -> None:
        pool, self._pool = self._pool, None
        for queue in (self._moves, self._reviews):
            while queue:
                self._answer(queue, WorkerLost("the worker process stopped"))
        self._working = False
        if pool:
            pool.shutdown(wait=False, cancel_futures=True)
            for process in self._processes:
                process.kill()

    def _soon(self, step: Callable[[], Any]) -> asyncio.Future[Any]:
        if len(self._moves) >= MAX_QUEUE:
            raise Busy
        return self._submit(self._moves, [step], itemgetter(0))

    def _in_turn(self, step: Callable[[], Any]) -> asyncio.Future[Any]:
        if len(self._reviews) >= MAX_QUEUE:
            raise Busy
        return self._submit(self._reviews, [step], itemgetter(0))

    def _by_turns(
        self, steps: Sequence[Callable[[], Any]], joined: Callable[[list[Any]], T]
    ) -> asyncio.Future[T]:
        if len(self._reviews) >= MAX_QUEUE // 4:
            raise Busy
        return self._submit(self._reviews, steps, joined)

    def _submit(
        self,
        queue: deque[_Request],
        steps: Sequence[Callable[[], Any]],
        joined: Callable[[list[Any]], T],
    ) -> asyncio.Future[T]:
        answer: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        queue.append(_Request(deque(steps), joined, answer))
        self.queued += 1
        metrics.THINKING.inc()
        self._take_a_step()
        return answer

    def _take_a_step(self) -> None:
        queue = self._moves or self._reviews
        if self._working or not queue:
            return
        if self._pool is None:
            context = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(1, context, initializer=_settle_in)
            self._processes.clear()
        others = set(multiprocessing.active_children())
        try:
            running = asyncio.wrap_future(self._pool.submit(queue[0].steps[0]))
        except BrokenProcessPool:  # It died while idle.
            self._pool = None
            self._take_a_step()
        else:
            # The first step starts the process, which a pool can kill only from Python 3.14 on.
            self._processes |= set(multiprocessing.active_children()) - others
            self._working = True
            running.add_done_callback(partial(self._stepped, self._pool, queue))

    def _stepped(
        self, pool: ProcessPoolExecutor, queue: deque[_Request], running: asyncio.Future[Any]
    ) -> None:
        error = None if running.cancelled() else running.exception()
        if pool is not self._pool:
            return
        if isinstance(error, BrokenProcessPool):
            self.close()
            return
        request, self._working = queue[0], False
        request.steps.popleft()
        if not error:
            request.done.append(running.result())
        if error or not request.steps:
            self._answer(queue, error)
        else:
            queue.rotate(-1)
        self._take_a_step()

    def _answer(self, queue: deque[_Request], error: BaseException | None) -> None:
        request = queue.popleft()
        self.queued -= 1
        metrics.THINKING.dec()
        if request.answer.done():
            return
        if error:
            request.answer.set_exception(error)
            request.answer.exception()  # At shutdown nobody is left to read it, which is no error.
        else:
            request.answer.set_result(request.joined(request.done))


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


def _call(function: str, *arguments: object) -> Any:
    """By name, so that only the worker process imports what is compiled."""
    return pkgutil.resolve_name(f"bot.ai.{function}")(*arguments)
