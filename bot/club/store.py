"""Queries on each server's club message, and on who is waiting there."""

from typing import NamedTuple

from sqlalchemy import select

from bot.model.match import Shard
from bot.players.store import register_server
from bot.store.database import Connection, on_shard, upsert
from bot.store.schema import clubs, searches


class Club(NamedTuple):
    guild_id: int
    channel_id: int
    message_id: int | None
    """None once it is deleted. The row stays, so that the bot greets a server only once."""
    shown: str
    """A digest of what it shows, so that a restart edits only those that fell behind."""


async def of(connection: Connection, guild_id: int) -> Club | None:
    row = (await connection.execute(clubs.select().where(clubs.c.guild_id == guild_id))).first()
    return Club(*row) if row else None


async def save(connection: Connection, club: Club) -> None:
    await register_server(connection, club.guild_id)
    await upsert(connection, clubs, club._asdict())


async def note_edit(connection: Connection, before: Club, after: Club) -> None:
    """Change a row, unless an admin has posted another message meanwhile."""
    same = clubs.c.guild_id == before.guild_id, clubs.c.message_id == before.message_id
    await connection.execute(clubs.update().where(*same).values(after._asdict()))


async def servers(connection: Connection, shard: Shard) -> list[int]:
    posted = clubs.c.message_id.is_not(None), on_shard(clubs.c.guild_id, shard)
    return list(await connection.scalars(select(clubs.c.guild_id).where(*posted)))


async def searching(connection: Connection, guild_id: int) -> list[tuple[int, int | None]]:
    """Return each member who searches from a server, with the channel that they are in."""
    query = select(searches.c.user_id, searches.c.channel_id).where(searches.c.guild_id == guild_id)
    return [tuple(row) for row in await connection.execute(query.order_by(searches.c.since))]
