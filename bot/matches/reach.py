"""A front end's reports of whether it could reach the player to move."""

from collections.abc import Callable

from bot.matches import turn_clock
from bot.matches.writer import MatchWriter
from bot.model.match import Match
from bot.model.match_state import MatchState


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

        def decide(table: MatchState, now: float) -> MatchState:
            current = table.match.version == seen.version
            return table._replace(match=step(table.match, now)) if current else table

        await self._writer.change(seen.id, decide)
