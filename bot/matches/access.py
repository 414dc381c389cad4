"""Who may view a match from where, where its board may stand, and who may ask for a rematch."""

from typing import NamedTuple

from bot.matches import lifecycle
from bot.matches.lifecycle import Terms
from bot.matches.referee import Referee
from bot.model import refusals
from bot.model.match import COMPUTER, LADDERS_OUTSIDE_SERVERS, NO_SERVER, Match, Place, Status
from bot.model.match_state import MatchState
from bot.model.preferences import ServerSettings
from bot.model.refusals import Refusal
from bot.players.directory import PlayerDirectory


def side_for(match: Match, user_id: int, here: Place) -> int | None:
    """Return the side from which a user may view a match here, or None if they may not.

    One server's matches are never visible from another.
    """
    in_server = here.guild_id != NO_SERVER
    if match.seat_of(user_id) is not None:
        reaches = not in_server or match.guild_id in (here.guild_id, *LADDERS_OUTSIDE_SERVERS)
        return match.side_of(user_id) if reaches else None
    channels = [place.channel_id for place in match.places]
    if here.channel_id and here.channel_id in channels:
        return channels.index(here.channel_id)
    servers = [place.guild_id for place in match.places]
    return servers.index(here.guild_id) if in_server and here.guild_id in servers else None


def board_may_be_here(match: Match, here: Place, server: ServerSettings) -> bool:
    """Return whether a player may move their board to the place that they are in.

    `match` is the copy for the player's side, and `server` has the settings of `here`.
    """
    if match.shared:
        return server.across_servers and not here.by_token
    return here.guild_id == match.guild_id or (here.channel_id, here.by_token) == (
        match.channel_id,
        match.by_token,
    )


def no_such_match(match_id: int, in_server: bool = True) -> Refusal:
    if not in_server:
        return refusals.NoMatchOfYours(match_id)
    return refusals.NoSuchMatch(match_id)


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
