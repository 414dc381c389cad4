"""What every cog shares: showing an answer, and Discord's side of coming to a match."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

import discord
from discord import Interaction
from discord.ext import commands

from bot.delivery.interactions.answers import clicked_privately, editable_public_message
from bot.delivery.interactions.channel_check import moving_problem
from bot.delivery.interactions.context import caller_of, server_of
from bot.delivery.interactions.replies import tell
from bot.delivery.services import Services
from bot.model.match import COMPUTER, NO_SERVER
from bot.model.match_view import VisibleMatch
from bot.model.preferences import Preferences, ServerSettings
from bot.screens.parts import Screen
from bot.screens.phrases import WAKING

T = TypeVar("T")
_PATIENCE = 8
"""Seconds after which a player is told why the computer is slow."""


class Cog(commands.Cog):
    def __init__(self, bot: commands.AutoShardedBot, services: Services) -> None:
        self.bot, self.services = bot, services
        self.core, self.panels = services.core, services.panels

    async def show(
        self, interaction: Interaction, screen: Screen, at_rest: Screen | None = None
    ) -> None:
        await self.services.replies.show(interaction, screen, at_rest)

    def player_id(self, user: discord.abc.Snowflake) -> int:
        return COMPUTER if self.bot.user and user.id == self.bot.user.id else user.id

    async def server(self, interaction: Interaction) -> ServerSettings:
        """Return the server's settings, or outside a server the defaults."""
        return await self.core.directory.server(server_of(interaction) or NO_SERVER)

    async def player(self, interaction: Interaction) -> Preferences:
        return await self.core.directory.player(interaction.user.id)

    async def find_match(
        self, interaction: Interaction, match_id: int, fresh: bool = False
    ) -> VisibleMatch:
        """Return the match that a control names, and let its public messages use the click."""
        in_public = interaction.message is not None and not clicked_privately(interaction)
        match = await self.core.views.match(caller_of(interaction), match_id, fresh or in_public)
        editable = editable_public_message(interaction)
        if match.by_token or editable or self.services.boards.seeks_token(match):
            self.services.boards.use_token(match, interaction, editable)
        if in_public:
            await self.services.boards.clicked(match, interaction)
        self.services.boards.visited(match, interaction.user.id)
        return match

    async def come_to_match(
        self, interaction: Interaction, match_id: int, fresh: bool = False
    ) -> None:
        """Note that a player has come. A board that lost its channel moves here if it can."""
        match, caller = await self.find_match(interaction, match_id, fresh), caller_of(interaction)
        await self.core.play.attend(caller, match_id)
        lost = match.active and match.channel_id is None
        if lost and not await moving_problem(interaction, match, await self.server(interaction)):
            await self.core.play.move_here(caller, match_id)
        else:
            self.services.boards.redraw_if_behind(match)

    def when_ready(
        self,
        interaction: Interaction,
        thought: asyncio.Future[T],
        then: Callable[[T], Awaitable[None]],
    ) -> None:
        """Go on when the computer has an answer, without holding the interaction's task open."""

        async def resume() -> None:
            async with self.services.replies.handling(interaction):
                await then(thought.result())

        async def explain_the_wait() -> None:
            await self.core.clock.sleep(_PATIENCE)
            async with self.services.replies.handling(interaction):
                await tell(interaction, WAKING)

        thought.add_done_callback(lambda _: self.core.background.start(resume()))
        if self.core.computer.worker.is_starting:
            explaining = self.core.background.start(explain_the_wait())
            thought.add_done_callback(lambda _: explaining.cancel())
