"""Posts a server's club message, and keeps it current."""

import math
from contextlib import suppress
from hashlib import sha256

import discord

from bot.app.core import Core
from bot.club import screens, store
from bot.delivery import permissions
from bot.delivery.channels import ChannelClient
from bot.delivery.faults import DISCORD_ERRORS, Fault, fault_of
from bot.delivery.redraws import Redraws
from bot.model.match import Shard, Status
from bot.model.match_view import MatchSummary
from bot.screens.parts import Screen
from bot.store import match_log
from bot.tournaments import store as tournament_store
from bot.tournaments.model import Stage
from bot.words import using_language

_CONSIDERED = 50


class ClubMessages:
    def __init__(self, core: Core, channels: ChannelClient) -> None:
        self._core, self._database, self._channels = core, core.database, channels
        self._redraws = Redraws("club", self._draw, core.clock, core.background)

    async def greet(self, guild: discord.Guild) -> None:
        """Post in the system channel of a server that has never had the message, if allowed."""
        channel = guild.system_channel
        if channel is None or not permissions.can_post(guild.me, channel):
            return
        if await self._database.fetch(store.of, guild.id) is None:
            await self._core.directory.change_server(guild.id, locale=str(guild.preferred_locale))
            with suppress(*DISCORD_ERRORS):
                await self.post(guild.id, channel.id, "greeting")

    async def post(self, guild_id: int, channel_id: int, identity: object) -> None:
        """Post the message. An earlier one keeps its buttons, and loses what would go stale."""
        old = await self._database.fetch(store.of, guild_id)
        with using_language(await self._core.directory.language_of_server(guild_id)):
            shown, plain = await self._screen(guild_id, channel_id), screens.club()
        message_id = await self._channels.post(guild_id, channel_id, shown, identity)
        await self._database.commit_under(
            guild_id, store.save, store.Club(guild_id, channel_id, message_id, _digest(shown))
        )
        if old and old.message_id and old.shown != _digest(plain):
            with suppress(*DISCORD_ERRORS):
                await self._channels.edit(guild_id, old.channel_id, old.message_id, plain)

    def changed(self, guild_id: int) -> None:
        """Redraw it within half a minute. Discord allows few edits of a message an hour old."""
        if guild_id > 0 and self._core.owns(guild_id):
            self._redraws.again_later(guild_id)

    def match_starting(self, change: MatchSummary) -> None:
        for place in change.match.places:
            self.changed(place.guild_id)

    async def catch_up(self, shard: Shard) -> None:
        for guild_id in await self._database.fetch(store.servers, shard):
            self.changed(guild_id)

    async def _draw(self, guild_id: int) -> None:
        club = await self._database.fetch(store.of, guild_id)
        if club is None or club.message_id is None:
            return
        with using_language(await self._core.directory.language_of_server(guild_id)):
            shown = await self._screen(guild_id, club.channel_id)
        if (after := club._replace(shown=_digest(shown))) == club:
            return
        try:
            await self._channels.edit(guild_id, club.channel_id, club.message_id, shown)
        except DISCORD_ERRORS as error:
            if (fault := fault_of(error)) is Fault.POST_ANEW:
                self.changed(guild_id)  # A new message would lose the pin, so the edit waits.
            if fault not in (Fault.MESSAGE_GONE, Fault.CHANNEL_GONE):
                raise
            after = club._replace(message_id=None)
        await self._database.commit(store.note_edit, club, after)

    async def _screen(self, guild_id: int, here: int) -> Screen:
        def is_public(channel_id: int | None) -> bool:
            client = self._channels.client
            return channel_id == here or permissions.everyone_can_see(client, channel_id or 0)

        async with self._database.read() as connection:
            waiting = await store.searching(connection, guild_id)
            challenges = await match_log.shown_in(connection, guild_id, Status.WAITING)
            events = await tournament_store.in_server(connection, guild_id, _CONSIDERED, True)
        waiting += [(m.challenger_id, m.channel_id) for m in challenges if m.opponent_id is None]
        public = (event for event in events if is_public(event.channel_id))
        return screens.club(
            [*dict.fromkeys(user_id for user_id, place in waiting if is_public(place))],
            min(
                public,
                key=lambda one: (one.stage is not Stage.SIGN_UP, one.starts_at or math.inf),
                default=None,
            ),
        )


def _digest(screen: Screen) -> str:
    return sha256(repr(screen.blocks).encode()).hexdigest()[:16]
