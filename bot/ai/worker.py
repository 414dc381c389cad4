"""Thinks in processes of its own, so that nobody's click waits for it.

It is a plain subprocess: a pool would load the program's main module again, and add a process to
track its locks, which together take more memory than the thinking does.
"""

import asyncio
import math
import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

from cachetools import LRUCache

from bot.ai.advice import Advice, Line
from bot.ai.levels import NO_COMPILING, Judged, Level, Review, has_compiler
from bot.engine.moves import Move
from bot.engine.pieces import TURNS
from bot.engine.view import View
from bot.model import refusals
from bot.runtime import metrics
from bot.runtime.tasks import log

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

    def rest(self, since: float) -> None:
        """Stop the process `IDLE` seconds after the loop's time `since`, unless work comes."""
        self._idle = asyncio.get_running_loop().call_at(since + IDLE, self.stop)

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


MAX_QUEUE = 64
REST_AFTER_LOSS = 300
"""The seconds for which a compiling process that died is not started again."""
STEP_LIMIT, COMPILING_STEP_LIMIT = 60, 300
"""The seconds after which a process counts as frozen. A step may have to compile first."""
_UNHURRIED_QUEUE = 3
_REMEMBERED = 2000
_IDLE_AFTER_A_CHORE = 5
_QUICK_TO_SOLVE = TURNS - 4
"""From this turn of a round on, a sure win is found within a second with no compiler."""
T = TypeVar("T")
Join = Callable[[list[Any]], T]
"""Makes one answer of the answers to some steps."""
Submit = Callable[[Sequence[Step], Join[T]], asyncio.Future[T]]
Positions = Sequence[tuple[View, Move | None]]
"""Each view that a player had, with the move that they made from it, if any."""


def review_step(position: tuple[View, Move | None]) -> Step:
    return Step("coach:review", ((position,),))


class Busy(Exception):
    """The queue is full."""


@dataclass
class _Request:
    steps: deque[Step]
    joined: Join[Any]
    answer: asyncio.Future[Any]
    done: list[Any] = field(default_factory=list)


class Worker:
    """Asks two processes: a small one for the lower levels and puzzles, and one with numba."""

    def __init__(self) -> None:
        self._light, self._strong = _Queue(compiles=False), _Queue(compiles=True)
        self._has_compiler = has_compiler()
        self.answers: LRUCache[Step, Any] = LRUCache(_REMEMBERED)
        """What the coach has said in reviews and on the study board. It never changes its mind."""

    @property
    def effort(self) -> float:
        """The share of a full search that a move gets: less in a queue, to keep the wait short."""
        return max(0.05, min(1, _UNHURRIED_QUEUE / (len(self._strong.moves) + 1)))

    @property
    def is_starting(self) -> bool:
        """Whether something waits for the compiling process's first answer."""
        return self._strong.starting

    def require(self, level: Level) -> None:
        """Raise a refusal that says why, if a level cannot be played now."""
        if level.is_compiled and (cause := self._why_not_strong()):
            raise cause

    def choose(self, view: View, level: Level, seed: int) -> asyncio.Future[Move]:
        """Choose a move. `normal` stands in for a level that is down, so that its match goes on."""
        if level.is_compiled and self._why_not_strong():
            level = Level.NORMAL
        queue = self._strong if level.is_compiled else self._light
        return queue.soon(Step("player:choose", (view, level, seed, self.effort)))

    def hint(self, view: View) -> asyncio.Future[Advice]:
        return self._coach().soon(Step("ranking:advise", (view,)))

    def advise(
        self, view: View, played: Move | None = None, infer: bool = True
    ) -> asyncio.Future[Advice]:
        return self._coach().in_turn(Step("ranking:advise", (view, played, infer)))

    def sure_wins(self, view: View) -> asyncio.Future[tuple[Move, ...]]:
        return self._solve("sure_wins", view)

    def reply_to(self, view: View, move: Move) -> asyncio.Future[Line]:
        return self._solve("reply_to", view, move)

    def answer(self, view: View) -> asyncio.Future[Line | None]:
        return self._solve("answer", view)

    def ask(self, step: Step) -> asyncio.Future[Any]:
        """Put a question to the compiled process, so that no lower level's move waits for it."""
        return self._coach().in_turn(step)

    def review(self, steps: Sequence[Step]) -> asyncio.Future[Review]:
        return self._unless_known(self._coach().by_turns, steps, Review.joined)

    def choices(self, matches: Mapping[int, Positions]) -> asyncio.Future[Judged]:
        """Judge the moves of some matches when nothing else waits, unless a review just has."""

        def by_match(found: list[Review]) -> Judged:
            each = iter(found)
            return {n: Review.joined([*islice(each, len(m))]).choices for n, m in matches.items()}

        steps = [
            step if step in self.answers else step._replace(function="coach:choices")
            for step in map(review_step, chain(*matches.values()))
        ]
        return self._unless_known(self._coach().at_leisure, steps, by_match)

    def missed_sure_wins(self, matches: Sequence[Positions]) -> asyncio.Future[list[list[int]]]:
        """Find each match's plies with a missed sure win, in the last four turns of a round."""
        late = ([one for one in match if one[0].turn >= _QUICK_TO_SOLVE] for match in matches)
        return self._light.by_turns([Step("solver:missed_sure_wins", (own,)) for own in late], list)

    def close(self) -> None:
        self._light.close()
        self._strong.close()

    def _unless_known(
        self, submit: Submit[T], steps: Sequence[Step], joined: Join[T]
    ) -> asyncio.Future[T]:
        """Submit the steps whose answers are not remembered, and join the answers to them all."""
        known = {step: self.answers[step] for step in steps if step in self.answers}
        rest = [step for step in steps if step not in known]

        def complete(found: list[Any]) -> T:
            known.update(zip(rest, found, strict=True))
            self.answers.update(known)
            return joined([known[step] for step in steps])

        return submit(rest, complete)

    def _solve(self, function: str, view: View, *more: Move) -> asyncio.Future[Any]:
        queue = self._light if view.turn >= _QUICK_TO_SOLVE else self._coach()
        return queue.in_turn(Step(f"solver:{function}", (view, *more)))

    def _coach(self) -> "_Queue":
        self.require(Level.MASTER)
        return self._strong

    def _why_not_strong(self) -> refusals.Refusal | None:
        if not self._has_compiler:
            return refusals.NoCompiler()
        lost_at = self._strong.lost_at
        if lost_at is not None and asyncio.get_running_loop().time() < lost_at + REST_AFTER_LOSS:
            return refusals.ShortOfMemory()
        return None


