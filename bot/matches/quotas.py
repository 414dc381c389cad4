"""Holds a member to the stated limits. Checked under the server's lock, so no race slips past."""

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.matches.limits import (
    DAY,
    HOUR,
    MAX_PINGS_AN_HOUR,
    MAX_RUNNING,
    MAX_THROWN_BACK_A_DAY,
    MAX_UNPLAYED_AN_HOUR,
    MAX_WAITING,
    WAIT_AFTER_DECLINE,
    Refusal,
)
from bot.store import choices, conduct, match_log
from bot.store.rows import Match, Status


async def before_challenge(connection: AsyncConnection, new: Match) -> None:
    user_id, guild_id = new.challenger_id, new.guild_id
    running = await match_log.active_of(connection, user_id, guild_id, Status.RUNNING)
    waiting = await match_log.active_of(connection, user_id, guild_id, Status.WAITING)
    if new.rematch_of and (rematch := await match_log.rematch_of(connection, new.rematch_of)):
        if rematch.active:
            raise Refusal("A rematch is already on offer or under way. `/matches` lists it.")
        raise Refusal(f"That match had its rematch, #{rematch.id}. `/challenge` starts another.")
    if len(running) >= MAX_RUNNING:
        raise _full("You are")
    if until := await _benched_until(connection, new, user_id):
        raise _benched(until)
    if new.status is not Status.WAITING:
        return
    await _require_welcome(connection, new)
    if sum(match.challenger_id == user_id for match in waiting) >= MAX_WAITING:
        raise Refusal(
            f"You have {MAX_WAITING} challenges waiting, which is the limit. "
            "Withdraw one first; `/matches` lists them."
        )
    # Each challenge pings someone, so withdrawing and repeating must not get round the limit.
    now = new.created_at
    unplayed = await match_log.unplayed_since(connection, user_id, guild_id, now - HOUR, now)
    if unplayed >= MAX_UNPLAYED_AN_HOUR:
        raise Refusal(
            f"{MAX_UNPLAYED_AN_HOUR} of your challenges were withdrawn or declined in the last "
            "hour, which is the limit. Try again later, or play the computer."
        )


async def has_pinged_enough(connection: AsyncConnection, new: Match) -> bool:
    if new.status is not Status.WAITING or new.opponent_id is None:
        return False
    pings = await conduct.unanswered_pings(connection, new, new.created_at - HOUR)
    return pings >= MAX_PINGS_AN_HOUR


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
    assert match.opponent_id is not None
    await _require_unblocked(connection, match.opponent_id, match.challenger_id)
    if until := await _benched_until(connection, match, match.opponent_id):
        raise _benched(until)
    if await _benched_until(connection, match, match.challenger_id):
        raise Refusal("The challenger cannot start a rated match today. Try someone else.")


async def _require_welcome(connection: AsyncConnection, new: Match) -> None:
    if new.opponent_id is None:
        return
    await _require_unblocked(connection, new.challenger_id, new.opponent_id)
    if when := await conduct.declined_at(connection, new, new.created_at - WAIT_AFTER_DECLINE):
        raise Refusal(
            "They declined your last challenge. You can ask again "
            f"<t:{when + WAIT_AFTER_DECLINE:.0f}:R>, or they can challenge you."
        )


async def _require_unblocked(connection: AsyncConnection, user_id: int, other_id: int) -> None:
    if await choices.has_blocked(connection, user_id, other_id):
        raise Refusal("You have blocked that member. `/preferences` can undo it.")
    if await choices.has_blocked(connection, other_id, user_id):
        raise Refusal("That member is not available for a match with you. Try someone else.")


async def _benched_until(connection: AsyncConnection, match: Match, user_id: int) -> float | None:
    if not match.rated:
        return None
    now = match.moved_at
    times = await conduct.thrown_back(connection, match.guild_id, user_id, now - DAY, now)
    return times[-MAX_THROWN_BACK_A_DAY] + DAY if len(times) >= MAX_THROWN_BACK_A_DAY else None


def _benched(until: float) -> Refusal:
    return Refusal(
        f"You left {MAX_THROWN_BACK_A_DAY} matches right after the deal within a day, which is the "
        f"limit. You can play rated again <t:{until:.0f}:R>, and the computer at any time."
    )


def _full(who: str) -> Refusal:
    return Refusal(
        f"{who} already playing {MAX_RUNNING} matches in this server, which is the limit. "
        "One must end first; `/matches` lists yours."
    )
