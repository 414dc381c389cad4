"""The released module `bot.delivery.sights`, whose work `bot.app.views` does now."""

from bot.app.study import open_positions
from bot.engine.game import Game
from bot.engine.pieces import Seat
from bot.matches import lifecycle
from bot.model.match import Match
from bot.model.match_state import MatchState
from bot.model.match_view import VisibleMatch
from bot.players.directory import PlayerDirectory
from bot.screens.match_display import MatchDisplay
from bot.screens.my_matches import MyMatch
from bot.screens.replay import Frame


async def sight_of(
    directory: PlayerDirectory, table: MatchState, seat: Seat | None, rematch: Match | None = None
) -> MatchDisplay:
    assert table.game is not None and table.match.away is None
    match, colours = VisibleMatch(table.match), await directory.colours(table.match)
    offer = VisibleMatch(rematch) if rematch else None
    return MatchDisplay(match, table.game.view(seat), colours, table.results, offer)


def rematched(table: MatchState) -> int | None:
    return lifecycle.summary_of(table).affected_rematch_of


def mine(table: MatchState, user_id: int) -> MyMatch:
    assert table.match.away is None
    game, seat = lifecycle.game_and_seat(table, user_id)
    return MyMatch(VisibleMatch(table.match), game.view(seat))


def frames_of(game: Game) -> list[Frame]:
    return [Frame(*position) for position in open_positions(game)]
