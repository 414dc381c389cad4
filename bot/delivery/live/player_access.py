"""Check whether a player can reach the channel of their match, and so make a move."""

from enum import Enum, auto

import discord
from cachetools import LRUCache

from bot.delivery.transport import permissions
from bot.delivery.transport.channels import ChannelClient
from bot.model.match import NO_SERVER, Match

_UNKNOWN_MEMBER = 10007


class Access(Enum):
    OPEN = auto()
    BARRED = auto()
    LEFT = auto()


class PlayerAccess:
    def __init__(self, channels: ChannelClient) -> None:
        self._channels = channels
        # discord.py forgets a thread as soon as it is archived, which locking it often does.
        self._closed: LRUCache[int, bool] = LRUCache(10_000)

    def note(self, place_id: int, closed: bool) -> None:
        """Record that a server became unavailable or a thread was locked, or that this ended."""
        if closed:
            self._closed[place_id] = True
        else:
            self._closed.pop(place_id, None)

    def forget(self) -> None:
        """Forget all closed places. Call it on a new connection, since reopenings were missed."""
        self._closed.clear()

    def is_closed(self, match: Match) -> bool:
        """Return whether nobody can move in the match's channel, judging without a request."""
        if (
            match.channel_id is None
            or {match.place.guild_id, match.channel_id} & self._closed.keys()
        ):
            return True
        guild = self._channels.client.get_guild(match.place.guild_id)
        thread = guild and guild.get_thread(match.channel_id)
        return bool((guild and guild.unavailable) or (thread and thread.locked))

    def may_post(self, match: Match) -> bool:
        """Return whether the bot's cached permissions let it post a board in the channel."""
        guild = self._channels.client.get_guild(match.place.guild_id)
        channel = guild and guild.get_channel_or_thread(match.channel_id or 0)
        if not guild or not channel or self.is_closed(match):
            return False
        return permissions.can_read(guild.me, channel) and permissions.can_send(guild.me, channel)

    async def access(self, match: Match, user_id: int) -> Access:
        """Ask Discord whether the player can use the channel. The bot gets no member events."""
        if match.place.guild_id == NO_SERVER:
            return Access.OPEN
        guild = self._channels.client.get_guild(match.place.guild_id)
        if guild is None or match.channel_id is None:
            return Access.BARRED
        await self._channels.wait_for_rate_limit()
        try:
            member = await guild.fetch_member(user_id)
        except discord.NotFound as error:
            if error.code == _UNKNOWN_MEMBER:
                return Access.LEFT
            raise
        channel = guild.get_channel_or_thread(match.channel_id)
        if channel is None:
            await self._channels.wait_for_rate_limit()
            channel = await guild.fetch_channel(match.channel_id)
        locked = isinstance(channel, discord.Thread) and channel.locked
        able = not locked and not member.is_timed_out() and permissions.can_read(member, channel)
        return Access.OPEN if able and await self._is_let_in(member, channel) else Access.BARRED

    async def _is_let_in(self, member: discord.Member, channel: object) -> bool:
        """Return False for a private thread, unless the member is in it or manages threads."""
        if not isinstance(channel, discord.Thread) or not channel.is_private():
            return True
        if channel.permissions_for(member).manage_threads:
            return True
        await self._channels.wait_for_rate_limit()
        try:
            await channel.fetch_member(member.id)
        except discord.NotFound as error:
            if error.code == _UNKNOWN_MEMBER:
                return False
            raise
        return True
