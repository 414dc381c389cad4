"""Post each day's puzzle in the servers that ask for it."""

import asyncio

import structlog

from bot.app.core import Core
from bot.delivery.transport.channels import ChannelClient
from bot.delivery.transport.faults import DISCORD_ERRORS, Fault, count_fault, describe_error
from bot.model.limits import DAY, MINUTE
from bot.model.shard import Shard
from bot.screens import puzzle
from bot.store import preference_log
from bot.store.formats import StoreError
from bot.words import using_language

log = structlog.get_logger()

_SERVERS_PER_MINUTE = 200


class DailyPuzzle:
    def __init__(self, core: Core, channels: ChannelClient) -> None:
        self._database, self._directory, self._channels = core.database, core.directory, channels
        self._clock, self._background = core.clock, core.background
        self._posting_tasks: dict[int, asyncio.Task[None]] = {}

    async def run_due(self, shard: Shard) -> float | None:
        """Start posting the puzzles that are due, and return when to check again."""
        # Checking each minute while any server is due also retries temporary failures.
        now = self._clock.now()
        day = int(now // DAY)
        async with self._database.read() as connection:
            posted = await preference_log.puzzle_channels(connection, shard, _SERVERS_PER_MINUTE)
        due = [(guild_id, channel_id) for guild_id, channel_id, last in posted if last < day]
        if due and (shard.id not in self._posting_tasks or self._posting_tasks[shard.id].done()):
            self._posting_tasks[shard.id] = self._background.start(self._post_all(due, day))
        return now + MINUTE if due else (day + 1) * DAY if posted else None

    async def _post_all(self, due: list[tuple[int, int]], day: int) -> None:
        """Post one server at a time, which leaves most of the rate limit to the matches."""
        try:
            for guild_id, channel_id in due:
                if await self._settled(guild_id, channel_id, day):
                    async with self._database.write(guild_id) as connection:
                        await preference_log.note_puzzle(connection, guild_id, day)
        except StoreError as error:
            log.warning("the daily puzzle waits", cause=str(error))

    async def _settled(self, guild_id: int, channel_id: int, day: int) -> bool:
        """Post the puzzle, and return False if a temporary failure calls for a retry."""
        # A channel that is deleted or forbidden misses that day's puzzle.
        try:
            with using_language(await self._directory.language_of_server(guild_id)):
                await self._channels.post(guild_id, channel_id, puzzle.of_the_day(day), day)
        except DISCORD_ERRORS as error:
            log.warning(
                "a daily puzzle was not posted", server=guild_id, cause=describe_error(error)
            )
            return count_fault(error) is not Fault.PASSING
        return True
