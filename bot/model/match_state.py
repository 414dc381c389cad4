"""A match together with its hidden cards. Only the core may hold one."""

from typing import NamedTuple

from bot.engine.game import Game
from bot.model.match import Match
from bot.model.results import Result


class MatchState(NamedTuple):
    """A match with its hidden cards. It goes no further than where views are taken from it."""

    match: Match
    game: Game | None = None
    results: tuple[Result, ...] = ()

    @property
    def owner_id(self) -> int:
        """The server whose shard keeps its clock: where it waits for someone to act.

        So that shard's downtime is given back to the one who could not move meanwhile.
        """
        match, seat = self.match, self.game.mover if self.game else None
        return match.place_of(match.opponent_id if seat is None else match.player(seat)).guild_id
