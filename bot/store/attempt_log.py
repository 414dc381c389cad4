"""Players' attempts at puzzles."""

from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.database import upsert
from bot.store.schema import attempts


class Attempt(NamedTuple):
    puzzle: str
    misses: tuple[str, ...] = ()
    """The wrong moves, in the notation of records. "@4" marks one made four moves in."""
    solved: bool = False
    tried_at: float = 0
    match_id: int | None = None


async def of_player(connection: AsyncConnection, user_id: int) -> dict[str, Attempt]:
    """Return a player's attempts by puzzle key, oldest first."""
    query = attempts.select().where(attempts.c.user_id == user_id).order_by(attempts.c.tried_at)
    found = {}
    for row in await connection.execute(query):
        misses = tuple(filter(None, row.misses.split(",")))
        found[row.puzzle] = Attempt(row.puzzle, misses, row.solved, row.tried_at, row.match_id)
    return found


async def save(connection: AsyncConnection, user_id: int, attempt: Attempt) -> None:
    row = attempt._asdict() | {"user_id": user_id, "misses": ",".join(attempt.misses)}
    await upsert(connection, attempts, row)
