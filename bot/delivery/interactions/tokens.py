"""Post and edit messages with an interaction's token, which the global rate limit exempts."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import discord

from bot.delivery.interactions import answers
from bot.delivery.transport.sender import MessageSender
from bot.screens.parts import Screen

LIFE = 15 * 60 - 10
_POSTS = 3
"""Posts per token. A user install has five follow-ups; a panel and a refusal may need two."""


class NoToken(Exception):
    """No usable interaction token is left, so nothing can be sent until somebody clicks."""


class Message(NamedTuple):
    """A message that a token can edit: a follow-up, or the original response if it has no id."""

    interaction: discord.Interaction
    follow_up_id: int | None

    async def edit(self, **contents: Any) -> discord.Message:
        if self.follow_up_id is None:
            return await self.interaction.edit_original_response(**contents)
        return await self.interaction.followup.edit_message(self.follow_up_id, **contents)

    async def delete(self) -> None:
        if self.follow_up_id is None:
            await self.interaction.delete_original_response()
        else:
            await self.interaction.followup.delete_message(self.follow_up_id)


@dataclass(eq=False)
class Token:
    interaction: discord.Interaction
    sender: MessageSender
    expires_at: float
    original: int | None = None
    """The id of the public message that the interaction's response created, or that was clicked."""
    posted: set[int] = field(default_factory=set)
    spent: bool = False
    """Whether the original message is deleted, or marked for deletion."""

    def reaches(self, message_id: int) -> bool:
        """Return whether this token can edit or delete the message."""
        return message_id == self.original or message_id in self.posted

    async def may_post(self, channel_id: int) -> bool:
        fits = channel_id == self.interaction.channel_id and len(self.posted) < _POSTS
        return fits and await answers.is_filled(self.interaction)

    async def post(self, screen: Screen) -> int:
        send = partial(self.interaction.followup.send, wait=True)
        message = await self.sender.deliver(self._allowed(screen), send, edit=False)
        self.posted.add(message.id)
        return message.id

    async def edit(self, message_id: int, screen: Screen) -> None:
        await self.sender.deliver(self._allowed(screen), self._message(message_id).edit, edit=True)

    async def delete(self, message_id: int) -> None:
        self.spent |= message_id == self.original
        await self._message(message_id).delete()

    def _message(self, message_id: int) -> Message:
        return Message(self.interaction, None if message_id == self.original else message_id)

    def _allowed(self, screen: Screen) -> Screen:
        """Replace pictures with text if the interaction may not attach files."""
        # A server that the bot is in has newer permissions than these, checked by the caller.
        known = self.interaction.client.get_guild(self.interaction.guild_id or 0)
        return (
            screen if known or self.interaction.app_permissions.attach_files else screen.in_words()
        )
