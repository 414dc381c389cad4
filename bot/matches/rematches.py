"""Who may ask for a rematch, and on what terms."""

from typing import NamedTuple

from bot.matches import lifecycle
from bot.matches.lifecycle import Terms
from bot.matches.referee import Referee
from bot.model import refusals
from bot.model.match import COMPUTER, Place, Status
from bot.model.match_state import MatchState
from bot.players.directory import PlayerDirectory


class Rematch(NamedTuple):
    """The rematch challenge that a player is about to make."""

    ladder: int
    terms: Terms
    rated: bool
    theirs: Place | None
    """The opponent's own place, if they had one."""


async def may_ask(
    referee: Referee, directory: PlayerDirectory, match_id: int, user_id: int | None
) -> bool:
    """Return whether a player, or with no `user_id` either player, could offer a rematch."""
    match = (await referee.reader.get(match_id)).match
    if min(match.challenger_id, match.opponent_id or COMPUTER) < COMPUTER:
        return False
    for asker in (person for person in match.people if user_id in (None, person)):
        reaches = not match.away or await directory.can_hold_rematch(
            match.at(1 - match.side_of(asker))
        )
        if reaches and not await referee.reader.rematch_is_barred(match, asker):
            return True
    return False


async def request(
    referee: Referee, directory: PlayerDirectory, match_id: int, user_id: int
) -> MatchState | Rematch:
    """Accept the opponent's rematch offer and return the match, or else return what to offer."""
    old = await referee.reader.get(match_id)
    match = old.match
    if match.seat_of(user_id) is None:
        raise refusals.RematchIsForPlayers()
    _, seat = lifecycle.game_and_seat(old, user_id)
    if match.active:
        raise refusals.RematchTooEarly(match_id)
    opponent_id = match.player(seat.other)
    if opponent_id < COMPUTER:
        raise refusals.OpponentErased()
    for offer in await referee.reader.of_player(user_id, match.guild_id, Status.WAITING):
        if offer.match.rematch_of == match_id and offer.match.opponent_id == user_id:
            return await referee.accept(offer.match.id, user_id)
    theirs = match.place_of(opponent_id) if match.away else None
    if theirs and not await directory.can_hold_rematch(match.at(match.side_of(opponent_id))):
        raise refusals.OpponentOutOfReach()
    terms = Terms(opponent_id, match.rules, match.pace, match.level, seat.other, match_id)
    return Rematch(match.guild_id, terms, match.rated, theirs)
