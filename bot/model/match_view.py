"""What leaves the core: one viewer's copy of a match, and a summary to route changes by."""

from dataclasses import dataclass
from typing import Any, NamedTuple, NewType

from bot.engine.notation import write_move
from bot.engine.pieces import Colour, Seat
from bot.engine.position import write_view
from bot.engine.view import View, legal_moves
from bot.model.match import Match, Status
from bot.model.results import Result

VisibleMatch = NewType("VisibleMatch", Match)
"""A match as one of its places shows it: with no other place, and no stranger's id.

Screens take only this type, and only `bot.app.views` makes it, so a leak is a type error.
"""


@dataclass(frozen=True, slots=True)
class MatchView:
    """A match as one player, or a spectator, may see it."""

    match: VisibleMatch
    seat: Seat | None = None
    """The viewer's seat, or None for a spectator."""
    game: View | None = None
    """The cards as the viewer knows them, or None if none were dealt."""
    colours: tuple[Colour, Colour] = (Colour.RED, Colour.BLUE)
    results: tuple[Result, ...] = ()
    both_have_moved: bool = False
    rematch: VisibleMatch | None = None
    may_ask_rematch: bool = False
    unplayed_rematch: VisibleMatch | None = None
    """The last offer of a rematch, if it was declined or withdrawn, or has expired."""

    @property
    def view(self) -> View:
        """The cards of a match that is known to have been dealt."""
        assert self.game is not None
        return self.game

    @property
    def mover_id(self) -> int | None:
        """The player whom a running match waits for."""
        if self.match.status is not Status.RUNNING or not self.game or self.game.mover is None:
            return None
        return self.match.player(self.game.mover)

    @property
    def ply(self) -> int:
        """How many moves have been made. A move names it, so that a stale one is refused."""
        return self.game.ply if self.game else 0

    def to_json(self) -> dict[str, Any]:
        """Return it as plain values. Ids are strings, since JavaScript would round them."""
        match, game = self.match, self.game
        moves = legal_moves(game) if game and match.status is Status.RUNNING else ()
        return {
            "match": match.id,
            "ply": self.ply,
            "status": match.status.value,
            "players": [str(match.player(seat)) for seat in Seat] if game else None,
            "deadline": match.deadline,
            "winner": match.winner,
            "ending": match.ending,
            "view": game and write_view(game),
            "moves": [write_move(move) for move in moves],
        }


class MatchSummary(NamedTuple):
    """Who plays a match, where, and whose turn it is. It says whom to redraw, and is not shown."""

    match: Match
    mover_id: int | None
    ply: int

    @property
    def affected_rematch_of(self) -> int | None:
        """The earlier match whose Rematch button this change may have spent, or given back."""
        return None if self.ply else self.match.rematch_of
