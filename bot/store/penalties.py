"""Restrictions that outlast a player's erasure of their data, each kept only until it expires."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import ColumnElement, func, select, union
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.model.tournament import Stage
from bot.store.database import upsert
from bot.store.schema import penalties, tournaments


class Kind(StrEnum):
    NO_RATED_MATCH = "no-rated-match"
    NO_CHALLENGE = "no-challenge"
    DECLINED = "declined"
    NO_PING = "no-ping"
    KEPT_APART = "kept-apart"
    REMOVED = "removed"


class Penalty(NamedTuple):
    kind: Kind
    until: float | None
    """None for a removal, which lasts as long as its tournament."""
    about: int = 0
    """The id of the other member, or of the tournament, that it concerns."""


async def add(
    connection: AsyncConnection, guild_id: int, user_id: int, running: Iterable[Penalty]
) -> None:
    for penalty in running:
        row = {"guild_id": guild_id, "user_id": user_id, **penalty._asdict()}
        await upsert(connection, penalties, row)


async def of(
    connection: AsyncConnection, guild_id: int, user_id: int, kind: Kind, now: float, about: int = 0
) -> Penalty | None:
    theirs = penalties.select().filter_by(
        guild_id=guild_id, user_id=user_id, kind=kind, about=about
    )
    row = (await connection.execute(theirs.where(_running(now)))).first()
    return Penalty(kind, row.until, about) if row else None


async def kept_apart_from(connection: AsyncConnection, user_id: int, now: float) -> set[int]:
    ends, apart = (
        (penalties.c.user_id, penalties.c.about),
        penalties.c.kind == Kind.KEPT_APART.value,
    )
    both_ways = (
        select(other).where(one == user_id, apart, _running(now))
        for one, other in (ends, ends[::-1])
    )
    return set(await connection.scalars(union(*both_ways)))


async def any_kept(connection: AsyncConnection) -> bool:
    return await connection.scalar(select(penalties.c.kind).limit(1)) is not None


async def forget_spent(connection: AsyncConnection, now: float) -> tuple[int, float | None]:
    """Delete the expired penalties. Return how many there were, and when the next one expires."""
    deleted = await connection.execute(penalties.delete().where(~_running(now)))
    return deleted.rowcount, await connection.scalar(select(func.min(penalties.c.until)))


def _running(now: float) -> ColumnElement[bool]:
    is_open = tournaments.c.stage.in_([Stage.SIGN_UP.value, Stage.RUNNING.value])
    in_tournament = penalties.c.about.in_(select(tournaments.c.id).where(is_open))
    return (func.coalesce(penalties.c.until, 0) > now) | (
        penalties.c.until.is_(None) & in_tournament
    )
