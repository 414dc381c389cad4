"""Runs redraws in order of need, with one edit in flight a message, always of the newest state."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable, Iterator
from contextlib import asynccontextmanager
from enum import IntEnum, auto
from typing import Generic, TypeVar

from bot.delivery.faults import DISCORD_ERRORS, Fault, count_fault, describe_error
from bot.model.refusals import Refusal
from bot.runtime import metrics
from bot.runtime.tasks import Alarm, Background, Clock, log
from bot.store.formats import StoreError
from bot.store.match_log import DamagedMatch

_AT_ONCE = 400
"""The most redraws at once. Each holds a connection, and 1,024 open files is a common limit."""
_LONG_WAIT, _BOARD_OVERDUE = 1, 30
K = TypeVar("K", bound=Hashable)
_FIRST_RETRY, _LONGEST_RETRY = 2, 600
_REDO_SIMPLIFIED_AFTER = 30
_REDONE_AT_ONCE = 16
"""All at once would overload the queue anew, and so be simplified again, for ever."""


class Priority(IntEnum):
    MOVER = auto()
    PANEL = auto()
    BOARD = auto()


class RedrawQueue:
    """Starts one redraw per iteration of the event loop, so that clicks are always handled.

    The lowest `Priority` value goes first, and within it the newest: its player is still looking.
    Only a board that has waited very long goes before all, or under overload none would be drawn.
    """

    def __init__(self) -> None:
        self._waiting: dict[Priority, OrderedDict[asyncio.Future[None], float]] = {
            rank: OrderedDict() for rank in Priority
        }
        """For each rank, since when each redraw has waited, oldest first."""
        self._in_progress = 0
        self._scheduled = False

    @property
    def overloaded(self) -> bool:
        """Whether drawing or uploading holds the queue up. Words would spare a full CPU nothing."""
        is_full = self._in_progress >= _AT_ONCE
        return is_full and max(map(self._longest_wait, Priority)) > _LONG_WAIT

    @asynccontextmanager
    async def turn(self, rank: Priority) -> AsyncIterator[None]:
        """Wait until this redraw may start, and count it as in progress during the block."""
        admitted: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._waiting[rank][admitted] = time.perf_counter()
        self._schedule_next()
        try:
            await admitted
            yield
        finally:
            self._waiting[rank].pop(admitted, None)
            self._in_progress -= not admitted.cancelled()
            self._schedule_next()

    def _schedule_next(self) -> None:
        if any(self._waiting.values()) and not self._scheduled and self._in_progress < _AT_ONCE:
            self._scheduled = True
            asyncio.get_running_loop().call_soon(self._admit)

    def _longest_wait(self, rank: Priority) -> float:
        now = time.perf_counter()
        return now - next(iter(self._waiting[rank].values()), now)

    def _admit(self) -> None:
        self._scheduled = False
        overdue = self._longest_wait(Priority.BOARD) > _BOARD_OVERDUE
        ranks = [Priority.BOARD] if overdue else Priority
        if waiting := next(filter(None, map(self._waiting.get, ranks)), None):
            admitted, _ = waiting.popitem(last=not overdue)
            if not admitted.cancelled():
                self._in_progress += 1
                admitted.set_result(None)
        self._schedule_next()


async def one_by_one(redraws: Iterator[asyncio.Task[None]]) -> None:
    """Wait for each redraw before asking for the next."""
    for redraw in redraws:
        await asyncio.wait([redraw])


class Redraws(Generic[K]):
    """Merges and retries redraws. Each reads its state only when it runs, so none is stale."""

    def __init__(
        self, kind: str, draw: Callable[[K], Awaitable[None]], clock: Clock, background: Background
    ) -> None:
        self._kind, self._draw, self._clock, self._background = kind, draw, clock, background
        self._running: dict[K, asyncio.Task[None]] = {}
        self._wanted: set[K] = set()
        self._retries: dict[K, asyncio.Task[None]] = {}
        self._simplified: set[K] = set()
        self._redo_alarm = Alarm(clock, background, self._redo_simplified)
        self._gauge = metrics.REDRAWS.labels(kind)

    def request(self, key: K, patience: float = _FIRST_RETRY) -> asyncio.Task[None]:
        """Ask for a redraw, and return its task. `patience` is the seconds before a retry."""
        if key in self._wanted:
            metrics.REDRAWS_DROPPED.inc()
        self._wanted.add(key)
        self._simplified.discard(key)
        if retry := self._retries.pop(key, None):
            retry.cancel()
        if key not in self._running:
            self._gauge.inc()
            self._running[key] = self._background.start(self._run(key, patience))
        return self._running[key]

    def mark_current(self, key: K) -> None:
        """Drop pending requests, because the running redraw is about to read the newest state."""
        self._wanted.discard(key)

    def again_later(self, key: K) -> None:
        """Repeat a redraw that was simplified or put off, unless another is requested first."""
        self._simplified.add(key)
        self._redo_alarm.set(self._clock.now() + _REDO_SIMPLIFIED_AFTER)

    async def caught_up(self, key: K) -> None:
        if running := self._running.get(key):
            await asyncio.wait([running])

    async def finish(self) -> None:
        while self._running:
            await asyncio.wait(list(self._running.values()))

    async def _redo_simplified(self) -> None:
        redraws = (self.request(key) for key in list(self._simplified) if key in self._simplified)
        for _ in range(_REDONE_AT_ONCE):
            self._background.start(one_by_one(redraws))

    async def _run(self, key: K, patience: float) -> None:
        try:
            while key in self._wanted:
                self._wanted.discard(key)
                if not await self._attempt(key) and key not in self._wanted:
                    self._retries[key] = self._background.start(self._retry(key, patience))
        finally:
            del self._running[key]
            self._gauge.dec()

    async def _attempt(self, key: K) -> bool:
        """Draw once. Return False if it failed in a way that a retry may fix."""
        try:
            await self._draw(key)
        except (Refusal, DamagedMatch):
            pass  # The match is gone, or cannot be read.
        except StoreError as error:
            log.warning("a redraw waits", kind=self._kind, cause=str(error))
            return False
        except DISCORD_ERRORS as error:
            fault = count_fault(error)
            report = log.error if fault is Fault.REFUSED else log.warning
            cause = describe_error(error)
            report("a redraw failed", kind=self._kind, fault=fault.value, cause=cause)
            return fault is not Fault.PASSING
        return True

    async def _retry(self, key: K, patience: float) -> None:
        await self._clock.sleep(patience)
        del self._retries[key]
        self.request(key, min(2 * patience, _LONGEST_RETRY))
