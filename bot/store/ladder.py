"""Results, standings and rivalries. No query for a command grows with the number of matches."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from sqlalchemy import ColumnElement, Row, Select, bindparam, func, select, tuple_
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.model.match import COMPUTER
from bot.model.results import Result, ResultWeight, Rivalry, Standing
from bot.store.database import upsert
from bot.store.schema import results, rivalries, standings

PROVISIONAL_BELOW = 10
FIRST_MU = 25.0
"""A new player's skill."""
RANKING = (
    # The sort key of leaderboards. Having played enough lifts only those with at least a new
    # player's skill, or losing ten matches would be a way to lead.
    (standings.c.wins + standings.c.losses >= PROVISIONAL_BELOW) & (standings.c.mu >= FIRST_MU),
    standings.c.mu,
    standings.c.user_id,
)


async def add_result(connection: AsyncConnection, result: Result) -> None:
    values = asdict(result)
    del values["id"]
    await connection.execute(results.insert(), values)
    pair = {name: values[name] for name in ("guild_id", "user_id", "opponent_id")}
    won = int(result.won)
    changes = {"played": rivalries.c.played + 1, "wins": rivalries.c.wins + won}
    await upsert(connection, rivalries, {**pair, "played": 1, "wins": won}, changes)


async def remove_result(connection: AsyncConnection, result: Result) -> None:
    await connection.execute(results.delete().where(results.c.id == result.id))
    pair = (
        rivalries.c.guild_id == result.guild_id,
        rivalries.c.user_id == result.user_id,
        rivalries.c.opponent_id == result.opponent_id,
    )
    changes = {"played": rivalries.c.played - 1, "wins": rivalries.c.wins - int(result.won)}
    await connection.execute(rivalries.update().where(*pair).values(changes))
    await connection.execute(rivalries.delete().where(*pair, rivalries.c.played == 0))


async def rewrite_ratings(connection: AsyncConnection, changed: Sequence[Result]) -> None:
    names = ("mu_before", "sigma_before", "mu", "sigma")
    rows = [{"row": row.id, **{name: getattr(row, name) for name in names}} for row in changed]
    if rows:
        await connection.execute(results.update().where(results.c.id == bindparam("row")), rows)


async def results_of(connection: AsyncConnection, match_id: int) -> tuple[Result, ...]:
    query = results.select().where(results.c.match_id == match_id).order_by(results.c.id)
    return tuple(await _results(connection, query))


async def rated_since(
    connection: AsyncConnection, guild_id: int, result_id: int, limit: int | None = None
) -> list[Result]:
    """Return the rated results after one, oldest first, so that each match's two are adjacent."""
    query = results.select().where(
        results.c.guild_id == guild_id,
        results.c.id > result_id,
        results.c.counts != ResultWeight.UNRATED.value,
        results.c.opponent_id != COMPUTER,
    )
    return await _results(connection, query.order_by(results.c.id).limit(limit))


async def early_wins(
    connection: AsyncConnection, guild_id: int, user_id: int, opponent_id: int
) -> int:
    """Count a player's wins by early forfeit against one opponent.

    Erased opponents are counted too, or erasing oneself would reset the count.
    """
    query = select(func.count()).where(
        results.c.guild_id == guild_id,
        results.c.user_id == user_id,
        (results.c.opponent_id == opponent_id) | (results.c.opponent_id < COMPUTER),
        results.c.won,
        results.c.counts == ResultWeight.EARLY.value,
    )
    return await connection.scalar(query) or 0


