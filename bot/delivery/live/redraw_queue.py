"""The order of redraws, which matters once there are more than the process can make."""

import asyncio
import heapq
import itertools
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from enum import IntEnum, auto

_AT_ONCE = 400
"""Each holds a connection, and a process may commonly open 1,024 files."""
_LONG_QUEUE, _LONG_WAIT = 50, 1
_WRITES_QUEUE, _HOLD_BACK = 3, 0.02


class Priority(IntEnum):
    MOVER = auto()
    PANEL = auto()
    BOARD = auto()


class RedrawQueue:
    """Lets one redraw begin in each turn of the event loop, so clicks are always heard.

    The lowest rank goes first, and within it the newest: its player is still looking.
    """

    def __init__(self, writes: Callable[[], int] = lambda: 0) -> None:
        """A write takes a dozen turns of the loop, so redraws hold back while `writes` queue."""
        self._writes = writes
        self._queue: list[tuple[Priority, int, asyncio.Future[None]]] = []
        self._waiting_since: dict[asyncio.Future[None], float] = {}
        self._serial = itertools.count(step=-1)
        self._inside = 0
        self._opening = False

    @property
    def overloaded(self) -> bool:
        """While it is, words go in the place of pictures."""
        if len(self._waiting_since) < _LONG_QUEUE:
            return False
        return time.perf_counter() - next(iter(self._waiting_since.values())) > _LONG_WAIT

    @asynccontextmanager
    async def turn(self, rank: Priority) -> AsyncIterator[None]:
        admitted: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._waiting_since[admitted] = time.perf_counter()
        heapq.heappush(self._queue, (rank, next(self._serial), admitted))
        self._open_soon()
        try:
            await admitted
            yield
        finally:
            self._waiting_since.pop(admitted, None)
            self._inside -= not admitted.cancelled()
            self._open_soon()

    def _open_soon(self) -> None:
        if self._queue and not self._opening and self._inside < _AT_ONCE:
            self._opening = True
            if self._writes() < _WRITES_QUEUE:
                asyncio.get_running_loop().call_soon(self._admit)
            else:
                # Real time, which a simulated Discord's clock for the loop does not stop.
                pause = asyncio.get_running_loop().run_in_executor(None, time.sleep, _HOLD_BACK)
                pause.add_done_callback(lambda _: self._admit())

    def _admit(self) -> None:
        self._opening = False
        *_, admitted = heapq.heappop(self._queue)
        if not admitted.cancelled():
            del self._waiting_since[admitted]
            self._inside += 1
            admitted.set_result(None)
        self._open_soon()
