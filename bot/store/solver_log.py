"""Each server's table of those who solve the daily puzzle."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.database import upsert
from bot.store.schema import solvers


class Solver(NamedTuple):
    user_id: int
    day: int
    """The latest day whose puzzle they solved."""
    tries: int
    streak: int


async def save(connection: AsyncConnection, solver: Solver, guild_id: int | None) -> None:
    """Update a solver in every table that has them, and add them to that of `guild_id`."""
    theirs = solvers.update().where(solvers.c.user_id == solver.user_id)
    await connection.execute(theirs.values(solver._asdict()))
    if guild_id:
        await upsert(connection, solvers, solver._asdict() | {"guild_id": guild_id})


async def remove(connection: AsyncConnection, user_id: int) -> None:
    await connection.execute(solvers.delete().where(solvers.c.user_id == user_id))


async def since(connection: AsyncConnection, guild_id: int, day: int) -> list[Solver]:
    """Return those whose streak reached `day` or later, the longest first."""
    query = select(*(solvers.c[name] for name in Solver._fields)).where(
        solvers.c.guild_id == guild_id, solvers.c.day >= day, solvers.c.streak > 0
    )
    order = solvers.c.streak.desc(), solvers.c.day.desc(), solvers.c.tries, solvers.c.user_id
    return [Solver(*row) for row in await connection.execute(query.order_by(*order))]


async def servers_of(connection: AsyncConnection, user_id: int) -> Sequence[int]:
    query = select(solvers.c.guild_id).where(solvers.c.user_id == user_id)
    return (await connection.scalars(query)).all()
