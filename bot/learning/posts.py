"""Posts the daily puzzle, and keeps the raised cards of each exercise's message."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

import discord
from cachetools import TTLCache

from bot.app.core import Core
from bot.delivery import interactions
from bot.delivery.channels import ChannelClient
from bot.delivery.faults import DISCORD_ERRORS, Fault, count_fault, describe_error
from bot.delivery.replies import Replies
from bot.learning import puzzle_screens
from bot.model.limits import DAY, MINUTE
from bot.model.match import Shard
from bot.players import store as player_store
from bot.runtime.tasks import Clock, log
from bot.screens.hand import Change, Draft
from bot.screens.match_display import Exercise
from bot.screens.parts import Screen
from bot.store.formats import StoreError
from bot.words import using_language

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
        posted = await self._database.fetch(
            player_store.puzzle_channels, shard, _SERVERS_PER_MINUTE
        )
        due = [(guild_id, channel_id) for guild_id, channel_id, last in posted if last < day]
        if due and (shard.id not in self._posting_tasks or self._posting_tasks[shard.id].done()):
            self._posting_tasks[shard.id] = self._background.start(self._post_all(due, day))
        return now + MINUTE if due else (day + 1) * DAY if posted else None

    async def _post_all(self, due: list[tuple[int, int]], day: int) -> None:
        """Post one server at a time, which leaves most of the rate limit to the matches."""
        try:
            for guild_id, channel_id in due:
                if await self._settled(guild_id, channel_id, day):
                    await self._database.commit(player_store.note_puzzle, guild_id, day)
        except StoreError as error:
            log.warning("the daily puzzle waits", cause=str(error))

    async def _settled(self, guild_id: int, channel_id: int, day: int) -> bool:
        """Post the puzzle, and return False if a temporary failure calls for a retry."""
        # A channel that is deleted or forbidden misses that day's puzzle.
        try:
            with using_language(await self._directory.language_of_server(guild_id)):
                await self._channels.post(guild_id, channel_id, puzzle_screens.of_the_day(day), day)
        except DISCORD_ERRORS as error:
            log.warning(
                "a daily puzzle was not posted", server=guild_id, cause=describe_error(error)
            )
            return count_fault(error) is not Fault.PASSING
        return True


@dataclass
class _Hand:
    position: tuple[str, int] | None
    """The exercise and ply that the message shows, or None once its move is made."""
    draft: Draft = field(default_factory=Draft)
    editing: asyncio.Lock = field(default_factory=asyncio.Lock)


class Exercises:
    def __init__(self, replies: Replies, clock: Clock) -> None:
        self._replies = replies
        self._hands: TTLCache[int, _Hand] = TTLCache(10_000, interactions.LIFE, clock.now)

    async def show(
        self,
        interaction: discord.Interaction,
        seen: Exercise,
        change: Change | None,
        draw: Callable[[Draft], Screen],
        at_rest: Screen | None,
    ) -> None:
        """Show a position with no card raised, or with a tap's `change` to the message's draft.

        Edits take turns, and each shows the newest draft, so that quick taps all count. A tap that
        comes after the message has left its position does nothing.
        """
        key, position = _message_id(interaction), (seen.key, seen.view.ply)
        self._hands[key] = hand = self._hands.get(key) or _Hand(position)
        if change is None:
            hand.position, hand.draft = position, Draft()
        elif hand.position == position:
            hand.draft = change(hand.draft)
        else:
            return
        async with hand.editing:
            await self._replies.show(interaction, draw(hand.draft), at_rest)

    def draft(self, interaction: discord.Interaction) -> Draft:
        hand = self._hands.get(_message_id(interaction))
        return hand.draft if hand else Draft()

    def note_played(self, interaction: discord.Interaction) -> None:
        """Ignore further taps in the clicked message, while the computer thinks and afterwards."""
        self._hands[_message_id(interaction)] = _Hand(None)


def _message_id(interaction: discord.Interaction) -> int:
    return (interactions.clicked(interaction) or interaction).id
