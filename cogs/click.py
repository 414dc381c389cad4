"""A click or a command, as its handler gets it: who made it, where, and how to answer."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

import discord

from bot.delivery import interactions, permissions
from bot.delivery.replies import tell
from bot.delivery.services import Services
from bot.model.match_view import VisibleMatch
from bot.model.preferences import Preferences, ServerSettings
from bot.model.refusals import Refusal
from bot.screens import admin
from bot.screens.parts import Screen
from bot.screens.phrases import WAKING

T = TypeVar("T")
_PATIENCE = 8
"""Seconds after which a player is told why the computer is slow."""


class Click:
    def __init__(self, interaction: discord.Interaction, services: Services) -> None:
        self.interaction, self.services, self.core = interaction, services, services.core
        self.caller = interactions.caller_of(interaction)
        self.user_id, self.server_id = self.caller.user_id, self.caller.server_id
        self.message = interactions.clicked(interaction)
        self.in_private = interactions.clicked_privately(interaction)
        self.picked: list[str] = dict(interaction.data or {}).get("values", [])  # type: ignore[assignment]
        """The values that were chosen in a menu."""
        self.choice = "".join(self.picked)
        self.tell = partial(tell, interaction)
        self.acknowledge = partial(interactions.acknowledge, interaction)

    @property
    def picked_ids(self) -> tuple[int, ...]:
        """The ids of the members, roles or channels that were chosen in a menu."""
        numbers = {int(value) for value in self.picked if re.fullmatch("[0-9]{1,19}", value)}
        return tuple(sorted(number for number in numbers if number < 2**63))

    async def show(self, screen: Screen, at_rest: Screen | None = None) -> None:
        await self.services.replies.show(self.interaction, screen, at_rest)

    async def server(self) -> ServerSettings:
        """Return the server's settings, or outside a server the defaults."""
        return await self.core.directory.server(self.caller.place.guild_id)

    async def player(self) -> Preferences:
        return await self.core.directory.player(self.user_id)

    async def require_usable(self, new_thread: bool = False) -> None:
        """Refuse unless a board could stand here."""
        await permissions.require_usable(self.interaction, await self.server(), new_thread)

    def require_files(self) -> None:
        if not self.interaction.app_permissions.attach_files:
            here = self.interaction.channel_id or 0
            raise Refusal(admin.missing_permissions(["attach_files"], here))

    async def find_match(self, match_id: int, fresh: bool = False) -> VisibleMatch:
        """Return the match that a control names, and let its public messages use the click."""
        interaction, boards = self.interaction, self.services.boards
        in_public = self.message is not None and not self.in_private
        match = await self.core.views.match(self.caller, match_id, fresh or in_public)
        editable = interactions.editable_public_message(interaction)
        if match.by_token or editable or boards.seeks_token(match):
            boards.use_token(match, interaction, editable)
        if in_public:
            await boards.clicked(match, interaction)
        boards.visited(match, self.user_id)
        return match

    async def come_to_match(self, match_id: int, fresh: bool = False) -> None:
        """Note that a player has come. A board that lost its channel moves here if it can."""
        match, server = await self.find_match(match_id, fresh), await self.server()
        await self.core.play.attend(self.caller, match_id)
        lost = match.active and match.channel_id is None
        if lost and not await permissions.moving_problem(self.interaction, match, server):
            await self.core.play.move_here(self.caller, match_id)
        else:
            self.services.boards.redraw_if_behind(match)

    def show_when_ready(self, thought: asyncio.Future[T], draw: Callable[[T], Screen]) -> None:
        self.when_ready(thought, lambda answer: self.show(draw(answer)))

    def when_ready(self, thought: asyncio.Future[T], then: Callable[[T], Awaitable[None]]) -> None:
        """Go on when the computer has an answer, without holding the interaction's task open."""

        async def resume() -> None:
            async with self.services.replies.handling(self.interaction):
                await then(thought.result())

        async def explain_the_wait() -> None:
            await self.core.clock.sleep(_PATIENCE)
            async with self.services.replies.handling(self.interaction):
                await self.tell(WAKING)

        thought.add_done_callback(lambda _: self.core.background.start(resume()))
        if self.core.computer.worker.is_starting:
            explaining = self.core.background.start(explain_the_wait())
            thought.add_done_callback(lambda _: explaining.cancel())
