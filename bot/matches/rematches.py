"""Who may ask for a rematch, and on what terms."""

from typing import NamedTuple

from bot.matches import lifecycle
from bot.matches.lifecycle import Terms
from bot.matches.referee import Referee
from bot.model.match import COMPUTER, Place, Status
from bot.model.match_state import MatchState
from bot.model.refusals import Refusal
from bot.players.directory import PlayerDirectory
from bot.words import lazy_text


class Rematch(NamedTuple):
    ladder: int
    terms: Terms
    rated: bool
    theirs: Place | None
    """The opponent's own place, if they had one."""


async def may_ask(
    referee: Referee, directory: PlayerDirectory, match_id: int, user_id: int | None
) -> bool:
    """Return whether a player, or with none named either, could ask without being refused."""
    match = (await referee.table(match_id)).match
    if min(match.challenger_id, match.opponent_id or COMPUTER) < COMPUTER:
        return False
    for asker in (person for person in match.people if user_id in (None, person)):
        reaches = not match.away or await directory.can_hold_rematch(
            match.at(1 - match.side_of(asker))
        )
        if reaches and not await referee.rematch_is_barred(match, asker):
            return True
    return False


async def request(
    referee: Referee, directory: PlayerDirectory, match_id: int, user_id: int
) -> MatchState | Rematch:
    """The running match if the opponent had asked too, and otherwise what to propose."""
    old = await referee.table(match_id)
    match = old.match
    if match.seat_of(user_id) is None:
        raise Refusal(
            lazy_text("A rematch is for the match's players. Start your own with `/challenge`.")
        )
    _, seat = lifecycle.game_and_seat(old, user_id)
    if match.active:
        raise Refusal(lazy_text("Match #{match} is not over yet. Finish it first.", match=match_id))
    opponent_id = match.player(seat.other)
    if opponent_id < COMPUTER:
        raise Refusal(
            lazy_text("Your opponent is a former player now. Find another with `/challenge`.")
        )
    for offer in await referee.tables_of(user_id, match.guild_id, Status.WAITING):
        if offer.match.rematch_of == match_id and offer.match.opponent_id == user_id:
            return await referee.accept(offer.match.id, user_id)
    theirs = match.place_of(opponent_id) if match.away else None
    if theirs and not await directory.can_hold_rematch(match.at(match.side_of(opponent_id))):
        raise Refusal(lazy_text("I can no longer reach your opponent. `/find` brings you another."))
    terms = Terms(opponent_id, match.rules, match.pace, match.level, seat.other, match_id)
    return Rematch(match.guild_id, terms, match.rated, theirs)
