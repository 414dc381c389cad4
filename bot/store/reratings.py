"""The progress of recalculating ratings after a match is voided, and the queries for each step."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Column, ColumnElement, ScalarSelect, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.model.shard import Shard
from bot.store.database import on_shard, upsert
from bot.store.schema import matches, reratings, results, standings

Skill = tuple[float | None, float | None]
"""Mu and sigma; both are None before a player's first rated match."""


class Rerating(NamedTuple):
    match_id: int
    guild_id: int
    after_result: int
    """The id of the last result that is known to be rated correctly."""


async def save(connection: AsyncConnection, rerating: Rerating) -> None:
    await upsert(connection, reratings, rerating._asdict())


async def finish(connection: AsyncConnection, rerating: Rerating) -> None:
    await connection.execute(reratings.delete().where(reratings.c.match_id == rerating.match_id))


async def unfinished(connection: AsyncConnection, shard: Shard) -> list[Rerating]:
    query = reratings.select().where(on_shard(reratings.c.guild_id, shard))
    return [Rerating(*row) for row in await connection.execute(query)]


async def under_way(connection: AsyncConnection, guild_id: int) -> bool:
    query = select(reratings.c.match_id).where(reratings.c.guild_id == guild_id)
    return await connection.scalar(query.limit(1)) is not None


async def players(connection: AsyncConnection, rerating: Rerating) -> list[int]:
    """Return the voided match's players, without any who have been erased."""
    theirs = standings.c.user_id.in_([matches.c.challenger_id, matches.c.opponent_id])
    query = select(standings.c.user_id).where(
        matches.c.id == rerating.match_id, standings.c.guild_id == rerating.guild_id, theirs
    )
    return list(await connection.scalars(query))


async def skills_before(
    connection: AsyncConnection, result_ids: Collection[int]
) -> dict[int, Skill]:
    """Return the skill that each result's player had just before it, by user id."""
    this = results.alias()
    earlier = (
        results.c.guild_id == this.c.guild_id,
        results.c.user_id == this.c.user_id,
        results.c.season == this.c.season,
        results.c.id < this.c.id,
    )
    skill = (_latest(column, *earlier) for column in (results.c.mu, results.c.sigma))
    query = select(this.c.user_id, *skill).where(this.c.id.in_(result_ids))
    return {row[0]: (row[1], row[2]) for row in await connection.execute(query)}


async def copy_latest_skills(
    connection: AsyncConnection, guild_id: int, user_ids: Collection[int]
) -> None:
    """Set each player's standing to the skill of their latest rated result this season."""
    theirs = (
        results.c.guild_id == guild_id,
        results.c.user_id == standings.c.user_id,
        results.c.season == standings.c.season,
    )
    await connection.execute(
        standings.update()
        .where(standings.c.guild_id == guild_id, standings.c.user_id.in_(user_ids))
        .values(mu=_latest(results.c.mu, *theirs), sigma=_latest(results.c.sigma, *theirs))
    )


def _latest(column: Column[float], *conditions: ColumnElement[bool]) -> ScalarSelect[float]:
    rated = select(column).where(*conditions, results.c.mu.is_not(None))
    return rated.order_by(results.c.id.desc()).limit(1).scalar_subquery()
