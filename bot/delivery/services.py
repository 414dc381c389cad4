"""Wires the parts together, and starts and stops them in order."""

import asyncio
from contextlib import suppress
from functools import partial
from random import Random

import discord

from bot.app.housekeeping import Housekeeping
from bot.delivery.features.daily_puzzle import DailyPuzzle
from bot.delivery.features.search_messages import SearchMessages
from bot.delivery.features.tournament_messages import TournamentMessages, open_thread
from bot.delivery.interactions.replies import Replies
from bot.delivery.live.boards import Boards
from bot.delivery.live.panels import Panels
from bot.delivery.live.redraw_queue import RedrawQueue
from bot.delivery.transport.channels import ChannelClient
from bot.delivery.transport.member_names import MemberNames
from bot.delivery.transport.sender import MessageSender
from bot.finding.finder import Finder
from bot.ladder.archive import Archive
from bot.ladder.exports import Exports
from bot.learning.attempts import Attempts
from bot.matches.computer import Computer
from bot.matches.referee import Referee
from bot.matches.relay import Relay
from bot.matches.timekeeper import Timekeeper
from bot.model.shard import Shard
from bot.players.directory import PlayerDirectory
from bot.runtime.background import Background
from bot.runtime.clock import Clock
from bot.runtime.settings import Settings
from bot.store.database import Database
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
        self.directory = directory = PlayerDirectory(database, clock, alone)
        self.archive = Archive(database, clock)
        self.exports = Exports(self.archive)
        self.attempts = Attempts(database, clock)

        def owns(guild_id: int) -> bool:
            return any(shard.owns(guild_id) for shard in shards)

        self.finder = finder = Finder(database, referee, clock)
        self.computer = Computer(database, referee, background, rng, owns)
        self.sender = painter = MessageSender()
        self.replies = Replies(painter, directory, background, clock)
        gate = RedrawQueue(lambda: database.writes)
        self.panels = panels = Panels(
            referee, directory, painter, self.replies, clock, background, gate
        )
        self.names = MemberNames(client, clock)
        self.channels = channels = ChannelClient(client, painter, settings.own_rate_limit)
        self.boards = Boards(
            database,
            referee,
            directory,
            channels,
            clock,
            background,
            panels.is_watching,
            owns,
            gate,
        )
        self.search_messages = SearchMessages(
            referee, self.replies, self.boards, panels, clock, background, finder.status
        )
        finder.subscribe_to_expiries(self.search_messages.expired)
        self._relay = None if alone else Relay(shards, database, referee, clock, background)
        rooms = partial(open_thread, channels)
        self.director = director = Director(
            database, referee, clock, background, rooms, owns, self.reschedule
        )
        self.tournament_messages = TournamentMessages(
            database, director, referee, directory, self.boards, channels, clock, background
        )
        self._housekeeping = chores = Housekeeping(database, referee, clock, background)
        sources = (
            finder.run_due,
            director.run_due,
            DailyPuzzle(database, directory, channels, clock, background).run_due,
            chores.erase_servers,
            chores.erase_idle_cross_server_players,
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

    def reschedule(self, guild_id: int) -> None:
        """Has a server's timer look again at what is due."""
        for number, timekeeper in self.timekeepers.items():
            if Shard(number, self._shard_count).owns(guild_id):
                timekeeper.reschedule()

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
        self.sender.close()
        await self.database.close()

    async def _recovered(self, shard: Shard) -> None:
        self._housekeeping.time_jumped()
        if self._relay:
            self._relay.start()
        await self.boards.catch_up(shard)
        await self.tournament_messages.catch_up(shard)
        await self.computer.catch_up(shard)
