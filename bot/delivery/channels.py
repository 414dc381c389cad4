"""Calls that use the bot's own token, kept under Discord's limit of requests a second."""

import asyncio
import hashlib
import time
from collections import deque
from functools import partial

import discord

from bot.delivery import permissions
from bot.delivery.faults import Fault, fault_of
from bot.delivery.painter import Painter
from bot.screens.parts import Screen

USABLE = 0.84
"""The part of the limit to use, since requests bunch up on their way."""


class Channels:
    def __init__(self, client: discord.Client, painter: Painter, rate_limit: float) -> None:
        self._client, self._painter = client, painter
        allowed = max(1, int(USABLE * rate_limit))
        self._window = allowed / (USABLE * rate_limit)
        self._turns: deque[float] = deque(maxlen=allowed)

    async def turn(self) -> None:
        """Waits for room for one request. The library only reacts to 429s, which count to a ban."""
        now = time.perf_counter()
        full = len(self._turns) == self._turns.maxlen
        start = max(now, self._turns[0] + self._window) if full else now
        self._turns.append(start)
        if start > now:
            await asyncio.sleep(start - now)

    async def post(self, guild_id: int, channel_id: int, screen: Screen, identity: object) -> int:
        """Discord drops a second post with the same identity, so a retry cannot double one."""
        nonce = hashlib.blake2b(repr((channel_id, identity)).encode(), digest_size=12).hexdigest()
        send = partial(self._client.get_partial_messageable(channel_id).send, nonce=nonce)
        screen = self._allowed(guild_id, channel_id, screen)
        return (await self._painter.deliver(screen, send, edit=False)).id

    async def edit(self, guild_id: int, channel_id: int, message_id: int, screen: Screen) -> None:
        message = self._client.get_partial_messageable(channel_id).get_partial_message(message_id)
        screen = self._allowed(guild_id, channel_id, screen)
        await self._painter.deliver(screen, message.edit, edit=True)

    async def delete(self, channel_id: int, message_id: int) -> None:
        """A message that is gone, or out of reach for good, counts as deleted."""
        await self.turn()
        try:
            await self._client.http.delete_message(channel_id, message_id)
        except discord.HTTPException as error:
            if fault_of(error) is Fault.PASSING:
                raise

    async def open_thread(self, channel_id: int, name: str) -> int:
        await self.turn()
        thread = await self._client.http.start_thread_without_message(
            channel_id, name=name, auto_archive_duration=4320, type=11
        )
        return int(thread["id"])

    def _allowed(self, guild_id: int, channel_id: int, screen: Screen) -> Screen:
        may = permissions.may_attach(self._client, guild_id, channel_id)
        return screen if may else screen.in_words()
