"""Queries on match deadlines, and the heartbeat that measures the bot's downtime."""

from collections.abc import Sequence

from sqlalchemy import case, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.model.match import Pace
from bot.model.shard import Shard
from bot.store.database import on_shard, upsert
from bot.store.places import OWNER, version_without_redraw
from bot.store.schema import heartbeats, matches, searches

# After a restart, a deadline that moved by at most this many seconds is not worth a redraw.
_REDRAW_THRESHOLD = {Pace.LIVE.value: 10, Pace.RELAXED.value: 3600, Pace.QUICK.value: 5}


async def upcoming(
    connection: AsyncConnection, shard: Shard, limit: int
) -> Sequence[tuple[int, float]]:
    """Return the id and wake time of the matches whose timers are due soonest."""
    query = select(matches.c.id, matches.c.wake_at).where(
        matches.c.wake_at.is_not(None), on_shard(OWNER, shard)
    )
    rows = await connection.execute(query.order_by(matches.c.wake_at).limit(limit))
    return [(row.id, row.wake_at) for row in rows]


async def save_heartbeat(connection: AsyncConnection, shard: Shard, now: float) -> None:
    row = {"shard_count": shard.total, "shard_id": shard.id, "alive_at": now}
    await upsert(connection, heartbeats, row)


async def give_back_downtime(connection: AsyncConnection, shard: Shard, now: float) -> None:
    """Postpone every running clock and search by the time since the last heartbeat.

    That time is negative if the system clock has been set back.
    """
    # After a change in the number of shards, only the old layout's rows exist.
    relevant = (heartbeats.c.shard_id == shard.id) | (heartbeats.c.shard_count != shard.total)
    alive_at = (
        await connection.scalar(select(func.max(heartbeats.c.alive_at)).where(relevant)) or 0.0
    )
    lost = now - case((matches.c.moved_at > alive_at, matches.c.moved_at), else_=alive_at)
    unnoticed = lost.between(0, case(_REDRAW_THRESHOLD, value=matches.c.pace))
    wrong = (lost > 0) | (matches.c.moved_at > now)
    await connection.execute(
        matches.update()
        .where(matches.c.wake_at.is_not(None), on_shard(OWNER, shard), wrong)
        .values(
            deadline=matches.c.deadline + lost,
            wake_at=matches.c.wake_at + lost,
            moved_at=matches.c.moved_at + lost,
            held_at=matches.c.held_at + lost,
            **version_without_redraw(case((unnoticed, 1), else_=0)),
        )
    )
    missed = now - case((searches.c.since > alive_at, searches.c.since), else_=alive_at)
    await connection.execute(
        searches.update()
        .where(on_shard(searches.c.guild_id, shard), (missed > 0) | (searches.c.since > now))
        .values({name: searches.c[name] + missed for name in ("since", "expires_at", "wake_at")})
    )
    await save_heartbeat(connection, shard, now)
