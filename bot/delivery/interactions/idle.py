"""The last edit of a message that only an interaction's token can change.

Just before that token dies, a message that tells how things stand is put to rest: it is replaced
by one that stays true, whatever happens later.
"""

from collections.abc import Callable, Coroutine, Hashable
from typing import Any

from bot.delivery.interactions import tokens
from bot.runtime.background import Background
from bot.runtime.clock import Alarm, Clock

REST_AFTER = tokens.LIFE - 30
_EARLY = 10
"""Seconds by which one may rest early, so that the timer rings once for many."""

Rest = Callable[[], Coroutine[Any, Any, None]]


class IdleMessages:
    def __init__(self, clock: Clock, background: Background) -> None:
        self.clock, self._background = clock, background
        self._watched: dict[Hashable, tuple[float, Rest]] = {}
        self._alarm = Alarm(clock, background, self._put_to_rest)

    def watch(self, key: Hashable, since: float, rest: Rest) -> None:
        """Call `rest` in time for a token that came at `since`, unless the key is used again."""
        self._watched[key] = since + REST_AFTER, rest
        self._alarm.set(since + REST_AFTER)

    def forget(self, key: Hashable) -> None:
        self._watched.pop(key, None)

    async def _put_to_rest(self) -> None:
        soon = self.clock.now() + _EARLY
        for key in [key for key, (due, _) in self._watched.items() if due <= soon]:
            self._background.start(self._watched.pop(key)[1]())
        if self._watched:
            self._alarm.set(min(due for due, _ in self._watched.values()))
