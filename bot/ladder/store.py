"""Queries on results, standings, rivalries, seasons and voids.

No query for a command grows with the number of matches.
"""

from collections.abc import Collection, Sequence
from dataclasses import asdict
from typing import NamedTuple

from sqlalchemy import Column, ScalarSelect, bindparam, case, func, literal, select, tuple_

from bot.model.match import COMPUTER, Shard
from bot.model.results import LevelRecord, Result, ResultWeight, Rivalry, Standing, Title
from bot.store.database import Connection, Where, on_shard, rows_as, upsert
from bot.store.schema import (
    level_records,
    matches,
    reratings,
    results,
    rivalries,
    season_places,
    standings,
)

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
Skill = tuple[float | None, float | None]
"""Mu and sigma; both are None before a player's first rated match."""
_KEPT = ("user_id", "mu", "wins", "losses")


async def add_result(connection: Connection, result: Result) -> None:
    values = asdict(result)
    del values["id"]
    await connection.execute(results.insert(), values)
    pair = {name: values[name] for name in ("guild_id", "user_id", "opponent_id")}
    won = int(result.won)
    changes = {"played": rivalries.c.played + 1, "wins": rivalries.c.wins + won}
    await upsert(connection, rivalries, {**pair, "played": 1, "wins": won}, changes)
    if result.level:
        record, step = level_records.c, 1 if result.won else -1
        streak = case((record.streak * step > 0, record.streak + step), else_=step)
        row = {name: values[name] for name in ("guild_id", "user_id", "level")}
        changes = {"played": record.played + 1, "wins": record.wins + won, "streak": streak}
        await upsert(
            connection, level_records, row | {"played": 1, "wins": won, "streak": step}, changes
        )


async def remove_result(connection: Connection, result: Result) -> None:
    await connection.execute(results.delete().where(results.c.id == result.id))
    player = {"guild_id": result.guild_id, "user_id": result.user_id}
    pair = player | {"opponent_id": result.opponent_id}
    changes = {"played": rivalries.c.played - 1, "wins": rivalries.c.wins - int(result.won)}
    await connection.execute(rivalries.update().filter_by(**pair).values(changes))
    await connection.execute(rivalries.delete().filter_by(**pair, played=0))
    record = level_records.c
    met = level_records.update().filter_by(**player, level=result.level or "")
    await connection.execute(
        met.values(played=record.played - 1, wins=record.wins - int(result.won), streak=0)
    )


async def records_by_level(
    connection: Connection, guild_id: int, user_id: int
) -> dict[str, LevelRecord]:
    query = level_records.select().filter_by(guild_id=guild_id, user_id=user_id)
    rows = await connection.execute(query.where(level_records.c.played > 0))
    return {row.level: LevelRecord(row.played, row.wins, row.streak) for row in rows}


async def rewrite_ratings(connection: Connection, changed: Sequence[Result]) -> None:
    names = ("mu_before", "sigma_before", "mu", "sigma")
    rows = [{"row": row.id, **{name: getattr(row, name) for name in names}} for row in changed]
    if rows:
        await connection.execute(results.update().where(results.c.id == bindparam("row")), rows)


async def results_of(connection: Connection, match_id: int) -> tuple[Result, ...]:
    query = results.select().where(results.c.match_id == match_id).order_by(results.c.id)
    return tuple(await rows_as(connection, Result, query))


async def rated_since(
    connection: Connection, guild_id: int, result_id: int, limit: int
) -> list[Result]:
    """Return the rated results after one, oldest first, so that each match's two are adjacent."""
    query = results.select().where(
        results.c.guild_id == guild_id,
        results.c.id > result_id,
        results.c.counts != ResultWeight.UNRATED.value,
        results.c.opponent_id != COMPUTER,
    )
    return await rows_as(connection, Result, query.order_by(results.c.id).limit(limit))


