"""Tracks which players have recently looked at a match."""

from collections import Counter

from cachetools import LRUCache

from bot.model.limits import PING_AFTER
from bot.runtime.clock import Clock

_REMEMBERED = 25_000


class Presence:
    """Last-seen times, in memory only: after a restart, a player is at worst pinged early."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._touches: LRUCache[tuple[int, int], float] = LRUCache(_REMEMBERED)
        self.at_table: Counter[tuple[int, int]] = Counter()
        """For a match and a player, how many pages in this process have it in sight."""

    def arrive(self, match_id: int, user_id: int) -> None:
        """Count a player as looking at a match without a pause, until `leave`."""
        self.at_table[match_id, user_id] += 1

    def leave(self, match_id: int, user_id: int) -> None:
        self.at_table[match_id, user_id] -= 1
        if not self.at_table[match_id, user_id]:
            del self.at_table[match_id, user_id]
        self.touch(match_id, user_id)

    def touch(self, match_id: int, user_id: int) -> None:
        """Record that a player is looking at a match now, which postpones their ping."""
        self._touches[match_id, user_id] = self._clock.now()

    def is_present(self, match_id: int, user_id: int) -> bool:
        return self._clock.now() < self.touched_at(match_id, user_id) + PING_AFTER

    def touched_at(self, match_id: int, user_id: int) -> float:
        """Return when a player last looked at a match, or 0."""
        if (match_id, user_id) in self.at_table:
            return self._clock.now()
        when = self._touches.get((match_id, user_id), 0)
        return when if when <= self._clock.now() else 0  # A future time came from a wrong clock.
