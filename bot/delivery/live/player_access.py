"""Check whether a player can reach the channel of their match, and so make a move."""

from collections.abc import Collection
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
        found = await self._at_channel(match, user_id)
        return found if isinstance(found, Access) else Access.OPEN

    async def may_start(self, match: Match, user_id: int, allowed: Collection[int]) -> bool:
        """Ask Discord whether a player and the bot could both post a new match in the channel.

        `allowed` has the server's channels for matches, and is empty if any will do.
        """
        if isinstance(found := await self._at_channel(match, user_id), Access):
            return found is Access.OPEN
        member, channel = found
        if allowed and {channel.id, getattr(channel, "parent_id", None)}.isdisjoint(allowed):
            return False
        return all(
            permissions.can_read(one, channel) and permissions.can_send(one, channel)
            for one in (member, channel.guild.me)
        )

    async def _at_channel(
        self, match: Match, user_id: int
    ) -> Access | tuple[discord.Member, discord.abc.GuildChannel | discord.Thread]:
        """Return a member and a server's channel that they can use, or else their access."""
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
        let_in = able and await self._is_let_in(member, channel)
        return (member, channel) if let_in else Access.BARRED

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
