"""Tries and times each kind of call that a match makes, for *Test this channel*."""

import time
from collections.abc import Awaitable
from typing import TypeVar

import discord

from bot.art import guide
from bot.art.raster import Drawing
from bot.delivery.channels import ChannelClient
from bot.delivery.faults import DISCORD_ERRORS, Fault, describe_error, fault_of
from bot.delivery.interactions import Message, follow_up
from bot.delivery.send import PRIVATE, shown_files
from bot.screens.match_display import guide_button
from bot.screens.parts import Download, Picture, Screen, lines, screen
from bot.screens.phrases import sentences
from bot.words import lazy_text, number, say, translate

_WORDS = lazy_text("A test of Hanamikoji. It removes itself in a moment.")
THREAD_NAME = lazy_text("Hanamikoji test")
_KEEPING = {
    True: lazy_text("Discord keeps a panel’s picture, so a tap on a card uploads nothing."),
    False: lazy_text("Discord did not keep a panel’s picture, so a tap on a card sends it again."),
}
T = TypeVar("T")


def _ping_screen(user_id: int, edited: bool) -> Screen:
    words = sentences([f"<@{user_id}> {translate(_WORDS)}", say("Edited.") if edited else None])
    return screen(words, (guide_button(),), plain=True, notify=user_id)


def _picture_screen(drawing: Drawing) -> Screen:
    return screen(_WORDS, Picture("test.png", drawing, translate(_WORDS), ""), (guide_button(),))


class ChannelTest:
    def __init__(self, interaction: discord.Interaction, channels: ChannelClient) -> None:
        self._interaction, self._channels, self._sender = interaction, channels, channels.sender
        self._steps: list[str] = []
        self._refused = 0
        self._keeps_pictures: bool | None = None
        """Whether an edit kept a panel's picture, or None if that could not be tried."""

    async def run(self, advice: str | None) -> Screen:
        """Try every step, and return the report, with `advice` under its verdict."""
        interaction, here = self._interaction, self._interaction.channel_id or 0
        ping, pinged_again = (_ping_screen(interaction.user.id, edit) for edit in (False, True))
        board, redrawn = map(_picture_screen, (guide.geishas(), guide.actions()))
        download = screen(_WORDS, Download("test.txt", translate(_WORDS).encode()))
        await self._in_public(say("Send a ping"), here, ping, pinged_again)
        await self._in_public(say("Send a challenge that becomes a board"), here, ping, board)
        await self._in_public(say("Send a board"), here, board, redrawn)
        await self._in_private(say("Send a panel"), board, redrawn)
        await self._in_private(say("Send a download"), download, download)
        if getattr(interaction.channel, "type", None) is discord.ChannelType.text:
            opening = self._channels.open_thread(here, translate(THREAD_NAME))
            if thread := await self._step(say("Open a thread"), opening):
                await self._in_public(say("Send a board in it"), thread, board, redrawn)
                await self._step(say("Archive the thread"), self._channels.archive_thread(thread))
        return self._report(here, advice)

    def _report(self, channel_id: int, advice: str | None) -> Screen:
        counts = {"refused": self._refused, "steps": len(self._steps)}
        verdict = say("Discord refused {refused} of {steps} steps.", **counts)
        title = say("Test of {channel}", channel=f"<#{channel_id}>")
        return screen(
            lines(f"### {title}", verdict if self._refused else say("All is well."), advice),
            lines(*self._steps),
            None if self._keeps_pictures is None else _KEEPING[self._keeps_pictures],
        )

    async def _in_public(self, name: str, channel_id: int, first: Screen, then: Screen) -> None:
        channels, body = self._channels, self._sender.body
        if sent := await self._step(name, channels.send(channel_id, await body(first, edit=False))):
            message_id, edited = int(sent["id"]), await body(then, edit=True)
            await self._step(say("Edit it"), channels.change(channel_id, message_id, edited))
            await self._step(say("Remove it"), channels.delete(channel_id, message_id, insist=True))

    async def _in_private(self, name: str, first: Screen, then: Screen) -> None:
        body = await self._sender.body(first, edit=False, flags=PRIVATE)
        if sent := await self._step(name, follow_up(self._interaction, body)):
            message = Message(self._interaction, int(sent["id"]))
            if first.has_pictures:
                await self._try_keeping(message, first, shown_files(sent))
            await self._step(say("Edit it"), message.edit(await self._sender.body(then, edit=True)))
            await self._step(say("Remove it"), message.delete())

    async def _try_keeping(self, message: Message, screen: Screen, kept: list[str]) -> None:
        """Edit a message as a tap on a card does. Panels then follow what this finds."""
        try:
            body = await self._sender.body(screen, edit=True, kept=kept)
            kept = kept and shown_files(await message.edit(body))
        except DISCORD_ERRORS as error:
            if fault_of(error) is not Fault.REFUSED:
                return  # That says nothing about pictures.
            kept = []
        self._keeps_pictures = bool(kept)
        if kept:
            self._sender.kept.works = True
        else:
            self._sender.kept.note_failure()

    async def _step(self, name: str, call: Awaitable[T]) -> T | None:
        began, answer, refusal = time.perf_counter(), None, None
        try:
            answer = await call
        except DISCORD_ERRORS as error:
            refusal = describe_error(error)
        facts = {"step": name, "time": number(round(1000 * (time.perf_counter() - began)))}
        line = say("{step}: done, {time} ms", **facts)
        if refusal:
            line = say("{step}: **refused** ({cause}), {time} ms", cause=refusal, **facts)
            self._refused += 1
        self._steps.append(line)
        return answer
