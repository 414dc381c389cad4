"""Keeps the cards that are raised in a lesson, a puzzle or another try, for each message."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

import discord
from cachetools import TTLCache

from bot.delivery.interactions import tokens
from bot.delivery.interactions.replies import Replies
from bot.runtime.clock import Clock
from bot.screens.draft import Change, Draft
from bot.screens.parts import Screen
from bot.screens.position_display import Exercise


@dataclass
class _Hand:
    position: tuple[str, int] | None
    """The exercise and ply that the message shows, or None once its move is made."""
    draft: Draft = field(default_factory=Draft)
    editing: asyncio.Lock = field(default_factory=asyncio.Lock)


class Exercises:
    def __init__(self, replies: Replies, clock: Clock) -> None:
        self._replies = replies
        self._hands: TTLCache[int, _Hand] = TTLCache(10_000, tokens.LIFE, clock.now)

    async def show(
        self,
        interaction: discord.Interaction,
        seen: Exercise,
        raised: Draft | Change,
        draw: Callable[[Draft], Screen],
        at_rest: Screen | None,
    ) -> None:
        """Show a position with a new draft, or with a tap's change to the message's draft.

        Edits take turns, and each shows the newest draft, so that quick taps all count. A tap that
        comes after the message has left its position does nothing.
        """
        key, position = _message_id(interaction), (seen.name, seen.view.ply)
        self._hands[key] = hand = self._hands.get(key) or _Hand(position)
        if isinstance(raised, Draft):
            hand.position, hand.draft = position, raised
        elif hand.position == position:
            hand.draft = raised(hand.draft)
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
    return interaction.message.id if interaction.message else interaction.id
