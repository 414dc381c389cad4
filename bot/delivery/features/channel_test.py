"""Try and time each kind of Discord call that a match makes, with no fallback to text."""

import time
from collections.abc import Awaitable
from typing import TypeVar

import discord

from bot.delivery.transport.channels import ChannelClient
from bot.delivery.transport.faults import DISCORD_ERRORS, Fault, describe_error, fault_of
from bot.delivery.transport.kept_pictures import shown_files
from bot.delivery.transport.sender import MessageSender
from bot.screens import channel_test as screens
from bot.screens.channel_test import Step
from bot.screens.parts import Screen
from bot.words import say, translate

T = TypeVar("T")


class ChannelTest:
    def __init__(
        self, interaction: discord.Interaction, channels: ChannelClient, sender: MessageSender
    ) -> None:
        self._interaction, self._channels, self._painter = interaction, channels, sender
        self._steps: list[Step] = []
        self.keeps_pictures: bool | None = None
        """Whether an edit kept a panel's picture, or None if that could not be tried."""

    async def run(self) -> list[Step]:
        interaction, here = self._interaction, self._interaction.channel_id or 0
        ping, pinged_again = (screens.ping(interaction.user.id, edit) for edit in (False, True))
        await self._in_public(say("Send a ping"), here, ping, pinged_again)
        await self._in_public(
            say("Send a challenge that becomes a board"), here, ping, screens.pictured()
        )
        await self._in_public(
            say("Send a board"), here, screens.pictured(), screens.pictured(edited=True)
        )
        await self._in_private(
            say("Send a panel"), screens.pictured(), screens.pictured(edited=True)
        )
        await self._in_private(say("Send a download"), screens.download(), screens.download())
        if getattr(interaction.channel, "type", None) is discord.ChannelType.text:
            opening = self._channels.open_thread(here, translate(screens.THREAD_NAME))
            if thread := await self._step(say("Open a thread"), opening):
                board = screens.pictured()
                await self._in_public(
                    say("Send a board in it"), thread, board, screens.pictured(edited=True)
                )
                await self._step(say("Archive the thread"), self._channels.archive_thread(thread))
        return self._steps

    async def _in_public(self, name: str, channel_id: int, first: Screen, then: Screen) -> None:
        channel = self._channels.client.get_partial_messageable(channel_id)
        arguments = await self._painter.message(first, edit=False)
        await self._channels.wait_for_rate_limit()
        if sent := await self._step(name, channel.send(**arguments)):
            arguments = await self._painter.message(then, edit=True)
            await self._channels.wait_for_rate_limit()
            await self._step(say("Edit it"), channel.get_partial_message(sent.id).edit(**arguments))
            await self._step(
                say("Remove it"), self._channels.delete(channel_id, sent.id, insist=True)
            )

    async def _in_private(self, name: str, first: Screen, then: Screen) -> None:
        webhook = self._interaction.followup
        arguments = await self._painter.message(first, edit=False)
        sending = webhook.send(**arguments, ephemeral=True, wait=True)
        if sent := await self._step(name, sending):
            if first.has_pictures:
                await self._try_keeping(sent, first)
            arguments = await self._painter.message(then, edit=True)
            await self._step(say("Edit it"), webhook.edit_message(sent.id, **arguments))
            await self._step(say("Remove it"), webhook.delete_message(sent.id))

    async def _try_keeping(self, sent: discord.WebhookMessage, screen: Screen) -> None:
        """Edit a message as a tap on a card does. Panels then follow what this finds."""
        if kept := shown_files(sent):
            arguments = await self._painter.message(screen, edit=True, kept=kept)
            try:
                kept = shown_files(
                    await self._interaction.followup.edit_message(sent.id, **arguments)
                )
            except DISCORD_ERRORS as error:
                if fault_of(error) is not Fault.REFUSED:
                    return  # That says nothing about pictures.
                kept = ()
        self.keeps_pictures = bool(kept)
        if kept:
            self._painter.kept.works = True
        else:
            self._painter.kept.note_failure()

    async def _step(self, name: str, call: Awaitable[T]) -> T | None:
        began, answer, refusal = time.perf_counter(), None, None
        try:
            answer = await call
        except DISCORD_ERRORS as error:
            refusal = describe_error(error)
        self._steps.append(Step(name, time.perf_counter() - began, refusal))
        return answer