async def history(
    connection: AsyncConnection,
    guild_id: int,
    user_id: int,
    limit: int | None,
    *,
    opponent_id: int | None = None,
    before: int | None = None,
    after: int | None = None,
    rated_only: bool = False,
    season: int | None = None,
) -> list[Result]:
    """Return a player's results, newest first. Pages are found by result id, never by offset."""
    query = results.select().where(results.c.guild_id == guild_id, results.c.user_id == user_id)
    if opponent_id is not None:
        query = query.where(results.c.opponent_id == opponent_id)
    if rated_only:
        query = query.where(results.c.mu.is_not(None))
    if season is not None:
        query = query.where(results.c.season == season)
    if after is not None:
        query = query.where(results.c.id > after).order_by(results.c.id)
        return (await _results(connection, query.limit(limit)))[::-1]
    if before is not None:
        query = query.where(results.c.id < before)
    return await _results(connection, query.order_by(results.c.id.desc()).limit(limit))


async def standing(connection: AsyncConnection, guild_id: int, user_id: int) -> Standing:
    mine = (standings.c.guild_id == guild_id, standings.c.user_id == user_id)
    row = (await connection.execute(standings.select().where(*mine))).first()
    return Standing(**row._asdict()) if row else Standing(guild_id, user_id)


async def skills(
    connection: AsyncConnection, guild_id: int, user_ids: Sequence[int]
) -> dict[int, float | None]:
    theirs = standings.c.guild_id == guild_id, standings.c.user_id.in_(user_ids)
    return {
        row.user_id: row.mu for row in await connection.execute(standings.select().where(*theirs))
    }


async def standings_of(connection: AsyncConnection, user_id: int) -> list[Standing]:
    """Return a player's standing on every ladder."""
    rows = await connection.execute(standings.select().where(standings.c.user_id == user_id))
    return [Standing(**row._asdict()) for row in rows]


async def save_standing(connection: AsyncConnection, saved: Standing) -> None:
    await upsert(connection, standings, asdict(saved))


async def leaders(
    connection: AsyncConnection, guild_id: int, skip: int, limit: int, active_since: float = 0
) -> list[Standing]:
    """Return a leaderboard page: established players of at least `FIRST_MU`, then the rest."""
    query = standings.select().where(*listed(guild_id, active_since))
    query = query.order_by(*(column.desc() for column in RANKING))
    rows = await connection.execute(query.offset(skip).limit(limit))
    return [Standing(**row._asdict()) for row in rows]


async def rated_players(
    connection: AsyncConnection,
    guild_id: int,
    above: Standing | None = None,
    active_since: float = 0,
) -> int:
    """Count the players on a leaderboard, or only those ranked higher than `above`."""
    query = select(func.count()).where(*listed(guild_id, active_since))
    if above:
        leads = above.rated >= PROVISIONAL_BELOW and (above.mu or 0) >= FIRST_MU
        place = (leads, above.mu, above.user_id)
        query = query.where(tuple_(*RANKING) > place)
    return await connection.scalar(query) or 0


async def rivals(
    connection: AsyncConnection, guild_id: int, user_id: int, only: int | None = None
) -> list[Rivalry]:
    """Return a player's records against the three people they met most, or against `only`."""
    opponent = rivalries.c.opponent_id
    query = select(opponent, rivalries.c.played, rivalries.c.wins).where(
        rivalries.c.guild_id == guild_id,
        rivalries.c.user_id == user_id,
        opponent != COMPUTER if only is None else opponent == only,
    )
    rows = await connection.execute(query.order_by(rivalries.c.played.desc()).limit(3))
    return [Rivalry(*row) for row in rows]


def result_from(row: Row[*tuple[Any, ...]]) -> Result:
    values = row._asdict()
    return Result(counts=ResultWeight(values.pop("counts")), **values)


async def _results(connection: AsyncConnection, query: Select[*tuple[object, ...]]) -> list[Result]:
    return [result_from(row) for row in await connection.execute(query)]


def listed(guild_id: int, active_since: float) -> tuple[ColumnElement[bool], ...]:
    """Return the conditions for a standing to appear on a leaderboard."""
    active = standings.c.rated_at.is_(None) | (standings.c.rated_at >= active_since)
    return standings.c.guild_id == guild_id, standings.c.mu.is_not(None), active
