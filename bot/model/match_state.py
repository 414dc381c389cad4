"""A match together with its hidden cards. Only the core may hold one."""

from typing import NamedTuple

from bot.engine.game import Game
from bot.model.match import Match
from bot.model.results import Result


class MatchState(NamedTuple):
    """A match with its hidden cards. Front ends get only views taken from it."""

    match: Match
    game: Game | None = None
    results: tuple[Result, ...] = ()

    @property
    def owner_id(self) -> int:
        """The server of the player who must act next. Its shard runs the match's clock.

        That way a shard's downtime is given back to the player who could not move during it.
        """
        match, seat = self.match, self.game.mover if self.game else None
        return match.place_of(match.opponent_id if seat is None else match.player(seat)).guild_id
