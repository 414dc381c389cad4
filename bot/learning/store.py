"""Queries on attempts at puzzles, on judged choices, and on each server's table of solvers."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import select

from bot.ai.levels import Choice, Decision
from bot.store.database import Connection, rows_as, upsert
from bot.store.schema import attempts, choices, matches, results, solvers


class Attempt(NamedTuple):
    puzzle: str
    misses: tuple[str, ...] = ()
    """The wrong moves, in the notation of records. "@4" marks one made four moves in."""
    solved: bool = False
    tried_at: float = 0
    match_id: int | None = None


async def attempts_of(connection: Connection, user_id: int) -> dict[str, Attempt]:
    """Return a player's attempts by puzzle key, oldest first."""
    query = attempts.select().where(attempts.c.user_id == user_id).order_by(attempts.c.tried_at)
    found = {}
    for row in await connection.execute(query):
        misses = tuple(filter(None, row.misses.split(",")))
        found[row.puzzle] = Attempt(row.puzzle, misses, row.solved, row.tried_at, row.match_id)
    return found


async def save_attempt(connection: Connection, user_id: int, attempt: Attempt) -> None:
    row = attempt._asdict() | {"user_id": user_id, "misses": ",".join(attempt.misses)}
    await upsert(connection, attempts, row)


class Solver(NamedTuple):
    user_id: int
    day: int
    """The latest day whose puzzle they solved."""
    tries: int
    streak: int


async def save_solver(connection: Connection, solver: Solver, guild_id: int | None) -> None:
    """Update a solver in every table that has them, and add them to that of `guild_id`."""
    theirs = solvers.update().where(solvers.c.user_id == solver.user_id)
    await connection.execute(theirs.values(solver._asdict()))
    if guild_id:
        await upsert(connection, solvers, solver._asdict() | {"guild_id": guild_id})


async def remove_solver(connection: Connection, user_id: int) -> None:
    await connection.execute(solvers.delete().where(solvers.c.user_id == user_id))


async def solvers_since(connection: Connection, guild_id: int, day: int) -> list[Solver]:
    """Return those whose streak reached `day` or later, the longest first."""
    query = solvers.select().filter_by(guild_id=guild_id)
    query = query.where(solvers.c.day >= day, solvers.c.streak > 0)
    order = solvers.c.streak.desc(), solvers.c.day.desc(), solvers.c.tries, solvers.c.user_id
    return await rows_as(connection, Solver, query.order_by(*order))


async def servers_of(connection: Connection, user_id: int) -> Sequence[int]:
    query = select(solvers.c.guild_id).where(solvers.c.user_id == user_id)
    return (await connection.scalars(query)).all()


async def choices_of(
    connection: Connection,
    user_id: int,
    match_ids: Sequence[int] | None = None,
    guild_id: int | None = None,
) -> dict[int, list[Choice]]:
    """Return a player's judged choices by match: in the given matches or server, or else all."""
    query = choices.select().where(choices.c.user_id == user_id)
    if match_ids is not None:
        query = query.where(choices.c.match_id.in_(match_ids))
    if guild_id:
        query = query.join(matches).where(matches.c.guild_id == guild_id)
    return {
        row.match_id: [Choice(n, Decision(kind), *rest) for n, kind, *rest in json.loads(row.made)]
        for row in await connection.execute(query)
    }


async def save_choices(
    connection: Connection, user_id: int, match_id: int, made: Sequence[Choice]
) -> None:
    """Keep nothing if the player was erased, or the match voided, while it was being judged."""
    theirs = results.select().where(results.c.match_id == match_id, results.c.user_id == user_id)
    if (await connection.execute(theirs)).first():
        row = {"match_id": match_id, "user_id": user_id, "made": json.dumps(made)}
        await upsert(connection, choices, row)
