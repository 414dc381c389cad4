"""Seasons: each one's final ladder, and the fresh start after it."""

from dataclasses import asdict

from sqlalchemy import func, literal, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.model.results import KEPT_ACROSS_SEASONS, Standing
from bot.model.tournament import Title
from bot.store import ladder
from bot.store.schema import season_places, standings

_KEPT = ("user_id", "mu", "wins", "losses")


async def current(connection: AsyncConnection, guild_id: int) -> int:
    ended = select(func.max(season_places.c.season)).where(season_places.c.guild_id == guild_id)
    return 1 + (await connection.scalar(ended) or 0)


async def end(connection: AsyncConnection, guild_id: int, season: int, active_since: float) -> None:
    """Save a season's final leaderboard, and reset the standings for the next.

    The leaderboard must not be empty: its rows are the only record that the season ended.
    """
    place = func.row_number().over(order_by=[column.desc() for column in ladder.RANKING])
    final = select(standings.c.guild_id, literal(season), place, *(standings.c[n] for n in _KEPT))
    final = final.where(*ladder.listed(guild_id, active_since))
    await connection.execute(
        season_places.insert().from_select(["guild_id", "season", "place", *_KEPT], final)
    )
    fresh = {
        name: value
        for name, value in asdict(Standing(0, 0)).items()
        if name not in KEPT_ACROSS_SEASONS
    }
    fresh |= {
        "season": season + 1,
        "earlier": standings.c.earlier + standings.c.wins + standings.c.losses,
    }
    await connection.execute(
        standings.update().where(standings.c.guild_id == guild_id).values(fresh)
    )


async def final_ladder(
    connection: AsyncConnection, guild_id: int, season: int, skip: int, limit: int
) -> tuple[list[Standing], int]:
    """Return one page of a season's final leaderboard, and its total number of players."""
    ours = season_places.c.guild_id == guild_id, season_places.c.season == season
    query = select(*(season_places.c[name] for name in _KEPT)).where(
        *ours, season_places.c.place > skip
    )
    rows = await connection.execute(query.order_by(season_places.c.place).limit(limit))
    players = await connection.scalar(select(func.max(season_places.c.place)).where(*ours))
    return [Standing(guild_id, **row._asdict()) for row in rows], players or 0


async def places_of(
    connection: AsyncConnection, user_id: int, guild_id: int | None
) -> list[tuple[int, Title]]:
    """Return a player's final place in each ended season, with its server, newest first."""
    query = season_places.select().where(season_places.c.user_id == user_id)
    rows = await connection.execute(query.order_by(season_places.c.season.desc()))
    return [
        (row.guild_id, Title(row.place, season=row.season))
        for row in rows
        if guild_id in (None, row.guild_id)
    ]


async def erase_player(
    connection: AsyncConnection, guild_id: int, user_id: int, alias: int
) -> None:
    theirs = season_places.c.guild_id == guild_id, season_places.c.user_id == user_id
    await connection.execute(season_places.update().where(*theirs).values(user_id=alias))
