"""Queries on attempts at puzzles, and on each server's table of solvers."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.database import upsert
from bot.store.schema import attempts, solvers


class Attempt(NamedTuple):
    puzzle: str
    misses: tuple[str, ...] = ()
    """The wrong moves, in the notation of records. "@4" marks one made four moves in."""
    solved: bool = False
    tried_at: float = 0
    match_id: int | None = None


async def attempts_of(connection: AsyncConnection, user_id: int) -> dict[str, Attempt]:
    """Return a player's attempts by puzzle key, oldest first."""
    query = attempts.select().where(attempts.c.user_id == user_id).order_by(attempts.c.tried_at)
    found = {}
    for row in await connection.execute(query):
        misses = tuple(filter(None, row.misses.split(",")))
        found[row.puzzle] = Attempt(row.puzzle, misses, row.solved, row.tried_at, row.match_id)
    return found


async def save_attempt(connection: AsyncConnection, user_id: int, attempt: Attempt) -> None:
    row = attempt._asdict() | {"user_id": user_id, "misses": ",".join(attempt.misses)}
    await upsert(connection, attempts, row)


class Solver(NamedTuple):
    user_id: int
    day: int
    """The latest day whose puzzle they solved."""
    tries: int
    streak: int


async def save_solver(connection: AsyncConnection, solver: Solver, guild_id: int | None) -> None:
    """Update a solver in every table that has them, and add them to that of `guild_id`."""
    theirs = solvers.update().where(solvers.c.user_id == solver.user_id)
    await connection.execute(theirs.values(solver._asdict()))
    if guild_id:
        await upsert(connection, solvers, solver._asdict() | {"guild_id": guild_id})


async def remove_solver(connection: AsyncConnection, user_id: int) -> None:
    await connection.execute(solvers.delete().where(solvers.c.user_id == user_id))


async def solvers_since(connection: AsyncConnection, guild_id: int, day: int) -> list[Solver]:
    """Return those whose streak reached `day` or later, the longest first."""
    query = select(*(solvers.c[name] for name in Solver._fields)).where(
        solvers.c.guild_id == guild_id, solvers.c.day >= day, solvers.c.streak > 0
    )
    order = solvers.c.streak.desc(), solvers.c.day.desc(), solvers.c.tries, solvers.c.user_id
    return [Solver(*row) for row in await connection.execute(query.order_by(*order))]


async def servers_of(connection: AsyncConnection, user_id: int) -> Sequence[int]:
    query = select(solvers.c.guild_id).where(solvers.c.user_id == user_id)
    return (await connection.scalars(query)).all()
