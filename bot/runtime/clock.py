"""The clock, which is always injected, and an alarm that runs on it."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Protocol

from bot.runtime.background import Background


class Clock(Protocol):
    def now(self) -> float:
        """Return the time in seconds since 1970."""

    async def sleep(self, seconds: float) -> None: ...


class SystemClock:
    def now(self) -> float:
        return time.time()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)


class Alarm:
    """Calls `ring` once, at the earliest time that it has been set for."""

    def __init__(
        self, clock: Clock, background: Background, ring: Callable[[], Awaitable[None]]
    ) -> None:
        self._clock, self._background, self._ring = clock, background, ring
        self._waiting: tuple[float, asyncio.Task[None]] | None = None

    def set(self, when: float) -> None:
        if self._waiting is None or when < self._waiting[0]:
            self.cancel()
            self._waiting = when, self._background.start(self._wait(when))

    def cancel(self) -> None:
        if self._waiting:
            self._waiting[1].cancel()
            self._waiting = None

    async def _wait(self, when: float) -> None:
        if when > self._clock.now():
            await self._clock.sleep(when - self._clock.now())
        self._waiting = None
        await self._ring()