async def early_wins(connection: Connection, guild_id: int, user_id: int, opponent_id: int) -> int:
    """Count a player's wins by early forfeit against one opponent.

    Erased opponents are counted too, or erasing oneself would reset the count.
    """
    wins = select(func.count()).select_from(results).filter_by(guild_id=guild_id, user_id=user_id)
    against = (results.c.opponent_id == opponent_id) | (results.c.opponent_id < COMPUTER)
    query = wins.filter_by(won=True, counts=ResultWeight.EARLY).where(against)
    return await connection.scalar(query) or 0


async def history(
    connection: Connection,
    guild_id: int,
    user_id: int,
    limit: int | None,
    *,
    opponent_id: int | None = None,
    before: int | None = None,
    after: int | None = None,
    rated_in_season: int | None = None,
) -> list[Result]:
    """Return a player's results, newest first. Pages are found by result id, never by offset."""
    query = results.select().where(results.c.guild_id == guild_id, results.c.user_id == user_id)
    if opponent_id is not None:
        query = query.where(results.c.opponent_id == opponent_id)
    if rated_in_season is not None:
        query = query.where(results.c.mu.is_not(None), results.c.season == rated_in_season)
    if after is not None:
        query = query.where(results.c.id > after).order_by(results.c.id)
        return (await rows_as(connection, Result, query.limit(limit)))[::-1]
    if before is not None:
        query = query.where(results.c.id < before)
    return await rows_as(connection, Result, query.order_by(results.c.id.desc()).limit(limit))


async def standing(connection: Connection, guild_id: int, user_id: int) -> Standing:
    mine = standings.select().filter_by(guild_id=guild_id, user_id=user_id)
    return next(iter(await rows_as(connection, Standing, mine)), Standing(guild_id, user_id))


async def skills(
    connection: Connection, guild_id: int, user_ids: Sequence[int]
) -> dict[int, float | None]:
    theirs = standings.c.guild_id == guild_id, standings.c.user_id.in_(user_ids)
    rows = await connection.execute(standings.select().where(*theirs))
    return {row.user_id: row.mu for row in rows}


async def standings_of(connection: Connection, user_id: int) -> list[Standing]:
    """Return a player's standing on every ladder."""
    return await rows_as(connection, Standing, standings.select().filter_by(user_id=user_id))


async def save_standing(connection: Connection, saved: Standing) -> None:
    await upsert(connection, standings, asdict(saved))


async def leaders(
    connection: Connection, guild_id: int, skip: int, limit: int, active_since: float
) -> list[Standing]:
    """Return a leaderboard page: established players of at least `FIRST_MU`, then the rest."""
    query = standings.select().where(*listed(guild_id, active_since))
    query = query.order_by(*(column.desc() for column in RANKING))
    return await rows_as(connection, Standing, query.offset(skip).limit(limit))


async def rated_players(
    connection: Connection, guild_id: int, active_since: float, above: Standing | None = None
) -> int:
    """Count the players on a leaderboard, or only those ranked higher than `above`."""
    query = select(func.count()).where(*listed(guild_id, active_since))
    if above:
        leads = above.rated >= PROVISIONAL_BELOW and (above.mu or 0) >= FIRST_MU
        place = (leads, above.mu, above.user_id)
        query = query.where(tuple_(*RANKING) > place)
    return await connection.scalar(query) or 0


async def rivals(
    connection: Connection, guild_id: int, user_id: int, only: int | None = None
) -> list[Rivalry]:
    """Return a player's records against the three people they met most, or against `only`."""
    opponent = rivalries.c.opponent_id
    query = rivalries.select().filter_by(guild_id=guild_id, user_id=user_id)
    query = query.where(opponent != COMPUTER if only is None else opponent == only)
    return await rows_as(connection, Rivalry, query.order_by(rivalries.c.played.desc()).limit(3))


def listed(guild_id: int, active_since: float) -> tuple[Where, ...]:
    """Return the conditions for a standing to appear on a leaderboard."""
    active = standings.c.rated_at.is_(None) | (standings.c.rated_at >= active_since)
    return standings.c.guild_id == guild_id, standings.c.mu.is_not(None), active


