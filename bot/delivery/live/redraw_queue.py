"""Decide the order of redraws, which matters when more are wanted than the process can make."""

import asyncio
import heapq
import itertools
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from enum import IntEnum, auto

from bot.store.database import Database

_AT_ONCE = 400
"""The most redraws at once. Each holds a connection, and 1,024 open files is a common limit."""
_LONG_QUEUE, _LONG_WAIT = 50, 1
_WRITES_QUEUE, _HOLD_BACK = 3, 0.02


class Priority(IntEnum):
    MOVER = auto()
    PANEL = auto()
    BOARD = auto()


class RedrawQueue:
    """Starts one redraw per iteration of the event loop, so that clicks are always handled.

    The lowest `Priority` value goes first, and within it the newest: its player is still looking.
    """

    def __init__(self, database: Database) -> None:
        # A write takes a dozen iterations of the loop, so redraws slow down while several wait.
        self._database = database
        self._queue: list[tuple[Priority, int, asyncio.Future[None]]] = []
        self._waiting_since: dict[asyncio.Future[None], float] = {}
        self._serial = itertools.count(step=-1)
        self._in_progress = 0
        self._scheduled = False

    @property
    def overloaded(self) -> bool:
        """Return whether the queue is so far behind that text should replace pictures."""
        if len(self._waiting_since) < _LONG_QUEUE:
            return False
        return time.perf_counter() - next(iter(self._waiting_since.values())) > _LONG_WAIT

    @asynccontextmanager
    async def turn(self, rank: Priority) -> AsyncIterator[None]:
        """Wait until this redraw may start, and count it as in progress during the block."""
        admitted: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._waiting_since[admitted] = time.perf_counter()
        heapq.heappush(self._queue, (rank, next(self._serial), admitted))
        self._schedule_next()
        try:
            await admitted
            yield
        finally:
            self._waiting_since.pop(admitted, None)
            self._in_progress -= not admitted.cancelled()
            self._schedule_next()

    def _schedule_next(self) -> None:
        if self._queue and not self._scheduled and self._in_progress < _AT_ONCE:
            self._scheduled = True
            if self._database.writes < _WRITES_QUEUE:
                asyncio.get_running_loop().call_soon(self._admit)
            else:
                # Sleep in a thread, in real time: a simulated Discord can stop the loop's clock.
                pause = asyncio.get_running_loop().run_in_executor(None, time.sleep, _HOLD_BACK)
                pause.add_done_callback(lambda _: self._admit())

    def _admit(self) -> None:
        self._scheduled = False
        *_, admitted = heapq.heappop(self._queue)
        if not admitted.cancelled():
            del self._waiting_since[admitted]
            self._in_progress += 1
            admitted.set_result(None)
        self._schedule_next()
