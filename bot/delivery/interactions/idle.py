"""Schedule the last edit of a message that only an interaction's token can change.

Just before the token expires, a message that shows live state is replaced by its "at rest" screen,
which stays true whatever happens later.
"""

from collections.abc import Callable, Coroutine, Hashable
from typing import Any

from bot.delivery.interactions import tokens
from bot.runtime.background import Background
from bot.runtime.clock import Alarm, Clock

REST_AFTER = tokens.LIFE - 30
_EARLY = 10
"""Seconds by which a last edit may come early, so that one alarm serves many messages."""

Rest = Callable[[], Coroutine[Any, Any, None]]


class IdleMessages:
    def __init__(self, clock: Clock, background: Background) -> None:
        self.clock, self._background = clock, background
        self._watched: dict[Hashable, tuple[float, Rest]] = {}
        self._alarm = Alarm(clock, background, self._make_due_edits)

    def watch(self, key: Hashable, since: float, rest: Rest) -> None:
        """Call `rest` before a token issued at `since` expires, unless the key is reused."""
        self._watched[key] = since + REST_AFTER, rest
        self._alarm.set(since + REST_AFTER)

    def forget(self, key: Hashable) -> None:
        self._watched.pop(key, None)

    async def _make_due_edits(self) -> None:
        soon = self.clock.now() + _EARLY
        for key in [key for key, (due, _) in self._watched.items() if due <= soon]:
            self._background.start(self._watched.pop(key)[1]())
        if self._watched:
            self._alarm.set(min(due for due, _ in self._watched.values()))