class Rerating(NamedTuple):
    match_id: int
    guild_id: int
    after_result: int
    """The id of the last result that is known to be rated correctly."""


async def save_rerating(connection: Connection, rerating: Rerating) -> None:
    await upsert(connection, reratings, rerating._asdict())


async def finish_rerating(connection: Connection, rerating: Rerating) -> None:
    await connection.execute(reratings.delete().where(reratings.c.match_id == rerating.match_id))


async def unfinished_reratings(connection: Connection, shard: Shard) -> list[Rerating]:
    query = reratings.select().where(on_shard(reratings.c.guild_id, shard))
    return [Rerating(*row) for row in await connection.execute(query)]


async def rerating_under_way(connection: Connection, guild_id: int) -> bool:
    query = select(reratings.c.match_id).where(reratings.c.guild_id == guild_id)
    return await connection.scalar(query.limit(1)) is not None


async def players_to_rerate(connection: Connection, rerating: Rerating) -> list[int]:
    """Return the voided match's players, without any who have been erased."""
    theirs = standings.c.user_id.in_([matches.c.challenger_id, matches.c.opponent_id])
    query = select(standings.c.user_id).where(
        matches.c.id == rerating.match_id, standings.c.guild_id == rerating.guild_id, theirs
    )
    return list(await connection.scalars(query))


async def skills_before(connection: Connection, result_ids: Collection[int]) -> dict[int, Skill]:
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
    connection: Connection, guild_id: int, user_ids: Collection[int]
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


def _latest(column: Column[float], *conditions: Where) -> ScalarSelect[float]:
    rated = select(column).where(*conditions, results.c.mu.is_not(None))
    return rated.order_by(results.c.id.desc()).limit(1).scalar_subquery()


async def current_season(connection: Connection, guild_id: int) -> int:
    ended = select(func.max(season_places.c.season)).where(season_places.c.guild_id == guild_id)
    return 1 + (await connection.scalar(ended) or 0)


async def end_season(
    connection: Connection, guild_id: int, season: int, active_since: float
) -> None:
    """Save a season's final leaderboard, and reset the standings for the next.

    The leaderboard must not be empty: its rows are the only record that the season ended.
    """
    place = func.row_number().over(order_by=[column.desc() for column in RANKING])
    final = select(standings.c.guild_id, literal(season), place, *(standings.c[n] for n in _KEPT))
    final = final.where(*listed(guild_id, active_since))
    await connection.execute(
        season_places.insert().from_select(["guild_id", "season", "place", *_KEPT], final)
    )
    new = asdict(Standing(0, 0, season=season + 1))
    fresh = {name: value for name, value in new.items() if name not in Standing.KEPT}
    fresh["earlier"] = standings.c.earlier + standings.c.wins + standings.c.losses
    await connection.execute(standings.update().filter_by(guild_id=guild_id).values(fresh))


async def final_ladder(
    connection: Connection, guild_id: int, season: int, skip: int, limit: int
) -> tuple[list[Standing], int]:
    """Return one page of a season's final leaderboard, and its total number of players."""
    ours = season_places.c.guild_id == guild_id, season_places.c.season == season
    page = season_places.select().where(*ours, season_places.c.place > skip).limit(limit)
    players = await connection.scalar(select(func.max(season_places.c.place)).where(*ours))
    return await rows_as(connection, Standing, page.order_by(season_places.c.place)), players or 0


async def season_places_of(
    connection: Connection, user_id: int, guild_id: int | None
) -> list[tuple[int, Title]]:
    """Return a player's final place in each ended season, with its server, newest first."""
    query = season_places.select().where(season_places.c.user_id == user_id)
    rows = await connection.execute(query.order_by(season_places.c.season.desc()))
    return [
        (row.guild_id, Title(row.place, season=row.season))
        for row in rows
        if guild_id in (None, row.guild_id)
    ]
