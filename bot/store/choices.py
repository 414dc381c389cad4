"""What admins chose for their server, and players for themselves."""

from dataclasses import asdict
from typing import Any

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.engine.pieces import Colour, Rules
from bot.store.database import upsert
from bot.store.rows import Pace, Preferences, Server
from bot.store.schema import preferences, servers


async def server(connection: AsyncConnection, guild_id: int) -> Server:
    row = (await connection.execute(servers.select().where(servers.c.guild_id == guild_id))).first()
    if row is None:
        return Server(guild_id)
    channels = tuple(map(int, row.channels.split()))
    return Server(guild_id, Rules(row.rules), Pace(row.pace), channels, row.threads)


async def save_server(connection: AsyncConnection, saved: Server) -> None:
    await upsert(connection, servers, _server_row(saved))


async def enrol(connection: AsyncConnection, guild_id: int) -> None:
    """Notes that a server has data, so that it can be removed in time."""
    await upsert(connection, servers, _server_row(Server(guild_id)), {"removed_at": None})


async def player(connection: AsyncConnection, user_id: int) -> Preferences:
    query = preferences.select().where(preferences.c.user_id == user_id)
    row = (await connection.execute(query)).first()
    if row is None:
        return Preferences(user_id)
    return Preferences(
        user_id, row.text_mode, row.pings, Colour(row.colour) if row.colour else None
    )


async def save_player(connection: AsyncConnection, saved: Preferences) -> None:
    await upsert(connection, preferences, asdict(saved))


def _server_row(saved: Server) -> dict[str, Any]:
    return {**asdict(saved), "channels": " ".join(map(str, saved.channels))}
