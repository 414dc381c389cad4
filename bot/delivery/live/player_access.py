"""Whether a player could move where their match stands."""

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
        # The library forgets a thread as soon as it is archived, which locking often does.
        self._closed: LRUCache[int, bool] = LRUCache(10_000)

    def note(self, place_id: int, closed: bool) -> None:
        """Of a server's outage, or a thread's lock."""
        if closed:
            self._closed[place_id] = True
        else:
            self._closed.pop(place_id, None)

    def forget(self) -> None:
        """After a new connection, since the events that would have reopened a place are lost."""
        self._closed.clear()

    def is_closed(self, match: Match) -> bool:
        """Whether nobody can move there, as far as is known without a request."""
        if (
            match.channel_id is None
            or {match.place.guild_id, match.channel_id} & self._closed.keys()
        ):
            return True
        guild = self._channels.client.get_guild(match.place.guild_id)
        thread = guild and guild.get_thread(match.channel_id)
        return bool((guild and guild.unavailable) or (thread and thread.locked))

    def may_post(self, match: Match) -> bool:
        """Whether the bot's permissions, as the gateway told them, allow a board."""
        guild = self._channels.client.get_guild(match.place.guild_id)
        channel = guild and guild.get_channel_or_thread(match.channel_id or 0)
        if not guild or not channel or self.is_closed(match):
            return False
        return permissions.can_read(guild.me, channel) and permissions.can_send(guild.me, channel)

    async def access(self, match: Match, user_id: int) -> Access:
        """Asks Discord, which tells a bot nothing of members unasked."""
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
        """A private thread shows only to its members, and to those who manage threads."""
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
