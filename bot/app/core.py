"""Wires the game together, and starts and stops it. It needs no front end."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from random import Random, SystemRandom
from typing import Self

from bot.app.housekeeping import Housekeeping
from bot.app.launches import Launches
from bot.app.moderation import Moderation
from bot.app.play import Play
from bot.app.table_keys import TableKeys
from bot.app.views import Views
from bot.finding.use_cases import Searching, end_searches
from bot.ladder.archive import Archive, Exports
from bot.ladder.use_cases import Results
from bot.learning.attempts import Attempts, Solvers
from bot.learning.progress import Forms
from bot.learning.study import Study
from bot.learning.study_board import StudyBoard
from bot.learning.use_cases import Practice
from bot.matches.computer import Computer
from bot.matches.referee import Referee
from bot.matches.relay import Relay
from bot.matches.timekeeper import Timekeeper
from bot.model.match import Shard, Shards
from bot.model.match_view import MatchSummary
from bot.players.directory import PlayerDirectory
from bot.players.use_cases import PersonalData
from bot.runtime.settings import Settings, load_settings
from bot.runtime.tasks import Background, Clock, SystemClock
from bot.store.database import Database
from bot.tournaments.director import Director, OpenThread, record_result
from bot.tournaments.model import Tournament
from bot.tournaments.planner import Planner
from bot.tournaments.use_cases import Organising, Scheduling

_PAUSE_PATIENCE = 4


async def _own_channel(tournament: Tournament, _index: int) -> int | None:
    return tournament.channel_id


class Core:
    """Runs matches, clocks, the computer, searches and tournaments: `async with Core() as core`."""

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        clock: Clock | None = None,
        rng: Random | None = None,
        open_thread: OpenThread = _own_channel,
        serves: bool = True,
    ) -> None:
        """`open_thread` finds a place for a tournament's matches, by default its own channel.

        A core that only mends stored data `serves` no shard, and so starts nothing by itself.
        """
        settings, rng = settings or load_settings(), rng or SystemRandom()
        self.clock = clock = clock or SystemClock()
        self._shards = shards = Shards(settings.shards if serves else ())
        self.owns = shards.owns
        alone = len(shards) == settings.shard_count
        self.background = background = Background()
        self.database = database = Database(settings.database_url)
        self.referee = referee = Referee(database, clock, rng)
        self.directory = directory = PlayerDirectory(database, clock, alone)
        self.archive = archive = Archive(database, clock)
        self.exports = Exports(archive)
        self.attempts = attempts = Attempts(database, clock)
        self.solvers = solvers = Solvers(database, directory, attempts)
        self.computer = Computer(referee, background, rng, self.owns)
        self.director = director = Director(
            referee, background, open_thread, self.owns, self.reschedule
        )

        self.table_keys = keys = TableKeys(referee, settings.public_url, alone)
        self.views = views = Views(referee, directory)
        self.launches = Launches(referee, views, keys)
        self.play = Play(referee, directory, director, views, self.computer.worker)
        self.searching = Searching(referee, directory, self.play, views, self.reschedule)
        self.results = Results(database, views, clock)
        self.study = Study(referee.reader, directory, archive, self.computer, views)
        self.study_board = StudyBoard(referee.reader, self.computer)
        self.forms = Forms(database, referee.reader, archive, self.computer)
        self.practice = Practice(directory, attempts, solvers, self.computer, self.study, clock)
        self.organising = Organising(director, directory, self.play, clock)
        self.scheduling = Scheduling(self.organising, director, directory, clock)
        self.moderation = Moderation(referee, director, archive, views)
        self.personal = PersonalData(
            referee, directory, archive, self.searching, attempts, solvers, views, keys
        )

        self._relay = None if alone else Relay(shards, referee, background)
        self.on_recovery: list[Callable[[Shard], Awaitable[None]]] = []
        """These run after each start or downtime, to redraw what fell behind."""
        self._housekeeping = chores = Housekeeping(referee, background)
        sources = (
            self.searching.run_due,
            Planner(database, director, clock).run_due,
            director.run_due,
            chores.erase_servers,
            chores.erase_idle_cross_server_players,
            chores.forget_penalties,
            chores.finish_voids,
            chores.notice_endings,
            chores.scrub,
        )
        self.timekeepers = {
            shard.id: Timekeeper(shard, referee, background, self._recovered, sources)
            for shard in shards
        }

        writer, publisher = referee.writer, referee.publisher
        writer.on_start.append(end_searches)
        writer.on_ending.append(record_result)
        publisher.changes.add(self.computer.queue_if_its_turn)
        publisher.changes.add(director.match_changed)
        for timekeeper in self.timekeepers.values():
            publisher.changes.add(timekeeper.match_changed)
        if self._relay:
            writer.on_change.append(self._relay.broadcast)
            publisher.revisions.add(self._relay.server_revised)

    async def __aenter__(self) -> Self:
        """Open the database and start the clocks."""
        await self.database.open()
        for timekeeper in self.timekeepers.values():
            timekeeper.resume()
        return self

    async def __aexit__(self, *_error: object) -> None:
        await self.close()

    def subscribe(self, subscriber: Callable[[MatchSummary], None]) -> None:
        """Register a function to call after each saved change to a match. It must not block."""
        self.referee.publisher.summaries.add(subscriber)

    def reschedule(self, guild_id: int | None = None) -> None:
        """Have a server's timer, or every timer, look again at what is due."""
        for shard in self._shards:
            if guild_id is None or shard.owns(guild_id):
                self.timekeepers[shard.id].reschedule()

    async def detach_from_channel(self, guild_id: int, channel_id: int | None = None) -> None:
        """Deal with what was shown in a channel that is gone, or in a server that is."""
        await self.searching.detach_from_channel(guild_id, channel_id)
        await self.director.detach_from_channel(guild_id, channel_id)
        await self.referee.detach_from_channel(guild_id, channel_id)

    async def pause(self) -> None:
        """Stop the clocks. The time until they run again is given back to the players."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_PAUSE_PATIENCE):
                await asyncio.gather(*(keeper.pause() for keeper in self.timekeepers.values()))

    async def close(self) -> None:
        """Stop everything. Work that is cut off catches up at the next start."""
        await self.pause()
        await self.background.close()
        self.computer.worker.close()
        await self.database.close()

    async def _recovered(self, shard: Shard) -> None:
        self._housekeeping.time_jumped()
        if self._relay:
            self._relay.start()
        for catch_up in self.on_recovery:
            await catch_up(shard)
        await self.computer.catch_up(shard)
