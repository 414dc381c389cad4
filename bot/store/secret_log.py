"""The secrets that sign links to the web table."""

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.database import upsert
from bot.store.schema import table_secrets


async def of(connection: AsyncConnection, user_id: int) -> str | None:
    query = select(table_secrets.c.secret).where(table_secrets.c.user_id == user_id)
    secret: str | None = await connection.scalar(query)
    return secret


async def add_if_missing(connection: AsyncConnection, user_id: int, secret: str) -> None:
    await upsert(
        connection, table_secrets, {"user_id": user_id, "secret": secret}, {"user_id": user_id}
    )


async def remove(connection: AsyncConnection, user_id: int) -> None:
    await connection.execute(table_secrets.delete().where(table_secrets.c.user_id == user_id))
