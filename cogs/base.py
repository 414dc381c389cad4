"""What every cog shares: its base class, its decorators, and the router of clicks.

Controls hold no state, so they work after any restart. This listens to every interaction,
because discord.py's own dispatch drops a click whose control has since left its message,
and the player would see only "This interaction failed".
"""

import asyncio
import inspect
import re
from collections import ChainMap
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from functools import wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

import discord
from discord import Interaction
from discord.app_commands import Choice
from discord.ext import commands

from bot.delivery.interactions import (
    caller_of,
    clicked_privately,
    editable_public_message,
    server_of,
)
from bot.delivery.permissions import moving_problem
from bot.delivery.replies import tell
from bot.delivery.services import Services
from bot.model.match import COMPUTER, NO_SERVER
from bot.model.match_view import VisibleMatch
from bot.model.preferences import Preferences, ServerSettings
from bot.model.refusals import UNKNOWN_CONTROL, Refusal
from bot.screens.parts import PREFIX, Screen
from bot.screens.phrases import WAKING
from bot.store.formats import StoreError
from bot.words import using_language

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


P = ParamSpec("P")
C = TypeVar("C", bound=Cog)
H = TypeVar("H", bound=Callable[..., Awaitable[None]])
Command = Callable[Concatenate[C, Interaction, P], Coroutine[Any, Any, None]]
Suggest = Callable[[C, Interaction, str], Coroutine[Any, Any, list[Choice[str]]]]


class Route(NamedTuple):
    verb: str
    new_message: bool | None
    in_place: bool = False


def on_click(
    verb: str, *, new_message: bool | None = False, in_place: bool = False
) -> Callable[[H], H]:
    """Mark the handler of controls whose id is `hk:verb:…`. The rest are its arguments.

    A verb of two parts, such as "play:lesson", comes before its first part alone.

    With `new_message` it answers in a new private message, without it in the clicked one,
    and with None it acknowledges for itself. With `in_place` the redrawn panel is the answer.
    """

    def mark(handler: H) -> H:
        handler.route = Route(verb, new_message, in_place)  # type: ignore[attr-defined]
        return handler

    return mark


def privately(command: Command[C, P]) -> Command[C, P]:
    """Acknowledge a slash command privately at once, and turn its errors into replies."""

    @wraps(command)
    async def answered(
        self: C, interaction: Interaction, /, *args: P.args, **kwargs: P.kwargs
    ) -> None:
        async with self.services.replies.handling(interaction, new_message=True):
            await command(self, interaction, *args, **kwargs)

    return answered


def suggesting(suggest: Suggest[C]) -> Suggest[C]:
    """Run an autocomplete in the player's language. If it is refused, suggest nothing."""

    @wraps(suggest)
    async def answered(self: C, interaction: Interaction, typed: str) -> list[Choice[str]]:
        with using_language(await self.services.replies.language(interaction)):
            try:
                return await suggest(self, interaction, typed)
            except (Refusal, StoreError):
                return []

    return answered


class Router(commands.Cog):
    def __init__(self, services: Services, cogs: Iterable[Cog]) -> None:
        self._replies = services.replies
        self._handlers: dict[
            str, tuple[Route, Callable[..., Awaitable[None]], inspect.Signature]
        ] = {}
        for cog in cogs:
            for name, member in ChainMap(*(dict(vars(c)) for c in type(cog).__mro__)).items():
                if route := getattr(member, "route", None):
                    handler = getattr(cog, name)
                    self._handlers[route.verb] = route, handler, inspect.signature(handler)

    @commands.Cog.listener()
    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type is not discord.InteractionType.component:
            return
        custom_id = str(dict(interaction.data or {}).get("custom_id"))
        verb, *parts = custom_id.removeprefix(f"{PREFIX}:").split(":")
        if parts and f"{verb}:{parts[0]}" in self._handlers:
            verb = f"{verb}:{parts.pop(0)}"
        try:
            route, handler, signature = self._handlers[verb]
            arguments = _arguments(signature, parts)
        except (KeyError, TypeError):
            async with self._replies.handling(interaction):
                raise Refusal(UNKNOWN_CONTROL) from None
        else:
            async with self._replies.handling(interaction, route.new_message, route.in_place):
                await handler(interaction, *arguments)


def _arguments(signature: inspect.Signature, parts: list[str]) -> list[int | str]:
    """Convert an id's parts to its handler's types. Raises TypeError if they do not fit."""
    _, *given = signature.bind(None, *parts).arguments.items()
    arguments: list[int | str] = []
    for name, part in given:
        kind = signature.parameters[name].annotation
        number = int(part) if re.fullmatch(r"-?[0-9]{1,19}", part) else None
        if number is not None and abs(number) < 2**63 and isinstance(number, kind):
            arguments.append(number)
        elif isinstance(part, kind):
            arguments.append(part)
        else:
            raise TypeError(name)
    return arguments
