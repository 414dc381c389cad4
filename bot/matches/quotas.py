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
from bot.store.rows import ROAMING, Match, Status
from bot.words import later, moment

_YOU_ARE_FULL = later(
    "You are already playing {limit} matches in this server, which is the limit. "
    "One must end first; `/matches` lists yours.",
    limit=MAX_RUNNING,
)
_FULL_OUTSIDE = later(
    "A player can have {limit} such matches running, and one of you has. "
    "One must end first; `/matches` lists yours.",
    limit=MAX_RUNNING,
)
_CHALLENGER_IS_FULL = later(
    "The challenger is already playing {limit} matches in this server, which is the limit. "
    "One must end first.",
    limit=MAX_RUNNING,
)


async def before_challenge(connection: AsyncConnection, new: Match) -> None:
    user_id, guild_id = new.challenger_id, new.guild_id
    waiting = await match_log.active_of(connection, user_id, guild_id, Status.WAITING)
    if new.rematch_of and (rematch := await match_log.rematch_of(connection, new.rematch_of)):
        if rematch.active:
            raise Refusal(later("A rematch is already on offer or under way. `/matches` lists it."))
        raise Refusal(
            later(
                "That match had its rematch, #{match}. `/challenge` starts another.",
                match=rematch.id,
            )
        )
    # No block keeps a stranger off, so they get to ask once.
    if new.shared and await conduct.has_offered_rematch(connection, new):
        raise Refusal(
            later("You have offered this rematch once. `/find` brings you another match.")
        )
    await require_room(connection, guild_id, user_id, new.moved_at, new.rated)
    if new.status is not Status.WAITING:
        return
    await _require_welcome(connection, new)
    if sum(match.challenger_id == user_id for match in waiting) >= MAX_WAITING:
        raise Refusal(
            later(
                "You have {limit} challenges waiting, which is the limit. "
                "Withdraw one first; `/matches` lists them.",
                limit=MAX_WAITING,
            )
        )
    # Each challenge pings someone, so withdrawing and repeating must not get round the limit.
    now = new.created_at
    unplayed = await match_log.unplayed_since(connection, user_id, guild_id, now - HOUR, now)
    if unplayed >= MAX_UNPLAYED_AN_HOUR:
        raise Refusal(
            later(
                "{limit} of your challenges were withdrawn or declined in the last "
                "hour, which is the limit. Try again later, or play the computer.",
                limit=MAX_UNPLAYED_AN_HOUR,
            )
        )


async def require_room(
    connection: AsyncConnection,
    guild_id: int,
    user_id: int,
    now: float,
    rated: bool = True,
    added: int = 0,
) -> None:
    """For one more running match on a ladder, which may have been `added` already."""
    if await _running(connection, guild_id, user_id) - added >= MAX_RUNNING:
        raise Refusal(_FULL_OUTSIDE if guild_id in ROAMING else _YOU_ARE_FULL)
    if rated and (until := await _benched_until(connection, guild_id, user_id, now)):
        raise _benched(until)


async def has_pinged_enough(connection: AsyncConnection, new: Match) -> bool:
    if new.status is not Status.WAITING or new.opponent_id is None:
        return False
    pings = await conduct.unanswered_pings(connection, new, new.created_at - HOUR)
    return pings >= MAX_PINGS_AN_HOUR


async def after_accepting(connection: AsyncConnection, match: Match) -> None:
    """The match is already stored as running; a refusal rolls that back."""
    for user_id, cause in (
        (match.opponent_id, _YOU_ARE_FULL),
        (match.challenger_id, _CHALLENGER_IS_FULL),
    ):
        if await _running(connection, match.guild_id, user_id or 0) > MAX_RUNNING:
            raise Refusal(_FULL_OUTSIDE if match.guild_id in ROAMING else cause)
    assert match.opponent_id is not None
    await _require_unblocked(connection, match, match.opponent_id, match.challenger_id)
    if not match.rated:
        return
    if until := await _benched_until(connection, match.guild_id, match.opponent_id, match.moved_at):
        raise _benched(until)
    if await _benched_until(connection, match.guild_id, match.challenger_id, match.moved_at):
        raise Refusal(later("The challenger cannot start a rated match today. Try someone else."))


async def _running(connection: AsyncConnection, guild_id: int, user_id: int) -> int:
    running = await match_log.active_of(connection, user_id, guild_id, Status.RUNNING)
    return sum(match.tournament_id is None for match in running)


async def _require_welcome(connection: AsyncConnection, new: Match) -> None:
    if new.opponent_id is None:
        return
    await _require_unblocked(connection, new, new.challenger_id, new.opponent_id)
    if when := await conduct.declined_at(connection, new, new.created_at - WAIT_AFTER_DECLINE):
        raise Refusal(
            later(
                "They declined your last challenge. You can ask again "
                "{when}, or they can challenge you.",
                when=moment(when + WAIT_AFTER_DECLINE),
            )
        )


async def _require_unblocked(
    connection: AsyncConnection, match: Match, user_id: int, other_id: int
) -> None:
    if match.shared:
        return  # Blocking a guess and asking for a rematch would tell who a stranger is.
    if await choices.has_blocked(connection, user_id, other_id):
        raise Refusal(later("You have blocked that member. `/preferences` can undo it."))
    if await choices.has_blocked(connection, other_id, user_id):
        raise Refusal(later("That member is not available for a match with you. Try someone else."))


async def _benched_until(
    connection: AsyncConnection, guild_id: int, user_id: int, now: float
) -> float | None:
    times = await conduct.thrown_back(connection, guild_id, user_id, now - DAY, now)
    return times[-MAX_THROWN_BACK_A_DAY] + DAY if len(times) >= MAX_THROWN_BACK_A_DAY else None


def _benched(until: float) -> Refusal:
    return Refusal(
        later(
            "You left {limit} matches right after the deal within a day, which is the "
            "limit. You can play rated again {when}, and the computer at any time.",
            limit=MAX_THROWN_BACK_A_DAY,
            when=moment(until),
        )
    )
