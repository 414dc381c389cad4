"""Where a match's hidden cards are left behind: screens get only what is made here."""

from dataclasses import replace

from bot.engine.game import Game
from bot.engine.pieces import Seat
from bot.matches import lifecycle, rematches
from bot.matches.referee import Referee
from bot.model.match import Match
from bot.model.match_state import MatchState
from bot.players.directory import PlayerDirectory
from bot.screens.match_display import MatchDisplay
from bot.screens.my_matches import MyMatch
from bot.screens.replay import Frame


async def sight_of(
    directory: PlayerDirectory, table: MatchState, seat: Seat | None, rematch: Match | None = None
) -> MatchDisplay:
    assert (
        table.game is not None and table.match.away is None
    )  # `PlayerDirectory.seen` comes first.
    colours = await directory.colours(table.match)
    return MatchDisplay(table.match, table.game.view(seat), colours, table.results, rematch)


async def with_rematch(
    referee: Referee, directory: PlayerDirectory, sight: MatchDisplay, reader: int | None
) -> MatchDisplay:
    """Add the rematch of a match that is over, or else whether its reader could ask for one."""
    if sight.match.active or sight.match.tournament_id:
        return sight
    rematch = await referee.rematch_of(sight.match)
    may_ask = not rematch and await rematches.may_ask(referee, directory, sight.match.id, reader)
    return replace(sight, rematch=rematch, may_ask_rematch=may_ask)


def rematched(table: MatchState) -> int | None:
    """The earlier match whose Rematch button this change may have spent, or given back."""
    return None if table.game and table.game.ply else table.match.rematch_of


def mine(table: MatchState, user_id: int) -> MyMatch:
    assert table.match.away is None
    game, seat = lifecycle.game_and_seat(table, user_id)
    return MyMatch(table.match, game.view(seat))


def frames_of(game: Game) -> list[Frame]:
    """Both seats' views of every position. Only for a match that is over."""
    return [
        Frame((position.view(Seat.FIRST), position.view(Seat.SECOND)), position.rounds[-1].deck[0])
        for position in game.positions()
    ]
