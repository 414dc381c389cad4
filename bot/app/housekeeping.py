"""Erasure and clean-up jobs. The matches' timer runs them, so they resume after a restart."""

from collections.abc import Awaitable

from bot.matches.referee import Referee
from bot.model.limits import DAY, KEPT_AFTER_REMOVAL, KEPT_WHILE_IDLE, MINUTE
from bot.model.match import LADDERS_OUTSIDE_SERVERS, NO_SERVER, Shard
from bot.players import conduct, erasure
from bot.players import store as player_store
from bot.players import use_cases as player_use_cases
from bot.runtime.tasks import Background, log
from bot.store import match_log
from bot.store.formats import StoreError

# Erasing cannot be undone, so it is put off for this long after the system clock jumps.
_ERASURE_DELAY_AFTER_JUMP = 15 * MINUTE


class Housekeeping:
    def __init__(self, referee: Referee, background: Background) -> None:
        self._database, self._referee = referee.database, referee
        self._clock, self._background = referee.clock, background
        self._erase_not_before = 0.0

    def time_jumped(self) -> None:
        self._erase_not_before = self._clock.now() + _ERASURE_DELAY_AFTER_JUMP

    async def erase_servers(self, shard: Shard) -> float | None:
        """Erase servers that removed the bot long enough ago. Return when the next is due."""
        while True:
            removed = await self._database.fetch(erasure.longest_removed, shard)
            if removed is None:
                return None
            guild_id, removed_at = removed
            due = max(removed_at + KEPT_AFTER_REMOVAL, self._erase_not_before)
            if due > self._clock.now():
                return due
            await erasure.erase_server(self._database, guild_id)
            self._referee.publisher.announce_revision(guild_id)
            log.info("erased a server that removed the bot", server=guild_id)

    async def erase_idle_cross_server_players(self, shard: Shard) -> float | None:
        while shard.owns(NO_SERVER):
            idle = await self._database.fetch(player_store.longest_idle)
            if idle is None:
                break
            user_id, active_at = idle
            due = max(active_at + KEPT_WHILE_IDLE, self._erase_not_before)
            if due > self._clock.now():
                return due
            await player_use_cases.erase_from(self._referee, user_id, LADDERS_OUTSIDE_SERVERS)
            await self._database.scrub()
        return None

    async def forget_penalties(self, _shard: Shard) -> float | None:
        """Delete expired penalties. An erased player's id is gone once their last one is."""
        if not await self._database.fetch(conduct.has_penalties):
            return None
        now = self._clock.now()
        forgotten, next_end = await self._database.commit(conduct.forget_spent_penalties, now)
        if forgotten:
            await self._database.scrub()
        return next_end or now + DAY  # Some last until a tournament ends.

    async def finish_voids(self, shard: Shard) -> None:
        """Resume the rating recalculations that a restart or a failure interrupted."""
        for guild_id in await self._referee.rerater.interrupted_servers(shard):
            self._background.start(_logging_store_errors(self._referee.rerater.finish(guild_id)))

    async def notice_endings(self, shard: Shard) -> None:
        """Announce matches that another process ended, as `hanamikoji erase` does."""
        ended = await self._database.fetch(match_log.ended_undrawn, shard)
        for match_id, version in ended.items():
            await self._referee.publisher.announce_if_new(match_id, version)

    async def scrub(self, _shard: Shard) -> float | None:
        """Clear erased data from the write-ahead log. Retry while a long read prevents that."""
        if self._database.holds_erased and not await self._database.scrub():
            return self._clock.now() + MINUTE
        return None


async def _logging_store_errors(work: Awaitable[None]) -> None:
    try:
        await work
    except StoreError as error:
        log.warning("ratings wait to be worked out again", cause=str(error))
