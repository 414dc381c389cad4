"""Erase a player's data on request."""

import secrets
from collections.abc import Collection

from bot.matches.referee import Referee
from bot.model.match import LADDERS_OUTSIDE_SERVERS, SHARED, Match, Status
from bot.model.refusals import Refusal
from bot.players import quotas
from bot.players.directory import PlayerDirectory
from bot.store import cross_server_players, erasure, match_log, penalties, searches, tournament_log
from bot.store.database import Database


async def erase(
    database: Database,
    referee: Referee,
    directory: PlayerDirectory,
    user_id: int,
    guild_id: int | None,
) -> list[int]:
    """Erase a player from one server, or from all. Return the ids of the matches this ended."""
    async with database.write() as connection:
        await searches.remove(connection, user_id=user_id, guild_id=guild_id)
        guild_ids = [guild_id] if guild_id else await erasure.servers_of(connection, user_id)
    ended = await erase_from(database, referee, user_id, guild_ids)
    await directory.forget_player(user_id)
    await database.scrub()
    return ended


async def erase_from(
    database: Database, referee: Referee, user_id: int, guild_ids: Collection[int]
) -> list[int]:
    """Erase a player from the given ladders, and return the ids of the matches this ended.

    Erasing from a server also ends the player's cross-server matches that are shown there.
    """
    ended = []
    for guild in guild_ids:
        while active := await _erase_unless_playing(database, guild, user_id, referee.clock.now()):
            for match in active:
                ended.append(match.id)
                leave = referee.resign if match.status is Status.RUNNING else referee.decline
                try:
                    await leave(match.id, user_id)
                except Refusal:
                    pass  # The match changed meanwhile; the loop checks it again.
                except match_log.DamagedMatch:
                    if not await referee.cancel_or_void_damaged(match.id, match.guild_id):
                        raise
        referee.publisher.announce_revision(guild)
    async with database.write(SHARED) as connection:
        if set(LADDERS_OUTSIDE_SERVERS).isdisjoint(await erasure.servers_of(connection, user_id)):
            await cross_server_players.erase(connection, user_id)
    return ended


async def _erase_unless_playing(
    database: Database, guild_id: int, user_id: int, now: float
) -> list[Match]:
    """Erase the player from a server, or return the active matches that must end first."""
    # The server's lock keeps a new match from starting between the check and the erasure.
    async with database.write(guild_id) as connection:
        await tournament_log.withdraw(connection, guild_id, user_id)
        active = [
            match
            for status in (Status.WAITING, Status.RUNNING)
            for match in await match_log.active_of(
                connection, user_id, guild_id, status, also=[SHARED]
            )
            if guild_id in (match.guild_id, match.place_of(user_id).guild_id)
        ]
        if not active:
            running = await quotas.running_penalties(connection, guild_id, user_id, now)
            await penalties.add(connection, guild_id, user_id, running)
            await erasure.erase_player(connection, guild_id, user_id, -1 - secrets.randbits(62))
    return active
