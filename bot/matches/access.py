"""Who may view a match from where, and where its board may be posted."""

from bot.model import refusals
from bot.model.match import LADDERS_OUTSIDE_SERVERS, NO_SERVER, Match, Place
from bot.model.preferences import ServerSettings
from bot.model.refusals import Refusal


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
