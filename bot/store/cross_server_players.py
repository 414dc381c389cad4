"""The generated nickname and last activity of each player with matches outside server ladders."""

import secrets
from collections.abc import Collection

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.database import upsert
from bot.store.schema import shared_players

_FIRST_NICKNAMES = 1600
"""The number of two-word nicknames. Longer ones are drawn as these fill up."""


async def note_active(connection: AsyncConnection, user_ids: Collection[int], now: float) -> None:
    """Record that players are active, and give each new one a random nickname.

    A nickname derived from the user id would confirm a guess at that id.
    """
    for user_id in sorted(user_ids):
        among = _FIRST_NICKNAMES
        while await _is_taken(connection, nickname := secrets.randbelow(among)):
            among *= 10
        row = {"user_id": user_id, "nickname": nickname, "active_at": now}
        await upsert(connection, shared_players, row, {"active_at": now})


async def nicknames(connection: AsyncConnection, user_ids: Collection[int]) -> dict[int, int]:
    rows = await connection.execute(
        shared_players.select().where(shared_players.c.user_id.in_(user_ids))
    )
    return {row.user_id: row.nickname for row in rows}


async def longest_idle(connection: AsyncConnection) -> tuple[int, float] | None:
    query = shared_players.select().order_by(shared_players.c.active_at).limit(1)
    row = (await connection.execute(query)).first()
    return (row.user_id, row.active_at) if row else None


async def erase(connection: AsyncConnection, user_id: int) -> None:
    await connection.execute(shared_players.delete().where(shared_players.c.user_id == user_id))


async def _is_taken(connection: AsyncConnection, nickname: int) -> bool:
    query = select(shared_players.c.user_id).where(shared_players.c.nickname == nickname)
    return await connection.scalar(query) is not None
