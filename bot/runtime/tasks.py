"""Runs work later: in the background, on an alarm of the injected clock, or on a change."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, Generic, Protocol, TypeVar

import structlog

log = structlog.get_logger("bot")
T = TypeVar("T")


class Background:
    """Owns unawaited tasks, so none is garbage-collected, fails silently or outlives the bot."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[None]] = set()
        self._closed = False

    def start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        return self.adopt(asyncio.create_task(work))

    def adopt(self, task: asyncio.Task[None]) -> asyncio.Task[None]:
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        if self._closed:
            task.cancel()
        return task

    async def close(self) -> None:
        self._closed = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and task.exception():
            log.error("background work failed", exc_info=task.exception())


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


class Subscribers(Generic[T]):
    def __init__(self) -> None:
        self._subscribers: list[Callable[[T], object]] = []

    def add(self, subscriber: Callable[[T], object]) -> None:
        self._subscribers.append(subscriber)

    def tell(self, change: T) -> None:
        """Call each subscriber. The change is already saved, so a failure is only logged."""
        for subscriber in self._subscribers:
            try:
                subscriber(change)
            except Exception:
                log.exception("a subscriber failed")
