"""The Discord client."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from random import Random, SystemRandom
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

import cogs
from bot.delivery import registration
from bot.delivery.interactions import Clicked
from bot.delivery.send import PRIVATE
from bot.delivery.services import Services
from bot.runtime.settings import Settings, load_settings
from bot.runtime.tasks import Clock
from bot.web.activity import Activity
from bot.web.server import TableServer


class ClientClock:
    """Real time, told and slept through discord.py, so a simulated Discord's time works too."""

    def __init__(self, client: discord.Client) -> None:
        self._client = client

    def now(self) -> float:
        return discord.utils.utcnow().timestamp()

    async def sleep(self, seconds: float) -> None:
        try:
            with suppress(TimeoutError):
                await self._client.wait_for("alarm", check=lambda: False, timeout=seconds)
        finally:
            self._client.dispatch("alarm")  # The client drops spent listeners only on their event.


class HanamikojiBot(commands.AutoShardedBot):
    def __init__(self, settings: Settings, clock: Clock | None, rng: Random) -> None:
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True, messages=settings.answer_mentions),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(
                guild=True, dm_channel=True, private_channel=True
            ),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=True),
            max_messages=None,
            shard_count=settings.shard_count,
            shard_ids=[shard.id for shard in settings.shards],
        )
        self.settings = settings
        self.services = Services(self, settings, clock or ClientClock(self), rng)
        parse_less(self, self.services.panels.note_message)
        self.table = None
        if settings.public_url:
            core, reach = self.services.core, self.services.boards.reach
            activity = Activity(core, settings, self) if settings.offers_activity else None
            self.table = TableServer(
                core, settings, self.services.names.of, activity, reach.may_start
            )
            audience = self.table.audience
            core.subscribe(audience.match_changed)
            core.referee.publisher.followers.append(audience.follows)
            core.table_keys.revocations.add(audience.links_revoked)
            self.services.boards.go_after.append(audience.seats_shown)
        self._winding_down: asyncio.Task[None] | None = None

    async def setup_hook(self) -> None:
        await self.services.core.database.open()
        await cogs.install(self, self.services)
        await registration.sync_if_changed(self)
        self.services.sender.emojis = await registration.install_emojis(self)
        if self.table:
            self.services.on_close.append(self.table.close)
            await self.table.start()

    async def on_message(self, _message: discord.Message, /) -> None:
        """There are no prefix commands to look for."""

    async def close(self) -> None:
        # Services go first: their last edits need the HTTP session that closing takes away.
        self._winding_down = self._winding_down or asyncio.create_task(self.services.close())
        await self._winding_down
        if self.shards:
            # Not the bot's own, which removes the commands while some are still arriving.
            await discord.AutoShardedClient.close(self)
        else:
            await self.http.close()  # The library's own close assumes that it once connected.


def parse_less(client: discord.Client, note: Callable[[int, int], None]) -> None:
    """Keep messages from discord.py's parsers, except DMs and mentions of the bot.

    discord.py has no public filter, and building its objects is most of an event's cost. Without
    the privileged intent, a message has content only if it mentions the bot or is a DM.
    `note` is called with the ids of each public message's channel and of the message.
    """
    parsers = client._connection.parsers
    parse, parse_interaction = parsers["MESSAGE_CREATE"], parsers["INTERACTION_CREATE"]

    def interacted(data: dict[str, Any]) -> None:
        if message := data.pop("message", None):
            data["data"]["clicked"] = Clicked.read(message)
        parse_interaction(data)

    def created(data: dict[str, Any]) -> None:
        if not data.get("flags", 0) & PRIVATE:
            note(int(data["channel_id"]), int(data["id"]))
        mention = f"<@{client.user and client.user.id}>"
        for_us = "guild_id" not in data or mention in data.get("content", "").replace("!", "")
        if for_us and not data["author"].get("bot"):
            parse(data)

    parsers.update(INTERACTION_CREATE=interacted, MESSAGE_CREATE=created)
    parsers["MESSAGE_UPDATE"] = lambda _data: None


def create_bot(
    settings: Settings | None = None, *, clock: Clock | None = None, rng: Random | None = None
) -> HanamikojiBot:
    """The bot, not yet started. Decks come from the operating system's randomness."""
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    return HanamikojiBot(settings or load_settings(), clock, rng or SystemRandom())
