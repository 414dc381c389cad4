"""Erasing a player on request."""

import secrets

from bot.matches.directory import Directory
from bot.matches.limits import Refusal
from bot.matches.referee import Referee
from bot.store import erasure, match_log
from bot.store.database import Database
from bot.store.rows import Status


async def erase(
    database: Database, referee: Referee, directory: Directory, user_id: int, guild_id: int | None
) -> list[int]:
    """Erases a player from one server, or from all. Returns the matches that this ended."""
    async with database.read() as connection:
        guild_ids = [guild_id] if guild_id else await erasure.servers_of(connection, user_id)
    ended = []
    for guild in guild_ids:
        while active := await _erase_unless_playing(database, guild, user_id):
            for match_id, status in active.items():
                ended.append(match_id)
                leave = referee.resign if status is Status.RUNNING else referee.decline
                try:
                    await leave(match_id, user_id)
                except Refusal:
                    pass  # It changed meanwhile, and is looked at again.
                except match_log.DamagedMatch:
                    if not await referee.abandon(match_id, guild):
                        raise
        referee.revised(guild)
    await directory.forget_player(user_id, everywhere=guild_id is None)
    await database.scrub()
    return ended


async def _erase_unless_playing(
    database: Database, guild_id: int, user_id: int
) -> dict[int, Status]:
    """Returns the matches that stand in the way. No new one can start under the server's lock."""
    async with database.write(guild_id) as connection:
        active = {
            match.id: status
            for status in (Status.WAITING, Status.RUNNING)
            for match in await match_log.active_of(connection, user_id, guild_id, status)
        }
        if not active:
            await erasure.erase_player(connection, guild_id, user_id, -1 - secrets.randbits(62))
    return active
