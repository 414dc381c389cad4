"""The matches that players have opened in the Activity."""

from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.database import upsert
from bot.store.schema import launches


class Launch(NamedTuple):
    instance: str
    user_id: int
    match_id: int
    beside_board: bool
    launched_at: float


async def add(connection: AsyncConnection, launch: Launch) -> None:
    await upsert(connection, launches, launch._asdict())


async def latest_first(connection: AsyncConnection, instance: str) -> list[Launch]:
    query = launches.select().where(launches.c.instance == instance)
    rows = await connection.execute(query.order_by(launches.c.launched_at.desc()))
    return [Launch(**row) for row in rows.mappings()]


async def remove_before(connection: AsyncConnection, time: float) -> None:
    await connection.execute(launches.delete().where(launches.c.launched_at < time))
