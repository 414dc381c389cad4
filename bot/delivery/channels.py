"""Call Discord with the bot's own token, staying under its limit of requests per second."""

import asyncio
import hashlib
import time
from collections import deque
from collections.abc import Coroutine
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import discord

from bot.delivery import permissions
from bot.delivery.faults import DISCORD_ERRORS, Fault, Throttled, fault_of
from bot.delivery.send import MessageSender
from bot.screens.parts import Screen

USABLE = 0.84
"""The share of the rate limit to use, since requests bunch up on their way to Discord."""
PATIENCE = 8
"""Seconds to wait for a call whose rate limit can last minutes."""
_OLD_MESSAGE_AGE = 3600
T = TypeVar("T")


class ChannelClient:
    def __init__(self, client: discord.Client, sender: MessageSender, rate_limit: float) -> None:
        self.client, self.sender = client, sender
        self._pending_calls: set[asyncio.Task[Any]] = set()
        allowed = max(1, int(USABLE * rate_limit))
        self._window = allowed / (USABLE * rate_limit)
        self._turns: deque[float] = deque(maxlen=allowed)

    async def wait_for_rate_limit(self) -> None:
        """Wait until one more request fits under the rate limit."""
        # discord.py only reacts to 429 responses, and those count towards a ban.
        now = time.perf_counter()
        full = len(self._turns) == self._turns.maxlen
        start = max(now, self._turns[0] + self._window) if full else now
        self._turns.append(start)
        if start > now:
            await asyncio.sleep(start - now)

    async def post(self, guild_id: int, channel_id: int, screen: Screen, identity: object) -> int:
        """Post a message and return its id. Discord drops a retry with the same `identity`."""
        nonce = hashlib.blake2b(repr((channel_id, identity)).encode(), digest_size=12).hexdigest()
        send = partial(self.client.get_partial_messageable(channel_id).send, nonce=nonce)
        screen = self.fit_to_permissions(guild_id, channel_id, screen)
        await self.wait_for_rate_limit()
        return (await self.sender.deliver(screen, send, edit=False)).id

    async def edit(self, guild_id: int, channel_id: int, message_id: int, screen: Screen) -> None:
        """Edit a message. One over an hour old has its own rate limit, and may raise Throttled."""
        message = self.client.get_partial_messageable(channel_id).get_partial_message(message_id)
        screen = self.fit_to_permissions(guild_id, channel_id, screen)
        await self.wait_for_rate_limit()
        editing = self.sender.deliver(screen, message.edit, edit=True)
        age = discord.utils.utcnow() - message.created_at
        await (self._with_timeout(editing) if age.total_seconds() > _OLD_MESSAGE_AGE else editing)

    async def delete(self, channel_id: int, message_id: int, insist: bool = False) -> None:
        """Delete a message. Raise only for a temporary failure or, with `insist`, if forbidden."""
        await self.wait_for_rate_limit()
        try:
            await self.client.http.delete_message(channel_id, message_id)
        except discord.HTTPException as error:
            if fault_of(error) is Fault.PASSING or (insist and fault_of(error) is Fault.FORBIDDEN):
                raise

    async def open_thread(self, channel_id: int, name: str) -> int:
        """Open a public thread and return its id. Raise Throttled at the channel's limit."""
        wanted = True

        async def opened() -> int:
            thread = await self.client.http.start_thread_without_message(
                channel_id, name=name, auto_archive_duration=4320, type=11
            )
            if not wanted:
                with suppress(*DISCORD_ERRORS):
                    await self.archive_thread(int(thread["id"]))
            return int(thread["id"])

        await self.wait_for_rate_limit()
        try:
            return await self._with_timeout(opened())
        finally:
            wanted = False

    async def is_locked(self, channel_id: int) -> bool:
        """Ask Discord whether this is a locked thread. Raise if the channel is gone."""
        await self.wait_for_rate_limit()
        found = await self.client.fetch_channel(channel_id)
        return isinstance(found, discord.Thread) and found.locked

    async def archive_thread(self, thread_id: int) -> None:
        await self.wait_for_rate_limit()
        await self.client.http.edit_channel(thread_id, archived=True)

    async def _with_timeout(self, call: Coroutine[Any, Any, T]) -> T:
        """Await the call for `PATIENCE` seconds, then raise Throttled and leave it running.

        Cancelling it could leave discord.py's global lock held. Its own `max_ratelimit_timeout` is
        no use, because it also refuses calls that the limit still allows.
        """
        task = asyncio.create_task(call)
        self._pending_calls.add(task)
        task.add_done_callback(self._pending_calls.discard)
        task.add_done_callback(lambda done: done.cancelled() or done.exception())
        if not (await asyncio.wait([task], timeout=PATIENCE))[0]:
            raise Throttled
        return task.result()

    def fit_to_permissions(self, guild_id: int, channel_id: int, screen: Screen) -> Screen:
        may = permissions.may_attach(self.client, guild_id, channel_id)
        return screen if may else screen.in_words()
