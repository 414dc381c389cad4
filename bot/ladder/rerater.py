"""Recalculates ratings after a match is voided, in steps short enough not to delay any move."""

import asyncio
from collections.abc import Callable
from functools import reduce
from weakref import WeakValueDictionary

from bot.ladder import ratings
from bot.model.results import Standing
from bot.model.shard import Shard
from bot.store import ladder, reratings
from bot.store.database import Database
from bot.store.reratings import Rerating

_RESULTS_A_STEP = 100


class Rerater:
    """Runs recalculations, saving the progress after each step so that a crash loses nothing.

    A match that ends meanwhile is rated from the old figures, and corrected when it is reached.
    """

    def __init__(self, database: Database, revised: Callable[[int], None]) -> None:
        """Call `revised` with a server's id whenever its ratings are correct again."""
        self._database, self._revised = database, revised
        self._working: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def interrupted_servers(self, shard: Shard) -> set[int]:
        """Return the servers whose recalculation was interrupted by a restart or a failure."""
        return {r.guild_id for r in await self._unfinished(shard)} - set(self._working)

    async def finish(self, guild_id: int) -> None:
        async with self._working.setdefault(guild_id, asyncio.Lock()):
            for rerating in await self._unfinished(Shard()):
                if rerating.guild_id == guild_id:
                    await self._work_through(rerating)
        self._revised(guild_id)

    async def _unfinished(self, shard: Shard) -> list[Rerating]:
        async with self._database.read() as connection:
            return await reratings.unfinished(connection, shard)

    async def _work_through(self, rerating: Rerating) -> None:
        rest: Rerating | None = rerating
        while rest:
            async with self._database.write(rerating.guild_id) as connection:
                rest = await ratings.rerate(connection, rest)
        async with self._database.read() as connection:
            players = await reratings.players(connection, rerating)
        counted = {user_id: await self._count(rerating.guild_id, user_id) for user_id in players}
        async with self._database.write(rerating.guild_id) as connection:
            # Read the players again, since one may have been erased meanwhile.
            for user_id in await reratings.players(connection, rerating):
                await ratings.recount(connection, *counted[user_id])
            await reratings.finish(connection, rerating)

    async def _count(self, guild_id: int, user_id: int) -> tuple[Standing, int]:
        """Recount a player's totals. Return them with the id of the last result counted."""
        totals, last = Standing(guild_id, user_id), 0
        while True:
            async with self._database.read() as connection:
                page = await ladder.history(
                    connection, guild_id, user_id, _RESULTS_A_STEP, after=last
                )
            if not page:
                return totals, last
            totals, last = reduce(ratings.totals_with, reversed(page), totals), page[0].id
