"""Tracks which players have recently looked at a match."""

from collections import Counter

from cachetools import LRUCache

from bot.model.limits import MINUTE, PING_AFTER
from bot.runtime.clock import Clock

ATTENTION = 2 * MINUTE
"""How long someone may look at the table without touching it. After that they may have gone."""
_REMEMBERED = 25_000


class Presence:
    """Last-seen times, in memory only: after a restart, a player is at worst pinged early."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._touches: LRUCache[tuple[int, int], float] = LRUCache(_REMEMBERED)
        self.at_table: Counter[tuple[int, int]] = Counter()
        """For a match and a player, how many pages in this process have it in sight."""

    def arrive(self, match_id: int, user_id: int) -> None:
        """Count a player as looking at a match for `ATTENTION` after each touch, until `leave`."""
        self.at_table[match_id, user_id] += 1

    def leave(self, match_id: int, user_id: int) -> None:
        self._touches[match_id, user_id] = self.touched_at(match_id, user_id)
        self.at_table[match_id, user_id] -= 1
        if not self.at_table[match_id, user_id]:
            del self.at_table[match_id, user_id]

    def looking_now(self) -> set[tuple[int, int]]:
        """Return each match and player at the table, less those who have left it open and gone."""
        now = self._clock.now()
        return {seat for seat in self.at_table if self.touched_at(*seat) >= now}

    def touch(self, match_id: int, user_id: int) -> None:
        """Record that a player is looking at a match now, which postpones their ping."""
        self._touches[match_id, user_id] = self._clock.now()

    def is_present(self, match_id: int, user_id: int) -> bool:
        return self._clock.now() < self.touched_at(match_id, user_id) + PING_AFTER

    def touched_at(self, match_id: int, user_id: int) -> float:
        """Return when a player last looked at a match, or 0."""
        when, now = self._touches.get((match_id, user_id), 0), self._clock.now()
        if when > now:  # It came from a wrong clock.
            return 0
        return min(when + ATTENTION, now) if (match_id, user_id) in self.at_table else when
