"""Wires the parts together, and starts and stops them in order."""

import asyncio
from contextlib import suppress
from random import Random

import discord

from bot.delivery.boards import Boards
from bot.delivery.channels import Channels
from bot.delivery.names import Names
from bot.delivery.painter import Painter
from bot.delivery.panels import Panels
from bot.delivery.replies import Replies
from bot.matches.archive import Archive
from bot.matches.clock import Background, Clock
from bot.matches.computer import Computer
from bot.matches.directory import Directory
from bot.matches.exports import Exports
from bot.matches.housekeeping import Housekeeping
from bot.matches.referee import Referee
from bot.matches.timekeeper import Timekeeper
from bot.settings import Settings
from bot.store.database import Database
from bot.store.rows import Shard

# Inside the ten seconds that Docker allows between SIGTERM and SIGKILL.
_GRACE = 4


class Services:
    def __init__(
        self, client: discord.AutoShardedClient, settings: Settings, clock: Clock, rng: Random
    ) -> None:
        self.clock = clock
        self.background = background = Background()
        self.database = database = Database(settings.database_url)
        self.referee = referee = Referee(database, clock, rng)
        self.directory = directory = Directory(database, clock)
        self.archive = Archive(database, clock)
        self.exports = Exports(self.archive)
        self.computer = Computer(database, referee, background, rng)
        self.painter = painter = Painter()
        self.replies = Replies(painter, directory, background)
        self.panels = Panels(referee, directory, painter, self.replies, clock, background)
        self.names = Names(client, clock)
        self.channels = channels = Channels(client, painter, settings.own_rate_limit)
        self.boards = Boards(
            database, referee, directory, channels, clock, background, self.panels.attending
        )
        self._housekeeping = chores = Housekeeping(database, referee, clock, background)
        sources = (chores.erase_servers, chores.finish_voids, chores.notice_endings, chores.scrub)
        self.timekeepers = {
            shard.id: Timekeeper(
                shard, database, referee, clock, background, self._recovered, sources
            )
            for shard in settings.shards
        }

    async def close(self) -> None:
        """Lets the work in hand finish; whatever is cut off catches up at the next start."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_GRACE):
                for timekeeper in self.timekeepers.values():
                    await timekeeper.pause()
                while self.replies.under_way:  # noqa: ASYNC110
                    await asyncio.sleep(0.05)
                await self.panels.redraws.finish()
                await self.boards.redraws.finish()
        await self.background.close()
        self.computer.worker.close()
        await self.boards.note_drawn()
        self.painter.close()
        await self.database.close()

    async def _recovered(self, shard: Shard) -> None:
        self._housekeeping.time_jumped()
        await self.boards.catch_up(shard)
        await self.computer.catch_up(shard)
