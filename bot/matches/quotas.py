"""Holds a member to the stated limits. Checked under the server's lock, so no race slips past."""

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.matches.limits import HOUR, MAX_RUNNING, MAX_UNPLAYED_AN_HOUR, MAX_WAITING, Refusal
from bot.store import match_log
from bot.store.rows import Match, Status


async def before_challenge(connection: AsyncConnection, new: Match) -> None:
    user_id, guild_id = new.challenger_id, new.guild_id
    running = await match_log.active_of(connection, user_id, guild_id, Status.RUNNING)
    waiting = await match_log.active_of(connection, user_id, guild_id, Status.WAITING)
    if new.rematch_of and any(match.rematch_of == new.rematch_of for match in running + waiting):
        raise Refusal("A rematch is already on offer or under way. `/matches` lists it.")
    if len(running) >= MAX_RUNNING:
        raise _full("You are")
    if new.status is not Status.WAITING:
        return
    if sum(match.challenger_id == user_id for match in waiting) >= MAX_WAITING:
        raise Refusal(
            f"You have {MAX_WAITING} challenges waiting, which is the limit. "
            "Withdraw one first; `/matches` lists them."
        )
    # Each challenge pings someone, so withdrawing and repeating must not get round the limit.
    unplayed = await match_log.unplayed_since(connection, user_id, guild_id, new.created_at - HOUR)
    if unplayed >= MAX_UNPLAYED_AN_HOUR:
        raise Refusal(
            f"{MAX_UNPLAYED_AN_HOUR} of your challenges were withdrawn or declined in the last "
            "hour, which is the limit. Try again later, or play the computer."
        )


async def after_accepting(connection: AsyncConnection, match: Match) -> None:
    """The match is already stored as running; a refusal rolls that back."""
    for user_id, who in (
        (match.opponent_id, "You are"),
        (match.challenger_id, "The challenger is"),
    ):
        running = await match_log.active_of(
            connection, user_id or 0, match.guild_id, Status.RUNNING
        )
        if len(running) > MAX_RUNNING:
            raise _full(who)


def _full(who: str) -> Refusal:
    return Refusal(
        f"{who} already playing {MAX_RUNNING} matches in this server, which is the limit. "
        "One must end first; `/matches` lists yours."
    )
