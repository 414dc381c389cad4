"""Check a database: the file's integrity, every match's moves, and all derived from them."""

import math
from collections import Counter, defaultdict
from collections.abc import AsyncIterator
from dataclasses import fields, replace
from typing import Any

from sqlalchemy import RowMapping, select
from tqdm import tqdm

from bot.engine.scoring import Reason
from bot.ladder import ratings
from bot.ladder import store as ladder_store
from bot.model.match import COMPUTER, Status
from bot.model.match_state import MatchState
from bot.model.results import Result, ResultWeight, Standing
from bot.store import match_log
from bot.store.database import Connection, Database, read_row, rows_as
from bot.store.schema import matches, reratings, results, rivalries, standings

_PAGE = 500
_ORPHANS = "PRAGMA foreign_key_check"
_PLAYED: tuple[str, ...] = ("guild_id", "opponent_id", "won", "reason", "level", "ended_at")
_PLAYED += ("geishas", "charm", "opponent_geishas", "opponent_charm")


async def problems(database: Database) -> AsyncIterator[str]:
    async with database.read_one_moment() as connection:
        if database.path:
            for (verdict,) in await connection.exec_driver_sql("PRAGMA integrity_check(20)"):
                if verdict != "ok":
                    yield f"The file is damaged: {verdict}"
            for table in {row[0] for row in await connection.exec_driver_sql(_ORPHANS)}:
                yield f"The table {table} has rows of a match that is gone."
        async for problem in _match_problems(connection):
            yield problem
        tables = (results, standings, rivalries)
        guild_ids = {
            g for t in tables for g in await connection.scalars(select(t.c.guild_id).distinct())
        }
        voiding = set(await connection.scalars(select(reratings.c.guild_id)))
        for guild_id in sorted(voiding):
            yield f"In server {guild_id}, ratings are unchecked: the bot has a void to finish."
        for guild_id in sorted(guild_ids - voiding):
            async for problem in _ladder_problems(connection, guild_id):
                yield problem


async def _match_problems(connection: Connection) -> AsyncIterator[str]:
    match_ids = (await connection.scalars(select(matches.c.id).order_by(matches.c.id))).all()
    with tqdm(total=len(match_ids), desc="Replaying", unit="match", disable=None) as progress:
        for start in range(0, len(match_ids), _PAGE):
            page, stored = match_ids[start : start + _PAGE], defaultdict(list)
            theirs = results.select().where(results.c.match_id.in_(page))
            for row in await connection.execute(theirs):
                stored[row.match_id].append(row._asdict())
            for match, log in await match_log.with_moves(connection, matches.c.id.in_(page)):
                if problem := _match_problem(match, log, stored[match["id"]]):
                    yield problem
            progress.update(len(page))


def _match_problem(row: RowMapping, log: list[str], stored: list[dict[str, Any]]) -> str | None:
    """Replay a match, and return how it disagrees with what is stored, if it does."""
    try:
        state = match_log.replayed_or_without_cards(row, log)
    except match_log.DamagedMatch as error:
        return str(error)
    match, game, _ = state
    if match.active and match.wake_at is None:
        return f"Match {match.id} has no clock, so it would never end."
    if game is not None:
        outcome, scored = game.outcome, match.status in (Status.FINISHED, Status.VOIDED)
        said = (match.winner, match.ending) if scored else None
        if (outcome and (outcome.winner, outcome.reason.value)) != said:
            return f"Match {match.id} replays to another result than the one stored."
        if len(log) != row["ply"]:
            return f"Match {match.id} has moves after its end."
    due = ratings.unrated(state) if match.status is Status.FINISHED else []
    if sorted(result.user_id for result in due) != sorted(r["user_id"] for r in stored):
        return f"Match {match.id} is not in its players' histories exactly once."
    if not all(_agrees(state, result, stored) for result in due):
        return f"Match {match.id} stands in a history otherwise than it was played."
    return None


def _agrees(state: MatchState, due: Result, stored: list[dict[str, Any]]) -> bool:
    (row,) = (row for row in stored if row["user_id"] == due.user_id)
    unrated = state.match.against_computer or not state.match.rated
    same = all(row[name] == getattr(due, name) for name in _PLAYED)
    alike = {other["counts"] for other in stored} <= {row["counts"]} & set(ResultWeight)
    return same and alike and unrated == (row["counts"] == ResultWeight.UNRATED)


async def _ladder_problems(connection: Connection, guild_id: int) -> AsyncIterator[str]:
    """Recompute a server's ratings and totals with the stored weights, and yield differences."""
    totals: dict[int, Standing] = {}
    met: Counter[tuple[int, int, bool]] = Counter()
    first_wrong = None
    async for sides in _matches_in_order(connection, guild_id):
        before = [totals.get(side.user_id) or Standing(guild_id, side.user_id) for side in sides]
        before = [standing.in_season(sides[0].season) for standing in before]
        due = [replace(s, mu_before=None, sigma_before=None, mu=None, sigma=None) for s in sides]
        if len(sides) == 2 and sides[0].counts is not ResultWeight.UNRATED:
            due = ratings.rated(sides, [(standing.mu, standing.sigma) for standing in before])
        for standing, side, result in zip(before, sides, due, strict=True):
            totals[side.user_id] = ratings.totals_with(standing, result)
            met[side.user_id, side.opponent_id, side.won] += 1
            if not _close(side, result):
                first_wrong = first_wrong or side.match_id
    if first_wrong:
        yield f"In server {guild_id}, the ratings are wrong from match {first_wrong} on."

    rows = await rows_as(connection, Standing, standings.select().filter_by(guild_id=guild_id))
    saved = {standing.user_id: standing for standing in rows}
    season = await ladder_store.current_season(connection, guild_id)
    off = 0
    for user_id in totals.keys() | saved.keys():
        nothing = Standing(guild_id, user_id)
        # An erased player's results are kept, but their totals are deleted.
        expected = totals.get(user_id, nothing) if user_id > COMPUTER else nothing
        off += not _close(expected.in_season(season), saved.get(user_id, nothing).in_season(season))
    if off:
        yield f"In server {guild_id}, {off} players' ratings or totals differ from their history."

    for row in await connection.execute(rivalries.select().where(rivalries.c.guild_id == guild_id)):
        met[row.user_id, row.opponent_id, True] -= row.wins
        met[row.user_id, row.opponent_id, False] -= row.played - row.wins
    if any(met.values()):
        yield f"In server {guild_id}, the head-to-head records differ from the history."


async def _matches_in_order(connection: Connection, guild_id: int) -> AsyncIterator[list[Result]]:
    """Yield each match's results in order, except unreadable ones: the match check reports them."""
    query = results.select().where(
        results.c.guild_id == guild_id,
        results.c.counts.in_([counts.value for counts in ResultWeight]),
        results.c.reason.in_([reason.value for reason in Reason]),
    )
    sides: list[Result] = []
    async for rows in (await connection.stream(query.order_by(results.c.id))).partitions(_PAGE):
        for result in (read_row(Result, row._mapping) for row in rows):
            if sides and sides[0].match_id != result.match_id:
                yield sides
                sides = []
            sides.append(result)
    if sides:
        yield sides


def _close(one: Result | Standing, other: Result | Standing) -> bool:
    pairs = ((getattr(one, field.name), getattr(other, field.name)) for field in fields(one))
    return all(
        math.isclose(a, b, rel_tol=1e-12, abs_tol=1e-6)
        if isinstance(a, float) and isinstance(b, float)
        else a == b
        for a, b in pairs
    )