class _Queue:
    """Hands one process a step at a time.

    A move or a hint is one step and goes first. Reviews and other questions take turns, a position
    each. Chores come last, and do not keep the process alive once they are done.
    """

    def __init__(self, compiles: bool) -> None:
        self._process = Process(compiles)
        self._limit = COMPILING_STEP_LIMIT if compiles else STEP_LIMIT
        self.moves: deque[_Request] = deque()
        self.questions: deque[_Request] = deque()
        self.chores: deque[_Request] = deque()
        self._needed_at = -math.inf
        self._running: asyncio.Future[Any] | None = None
        self.starting = False
        self.lost_at: float | None = None

    def soon(self, step: Step) -> asyncio.Future[Any]:
        return self._submit(self.moves, MAX_QUEUE, [step], itemgetter(0))

    def in_turn(self, step: Step) -> asyncio.Future[Any]:
        return self._submit(self.questions, MAX_QUEUE, [step], itemgetter(0))

    def by_turns(self, steps: Sequence[Step], joined: Join[T]) -> asyncio.Future[T]:
        return self._submit(self.questions, MAX_QUEUE // 4, steps, joined)

    def at_leisure(self, steps: Sequence[Step], joined: Join[T]) -> asyncio.Future[T]:
        return self._submit(self.chores, MAX_QUEUE // 4, steps, joined)

    def close(self) -> None:
        self._running, self.starting = None, False
        self._process.stop()
        for queue in (self.moves, self.questions, self.chores):
            while queue:
                _answer(queue, WorkerLost("the worker process stopped"))

    def _submit(
        self, queue: deque[_Request], limit: int, steps: Sequence[Step], joined: Join[T]
    ) -> asyncio.Future[T]:
        if len(queue) >= limit:
            raise Busy
        answer: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        if not steps:
            answer.set_result(joined([]))
            return answer
        if not self._running:  # First, so that nothing stays queued if no process can start.
            self._take(steps[0], queue)
        queue.append(_Request(deque(steps), joined, answer))
        metrics.THINKING.inc()
        return answer

    def _take(self, step: Step, queue: deque[_Request], again: bool = False) -> None:
        is_new = not self._process.is_up
        self._running, self.starting = self._process.run(step), is_new
        limit = asyncio.get_running_loop().call_later(
            self._limit, self._timed_out, self._running, queue, again
        )
        self._running.add_done_callback(lambda _: limit.cancel())
        self._running.add_done_callback(partial(self._stepped, queue))

    def _timed_out(self, running: asyncio.Future[Any], queue: deque[_Request], again: bool) -> None:
        """Give a step to a new process. If that one freezes too, it counts as a death."""
        if running is not self._running or running.done():
            return
        log.warning("the computer's worker froze, and was stopped", seconds=self._limit)
        self._process.stop()
        if not again:
            with suppress(OSError):
                self._take(queue[0].steps[0], queue, again=True)
                return
        self._lose()

    def _lose(self) -> None:
        self.lost_at = asyncio.get_running_loop().time()
        self.close()

    def _stepped(self, queue: deque[_Request], running: asyncio.Future[Any]) -> None:
        error = None if running.cancelled() else running.exception()
        if running is not self._running:
            return
        if isinstance(error, WorkerLost):
            log.warning(
                "the computer's worker died; code -9 usually means that memory ran out",
                cause=str(error),
            )
            self._lose()
            return
        request, self._running, self.starting = queue[0], None, False
        request.steps.popleft()
        if not error:
            request.done.append(running.result())
        if error or not request.steps:
            _answer(queue, error)
        else:
            queue.rotate(-1)
        ago = IDLE - _IDLE_AFTER_A_CHORE if queue is self.chores else 0
        self._needed_at = max(self._needed_at, asyncio.get_running_loop().time() - ago)
        if waiting := self.moves or self.questions or self.chores:
            self._take(waiting[0].steps[0], waiting)
        else:
            self._process.rest(self._needed_at)


def _answer(queue: deque[_Request], error: BaseException | None) -> None:
    request = queue.popleft()
    metrics.THINKING.dec()
    if request.answer.done():
        return
    if error:
        request.answer.set_exception(error)
        request.answer.exception()  # At shutdown nobody is left to read it, which is no error.
    else:
        request.answer.set_result(request.joined(request.done))
