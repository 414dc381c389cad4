"""Follows where the bot is: shards, servers and channels that come, go, close and open."""

import discord
from discord.ext import commands

from bot.delivery import permissions
from bot.model.match import Shard
from bot.runtime.tasks import log
from cogs.base import Cog


class GatewayEvents(Cog):
    @commands.Cog.listener()
    async def on_shard_ready(self, shard_id: int) -> None:
        self.services.boards.reach.forget()
        self.core.timekeepers[shard_id].resume()
        # Servers in an outage are listed too, so only one that really removed the bot is absent.
        present = {guild.id for guild in self.bot.guilds}
        await self.core.directory.sync_servers(Shard(shard_id, self.bot.shard_count or 1), present)
        self.core.timekeepers[shard_id].reschedule()
        log.info("ready", shard=shard_id, servers=len(present))

    @commands.Cog.listener()
    async def on_shard_resumed(self, shard_id: int) -> None:
        self.core.timekeepers[shard_id].resume()

    @commands.Cog.listener()
    async def on_shard_disconnect(self, shard_id: int) -> None:
        await self.core.timekeepers[shard_id].pause()

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self.core.directory.set_present(guild.id, True)
        await self.services.clubs.greet(guild)

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self.core.directory.set_present(guild.id, False)
        await self.core.detach_from_channel(guild.id)
        self.core.timekeepers[guild.shard_id].reschedule()

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self.core.detach_from_channel(channel.guild.id, channel.id)

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self.core.detach_from_channel(event.guild_id, event.thread_id)

    @commands.Cog.listener()
    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        await self.services.boards.place_changed(guild.id, guild.id, closed=True)

    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        await self.services.boards.place_changed(guild.id, guild.id, closed=False)

    @commands.Cog.listener()
    async def on_raw_thread_update(self, event: discord.RawThreadUpdateEvent) -> None:
        locked = event.data["thread_metadata"].get("locked", False)
        await self.services.boards.place_changed(event.guild_id, event.thread_id, locked)

    @commands.Cog.listener("on_guild_channel_update")
    @commands.Cog.listener("on_guild_role_update")
    @commands.Cog.listener("on_member_update")
    async def permissions_changed(
        self, _before: object, after: discord.abc.GuildChannel | discord.Role | discord.Member
    ) -> None:
        self.services.boards.recheck_server(after.guild.id)

    @commands.Cog.listener("on_guild_role_update")
    @commands.Cog.listener("on_member_update")
    async def list_events_if_allowed(
        self, _before: object, after: discord.Role | discord.Member
    ) -> None:
        """List the tournaments that were waiting for the bot to be given Create Events."""
        if permissions.in_server(self.bot, after.guild.id).create_events:
            for tournament in await self.core.director.in_server(after.guild.id):
                if tournament.open and tournament.listed_for != tournament.starts_at:
                    self.services.tournament_messages.redraws.request(tournament.id)
