"""Series of tournaments. A series is read with its events, and changed under its server's lock."""

from collections.abc import Sequence
from dataclasses import asdict, fields
from typing import Any

from sqlalchemy import Row, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.engine.pieces import Rules
from bot.model.match import Pace
from bot.model.series import Repeat, Series, SeriesStatus
from bot.model.shard import Shard
from bot.model.tournament import Stage, Tournament
from bot.store.database import on_shard, upsert
from bot.store.schema import entrants, series, tournaments

_NAMES = [field.name for field in fields(Series) if field.name != "id"]
_ENUMS = {"repeat": Repeat, "status": SeriesStatus, "rules": Rules, "pace": Pace}
_RUNNING = series.c.status == SeriesStatus.RUNNING.value
COLUMNS = [series.c[name].label(f"series_{name}") for name in _NAMES]
"""What a query of tournaments adds, for `of_row`."""


def of_row(row: Row[*tuple[Any, ...]]) -> Series | None:
    if row.series_id is None:
        return None
    values = {name: getattr(row, f"series_{name}") for name in _NAMES}
    values |= {name: kind(values[name]) for name, kind in _ENUMS.items()}
    return Series(row.series_id, **values)


async def save(connection: AsyncConnection, guild_id: int, saved: Series) -> None:
    await upsert(
        connection, series, asdict(saved) | {"guild_id": guild_id, "wake_at": saved.wake_at}
    )


async def count_running(connection: AsyncConnection, guild_id: int) -> int:
    query = select(func.count()).where(series.c.guild_id == guild_id, _RUNNING)
    return await connection.scalar(query) or 0


async def next_to_wake(connection: AsyncConnection, shard: Shard, limit: int) -> dict[int, float]:
    """Return when series are next due, soonest first, by the id of their latest event."""
    query = select(series.c.latest, series.c.wake_at).where(
        series.c.wake_at.is_not(None), on_shard(series.c.guild_id, shard)
    )
    rows = await connection.execute(query.order_by(series.c.wake_at).limit(limit))
    return {row.latest: row.wake_at for row in rows}


async def next_start(connection: AsyncConnection, after: Tournament, now: float) -> float | None:
    """Return the first start to come in a tournament's channel, of a sign-up or of a series."""
    here = tournaments.c.guild_id == after.guild_id, tournaments.c.channel_id == after.channel_id
    posted = select(tournaments.c.starts_at).where(
        tournaments.c.stage == Stage.SIGN_UP.value, tournaments.c.id != after.id, *here
    )
    planned = select(series.c.next_at).where(tournaments.c.id == series.c.latest, _RUNNING, *here)
    starts = await connection.scalars(posted.union(planned))
    return min((start for start in starts if start and start > now), default=None)


async def places(connection: AsyncConnection, series_id: int) -> Sequence[tuple[int, int]]:
    """Return a user id and a place for each final place in a series' events."""
    query = select(entrants.c.user_id, entrants.c.place).join(tournaments)
    ranked = tournaments.c.series_id == series_id, entrants.c.place.is_not(None)
    return [(user_id, place) for user_id, place in await connection.execute(query.where(*ranked))]
