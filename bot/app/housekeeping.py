"""Work that the timer starts beside the matches' clocks, so that it outlives any restart."""

from collections.abc import Awaitable

import structlog

from bot.app import privacy
from bot.matches.referee import Referee
from bot.model.limits import DAY, KEPT_AFTER_REMOVAL, KEPT_WHILE_IDLE, MINUTE
from bot.model.match import LADDERS_OUTSIDE_SERVERS, NO_SERVER
from bot.model.shard import Shard
from bot.runtime.background import Background
from bot.runtime.clock import Clock
from bot.store import cross_server_players, erasure, match_log, penalties
from bot.store.database import Database
from bot.store.formats import StoreError

log = structlog.get_logger()

# Erasing cannot be undone, so it waits until the time has proved itself after any jump.
_PROBATION = 15 * MINUTE


class Housekeeping:
    def __init__(
        self, database: Database, referee: Referee, clock: Clock, background: Background
    ) -> None:
        self._database, self._referee = database, referee
        self._clock, self._background = clock, background
        self._trusted_from = 0.0

    def time_jumped(self) -> None:
        self._trusted_from = self._clock.now() + _PROBATION

    async def erase_servers(self, shard: Shard) -> float | None:
        while True:
            async with self._database.read() as connection:
                removed = await erasure.longest_removed(connection, shard)
            if removed is None:
                return None
            guild_id, removed_at = removed
            due = max(removed_at + KEPT_AFTER_REMOVAL, self._trusted_from)
            if due > self._clock.now():
                return due
            await erasure.erase_server(self._database, guild_id)
            self._referee.publisher.announce_revision(guild_id)
            log.info("erased a server that removed the bot", server=guild_id)

    async def erase_idle_cross_server_players(self, shard: Shard) -> float | None:
        while shard.owns(NO_SERVER):
            async with self._database.read() as connection:
                idle = await cross_server_players.longest_idle(connection)
            if idle is None:
                break
            user_id, active_at = idle
            due = max(active_at + KEPT_WHILE_IDLE, self._trusted_from)
            if due > self._clock.now():
                return due
            await privacy.erase_from(
                self._database, self._referee, user_id, LADDERS_OUTSIDE_SERVERS
            )
            await self._database.scrub()
        return None

    async def forget_penalties(self, _shard: Shard) -> float | None:
        """An erased player's id goes with the last penalty that was kept under it."""
        async with self._database.read() as connection:
            if not await penalties.any_kept(connection):
                return None
        async with self._database.write() as connection:
            forgotten, next_end = await penalties.forget_spent(connection, self._clock.now())
        if forgotten:
            await self._database.scrub()
        return next_end or self._clock.now() + DAY  # A tournament's end has no time to wait for.

    async def finish_voids(self, shard: Shard) -> None:
        for guild_id in await self._referee.rerater.interrupted_servers(shard):
            self._background.start(_unless_stopped(self._referee.rerater.finish(guild_id)))

    async def notice_endings(self, shard: Shard) -> None:
        """`hanamikoji erase` ends matches from a process of its own."""
        async with self._database.read() as connection:
            ended = await match_log.ended_undrawn(connection, shard)
        for match_id, version in ended.items():
            await self._referee.publisher.announce_if_new(match_id, version)

    async def scrub(self, _shard: Shard) -> float | None:
        """An erasure that met a long reader is still in the write-ahead log."""
        if self._database.holds_erased and not await self._database.scrub():
            return self._clock.now() + MINUTE
        return None


async def _unless_stopped(work: Awaitable[None]) -> None:
    try:
        await work
    except StoreError as error:
        log.warning("ratings wait to be worked out again", cause=str(error))
