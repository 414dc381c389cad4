"""Queries on servers' settings, players' preferences, and strangers' nicknames."""

import secrets
from collections.abc import Collection
from dataclasses import asdict, replace
from typing import Any

from sqlalchemy import select

from bot.model.limits import ROLE_PING_EVERY
from bot.model.match import Shard
from bot.model.preferences import Preferences, ServerSettings
from bot.store.database import Connection, first_row, on_shard, read_row, upsert
from bot.store.schema import blocks, preferences, servers, shared_players


async def server(connection: Connection, guild_id: int) -> ServerSettings:
    if row := await first_row(connection, servers.select().filter_by(guild_id=guild_id)):
        return read_row(ServerSettings, row, channels=row["channels"].split())
    return ServerSettings(guild_id)


async def save_server(connection: Connection, saved: ServerSettings) -> None:
    await upsert(connection, servers, _server_row(saved))


async def register_server(connection: Connection, guild_id: int) -> None:
    """Record that a server has data, so that it is erased some time after the bot is removed."""
    await upsert(connection, servers, _server_row(ServerSettings(guild_id)), {"removed_at": None})


async def claim_role_ping(connection: Connection, guild_id: int, now: float) -> bool:
    """Record a ping of the server's role. Return False if the last one is too recent."""
    pinged_at = servers.c.role_pinged_at
    rested = pinged_at.is_(None) | ~pinged_at.between(now - ROLE_PING_EVERY, now)
    update = servers.update().where(servers.c.guild_id == guild_id, rested)
    return bool((await connection.execute(update.values(role_pinged_at=now))).rowcount)


async def puzzle_channels(
    connection: Connection, shard: Shard, limit: int
) -> list[tuple[int, int, int]]:
    """Return (server, channel, day last posted) for daily puzzles, longest unposted first."""
    query = select(servers.c.guild_id, servers.c.puzzle_channel_id, servers.c.puzzle_day).where(
        servers.c.puzzle_channel_id.is_not(None),
        servers.c.removed_at.is_(None),
        on_shard(servers.c.guild_id, shard),
    )
    rows = await connection.execute(query.order_by(servers.c.puzzle_day).limit(limit))
    return [(row.guild_id, row.puzzle_channel_id, row.puzzle_day) for row in rows]


async def note_puzzle(connection: Connection, guild_id: int, day: int) -> None:
    await connection.execute(servers.update().filter_by(guild_id=guild_id).values(puzzle_day=day))


async def player(connection: Connection, user_id: int) -> Preferences:
    if row := await first_row(connection, preferences.select().filter_by(user_id=user_id)):
        theirs = select(blocks.c.blocked_id).filter_by(user_id=user_id).order_by("blocked_id")
        return read_row(Preferences, row, blocked=list(await connection.scalars(theirs)))
    return Preferences(user_id)


async def change_player(connection: Connection, user_id: int, new: dict[str, Any]) -> Preferences:
    changed = replace(await player(connection, user_id), **new)
    values = asdict(changed)
    rows = [{"user_id": user_id, "blocked_id": other} for other in values.pop("blocked")]
    await upsert(connection, preferences, values)
    await connection.execute(blocks.delete().filter_by(user_id=user_id))
    if rows:
        await connection.execute(blocks.insert(), rows)
    return changed


async def has_blocked(connection: Connection, user_id: int, other_id: int) -> bool:
    query = blocks.select().where(blocks.c.user_id == user_id, blocks.c.blocked_id == other_id)
    return (await connection.execute(query)).first() is not None


def _server_row(saved: ServerSettings) -> dict[str, Any]:
    return {**asdict(saved), "channels": " ".join(map(str, saved.channels))}


_FIRST_NICKNAMES = 1600
"""The number of two-word nicknames. Longer ones are drawn as these fill up."""


async def note_active(connection: Connection, user_ids: Collection[int], now: float) -> None:
    """Record that players are active, and give each new one a random nickname.

    A nickname derived from the user id would confirm a guess at that id.
    """
    for user_id in sorted(user_ids):
        among = _FIRST_NICKNAMES
        while await _is_taken(connection, nickname := secrets.randbelow(among)):
            among *= 10
        row = {"user_id": user_id, "nickname": nickname, "active_at": now}
        await upsert(connection, shared_players, row, {"active_at": now})


async def nicknames(connection: Connection, user_ids: Collection[int]) -> dict[int, int]:
    query = shared_players.select().where(shared_players.c.user_id.in_(user_ids))
    return {row.user_id: row.nickname for row in await connection.execute(query)}


async def longest_idle(connection: Connection) -> tuple[int, float] | None:
    query = shared_players.select().order_by(shared_players.c.active_at).limit(1)
    row = (await connection.execute(query)).first()
    return (row.user_id, row.active_at) if row else None


async def erase_nickname(connection: Connection, user_id: int) -> None:
    await connection.execute(shared_players.delete().where(shared_players.c.user_id == user_id))


async def _is_taken(connection: Connection, nickname: int) -> bool:
    query = select(shared_players.c.user_id).where(shared_players.c.nickname == nickname)
    return await connection.scalar(query) is not None
