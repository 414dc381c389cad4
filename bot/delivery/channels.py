"""Call Discord with the bot's own token, staying under its limit of requests per second."""

import asyncio
import hashlib
import time
from collections.abc import Awaitable, Coroutine
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import discord

from bot.delivery import permissions
from bot.delivery.faults import DISCORD_ERRORS, Fault, Throttled, fault_of
from bot.delivery.send import Body, Json, MessageSender
from bot.screens.parts import Screen

USABLE = 0.8
"""The share of the rate limit to use, since requests bunch up on their way to Discord."""
PATIENCE = 8
"""Seconds to wait for a call whose rate limit can last minutes."""
_OLD_MESSAGE_AGE = 3600
T = TypeVar("T")


class ChannelClient:
    def __init__(self, client: discord.Client, sender: MessageSender, rate_limit: float) -> None:
        self.client, self.sender = client, sender
        self._pending_calls: set[asyncio.Task[Any]] = set()
        self._gap, self._next_turn = 1 / (USABLE * rate_limit), 0.0
        self._line = asyncio.Lock()

    async def wait_for_rate_limit(self) -> None:
        """Wait for this request's turn. discord.py only reacts to 429s, which count towards a ban.

        Turns are evenly spaced: a burst of uploads would arrive together with the next second's.
        """
        async with self._line:
            if (wait := self._next_turn - time.perf_counter()) > 0:
                # In a thread, in real time: a simulated Discord can stop the loop's clock.
                await asyncio.to_thread(time.sleep, wait)
            # A little lateness is made up for, but a pause of the whole process is not.
            self._next_turn = max(self._next_turn, time.perf_counter() - 2 * self._gap) + self._gap

    async def post(self, guild_id: int, channel_id: int, screen: Screen, identity: object) -> int:
        """Post a message and return its id. Discord drops a retry with the same `identity`."""
        nonce = hashlib.blake2b(repr((channel_id, identity)).encode(), digest_size=12).hexdigest()

        def send(body: Body) -> Awaitable[Json]:
            body.fields.update(nonce=nonce, enforce_nonce=True)
            return self.send(channel_id, body)

        screen = self.fit_to_permissions(guild_id, channel_id, screen)
        return await self.sender.deliver(screen, send, edit=False)

    async def edit(self, guild_id: int, channel_id: int, message_id: int, screen: Screen) -> None:
        screen = self.fit_to_permissions(guild_id, channel_id, screen)
        await self.sender.deliver(screen, partial(self.change, channel_id, message_id), edit=True)

    async def send(self, channel_id: int, body: Body) -> Json:
        """The turn is taken only now that the pictures are drawn, or they would bunch requests."""
        await self.wait_for_rate_limit()
        return dict(await self.client.http.send_message(channel_id, params=body.parameters()))

    async def change(self, channel_id: int, message_id: int, body: Body) -> Json:
        """Edit a message. One over an hour old has its own rate limit, and may raise Throttled."""
        await self.wait_for_rate_limit()
        age = discord.utils.utcnow() - discord.utils.snowflake_time(message_id)
        editing = self.client.http.edit_message(channel_id, message_id, params=body.parameters())
        is_old = age.total_seconds() > _OLD_MESSAGE_AGE
        return dict(await (self._with_timeout(editing) if is_old else editing))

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
