"""Wires the parts together, and starts and stops them in order."""

import asyncio
from contextlib import suppress
from functools import partial
from random import Random

import discord

from bot.delivery.boards import Boards
from bot.delivery.channels import Channels
from bot.delivery.daily import DailyPuzzle
from bot.delivery.gate import Gate
from bot.delivery.lobbies import Lobbies
from bot.delivery.names import Names
from bot.delivery.notices import Notices, open_room
from bot.delivery.painter import Painter
from bot.delivery.panels import Panels
from bot.delivery.replies import Replies
from bot.finding.finder import Finder
from bot.learning.attempts import Attempts
from bot.matches.archive import Archive
from bot.matches.clock import Background, Clock
from bot.matches.computer import Computer
from bot.matches.directory import Directory
from bot.matches.exports import Exports
from bot.matches.housekeeping import Housekeeping
from bot.matches.referee import Referee
from bot.matches.relay import Relay
from bot.matches.timekeeper import Timekeeper
from bot.settings import Settings
from bot.store.database import Database
from bot.store.rows import Shard
from bot.tournaments.director import Director

# Inside the ten seconds that Docker allows between SIGTERM and SIGKILL.
_GRACE = 4


class Services:
    def __init__(
        self, client: discord.AutoShardedClient, settings: Settings, clock: Clock, rng: Random
    ) -> None:
        self.clock, self._shard_count = clock, settings.shard_count
        shards = settings.shards
        alone = len(shards) == settings.shard_count
        self.background = background = Background()
        self.database = database = Database(settings.database_url)
        self.referee = referee = Referee(database, clock, rng)
        self.directory = directory = Directory(database, clock, alone)
        self.archive = Archive(database, clock)
        self.exports = Exports(self.archive)
        self.attempts = Attempts(database, clock)

        def owns(guild_id: int) -> bool:
            return any(shard.owns(guild_id) for shard in shards)

        self.finder = finder = Finder(database, referee, clock)
        self.computer = Computer(database, referee, background, rng, owns)
        self.painter = painter = Painter()
        self.replies = Replies(painter, directory, background, clock)
        gate = Gate(lambda: database.writes)
        self.panels = panels = Panels(
            referee, directory, painter, self.replies, clock, background, gate
        )
        self.names = Names(client, clock)
        self.channels = channels = Channels(client, painter, settings.own_rate_limit)
        self.boards = Boards(
            database, referee, directory, channels, clock, background, panels.attending, owns, gate
        )
        self.lobbies = Lobbies(
            referee, self.replies, self.boards, panels, clock, background, finder.lobby
        )
        finder.subscribe_to_expiries(self.lobbies.expired)
        self._relay = None if alone else Relay(shards, database, referee, clock, background)
        rooms = partial(open_room, channels)
        self.director = director = Director(
            database, referee, clock, background, rooms, owns, self.poke
        )
        self.notices = Notices(
            database, director, referee, directory, self.boards, channels, clock, background
        )
        self._housekeeping = chores = Housekeeping(database, referee, clock, background)
        sources = (
            finder.wake,
            director.wake,
            DailyPuzzle(database, directory, channels, clock, background).wake,
            chores.erase_servers,
            chores.erase_idle_roamers,
            chores.forget_penalties,
            chores.finish_voids,
            chores.notice_endings,
            chores.scrub,
        )
        self.timekeepers = {
            shard.id: Timekeeper(
                shard, database, referee, clock, background, self._recovered, sources
            )
            for shard in shards
        }

    def poke(self, guild_id: int) -> None:
        """Has a server's timer look again at what is due."""
        for number, timekeeper in self.timekeepers.items():
            if Shard(number, self._shard_count).owns(guild_id):
                timekeeper.poke()

    async def close(self) -> None:
        """Lets the work in hand finish; whatever is cut off catches up at the next start."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_GRACE):
                for timekeeper in self.timekeepers.values():
                    await timekeeper.pause()
                while self.replies.under_way:  # noqa: ASYNC110
                    await asyncio.sleep(0.05)
                await self.panels.redraws.finish()
                await self.boards.finish()
        await self.background.close()
        self.computer.worker.close()
        await self.boards.note_drawn()
        self.painter.close()
        await self.database.close()

    async def _recovered(self, shard: Shard) -> None:
        self._housekeeping.time_jumped()
        if self._relay:
            self._relay.start()
        await self.boards.catch_up(shard)
        await self.notices.catch_up(shard)
        await self.computer.catch_up(shard)
