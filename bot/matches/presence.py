"""Whether a player is looking at a match, and whether they can be reached."""

from collections import Counter
from collections.abc import Callable

from cachetools import LRUCache

from bot.matches import turn_clock
from bot.matches.writer import MatchWriter
from bot.model.limits import MINUTE, PING_AFTER
from bot.model.match import Match
from bot.model.match_state import MatchState
from bot.runtime.tasks import Clock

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


class ReachReports:
    """Pauses a clock while its player cannot be reached, so that nobody times out unwarned."""

    def __init__(self, writer: MatchWriter) -> None:
        self._writer = writer
        self.required = False

    def require(self) -> None:
        """From now on, count a warning only once `reached` has reported that it arrived."""
        self.required = True

    async def reached(self, seen: Match) -> None:
        """Report that the player to move has their reminder, and can move."""
        await self._apply(seen, turn_clock.reminder_arrived)

    async def not_reached(self, seen: Match) -> None:
        """Report that the player to move cannot be warned, or cannot move."""
        if seen.timed:
            await self._apply(seen, turn_clock.paused)

    async def not_watching(self, seen: Match) -> None:
        """Report that nothing shows the player to move that it is their turn."""
        await self._apply(seen, lambda match, _now: turn_clock.pinged(match))

    async def _apply(self, seen: Match, step: Callable[[Match, float], Match]) -> None:
        """Apply a report. Ignore one about an older version: the newer one gets its own report."""

        def decide(state: MatchState, now: float) -> MatchState:
            current = state.match.version == seen.version
            return state._replace(match=step(state.match, now)) if current else state

        await self._writer.change(seen.id, decide)
