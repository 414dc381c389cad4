"""What a member has done lately, for the limits that keep play fair.

Every span ends now, so that a row stamped by a wrong clock holds nobody up.
"""

from sqlalchemy import ColumnElement, func, select, union_all
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.rows import Match, Status
from bot.store.schema import matches


async def thrown_back(
    connection: AsyncConnection, guild_id: int, user_id: int, since: float, now: float
) -> list[float]:
    """When they left a rated match before both had moved, oldest first."""
    cancelled = select(matches.c.moved_at).where(
        matches.c.status == Status.CANCELLED.value,
        matches.c.guild_id == guild_id,
        matches.c.rated,
        matches.c.tournament_id.is_(None),
        matches.c.moved_at.between(since, now),
    )
    by_challenger = matches.c.quitter == matches.c.challenger_seat
    query = union_all(
        cancelled.where(matches.c.challenger_id == user_id, by_challenger),
        cancelled.where(matches.c.opponent_id == user_id, ~by_challenger),
    )
    return sorted(await connection.scalars(query))


async def declined_at(connection: AsyncConnection, new: Match, since: float) -> float | None:
    """When this opponent last said no, unless they have since made a challenge in return."""
    declined = select(func.max(matches.c.id), func.max(matches.c.moved_at)).where(
        *_between(new.guild_id, new.challenger_id, new.opponent_id),
        matches.c.status == Status.DECLINED.value,
        matches.c.moved_at.between(since, new.created_at),
    )
    match_id, when = (await connection.execute(declined)).one()
    if match_id is None:
        return None
    in_return = select(matches.c.id).where(
        *_between(new.guild_id, new.opponent_id, new.challenger_id), matches.c.id > match_id
    )
    return None if await connection.scalar(in_return.limit(1)) else float(when)


async def unanswered_pings(connection: AsyncConnection, new: Match, since: float) -> int:
    """This challenger's challenges to this opponent that are withdrawn or still waiting."""
    query = select(func.count()).where(
        *_between(new.guild_id, new.challenger_id, new.opponent_id),
        matches.c.status.in_([Status.WITHDRAWN.value, Status.WAITING.value, Status.EXPIRED.value]),
        matches.c.created_at.between(since, new.created_at),
    )
    return await connection.scalar(query) or 0


async def has_offered_rematch(connection: AsyncConnection, new: Match) -> bool:
    theirs = matches.c.rematch_of == new.rematch_of, matches.c.challenger_id == new.challenger_id
    return await connection.scalar(select(matches.c.id).where(*theirs).limit(1)) is not None


def _between(
    guild_id: int, challenger_id: int | None, opponent_id: int | None
) -> tuple[ColumnElement[bool], ...]:
    return (
        matches.c.guild_id == guild_id,
        matches.c.challenger_id == challenger_id,
        matches.c.opponent_id == opponent_id,
    )
