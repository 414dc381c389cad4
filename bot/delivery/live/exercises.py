"""Keeps the cards that are raised in a lesson, a puzzle or another try, for each message."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

import discord
from cachetools import TTLCache

from bot.delivery.interactions import tokens
from bot.delivery.interactions.replies import Replies
from bot.runtime.clock import Clock
from bot.screens.draft import Draft
from bot.screens.parts import Screen

Change = Callable[[Draft], Draft]
"""Turns the draft that a message had into the one to show."""


@dataclass
class _Hand:
    draft: Draft = field(default_factory=Draft)
    editing: asyncio.Lock = field(default_factory=asyncio.Lock)


def raising(draft: Draft | None = None) -> Change:
    """Return the change that puts `draft`, or else an empty one, in the place of any other."""
    return lambda _earlier: draft or Draft()


class Exercises:
    def __init__(self, replies: Replies, clock: Clock) -> None:
        self._replies = replies
        self._hands: TTLCache[int, _Hand] = TTLCache(10_000, tokens.LIFE, clock.now)

    async def show(
        self,
        interaction: discord.Interaction,
        change: Change,
        draw: Callable[[Draft], Screen],
        at_rest: Screen | None,
    ) -> None:
        """Change the clicked message's draft and show it.

        Edits take turns, and each shows the newest draft, so that quick taps all count.
        """
        key = interaction.message.id if interaction.message else interaction.id
        self._hands[key] = hand = self._hands.get(key) or _Hand()
        hand.draft = change(hand.draft)
        async with hand.editing:
            await self._replies.show(interaction, draw(hand.draft), at_rest)
