"""Short messages between processes, through PostgreSQL's LISTEN and NOTIFY."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.database import Check, Database

_CHANNEL = "hanamikoji"


async def send(connection: AsyncConnection, message: str) -> None:
    """Notify the other processes when the transaction commits. Does nothing on SQLite."""
    if connection.dialect.name != "sqlite":
        await connection.execute(select(func.pg_notify(_CHANNEL, message)))


@asynccontextmanager
async def listening(database: Database, hear: Callable[[str], None]) -> AsyncIterator[Check]:
    """Call `hear` with each message. Yields a check that raises once the connection is lost."""
    if database.path:
        yield lambda: asyncio.sleep(0)
        return
    async with database.own_session() as (connection, check):
        driver = (await connection.get_raw_connection()).driver_connection
        assert driver is not None
        await driver.add_listener(_CHANNEL, lambda *given: hear(given[-1]))
        yield check
