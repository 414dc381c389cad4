"""What every cog shares: its base class, its decorators, and the router of clicks.

Controls hold no state, so they work after any restart. This listens to every interaction,
because discord.py's own dispatch drops a click whose control has since left its message,
and the player would see only "This interaction failed".
"""

import inspect
import re
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from enum import EnumType
from functools import wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

import discord
from discord import Interaction
from discord.app_commands import Choice
from discord.ext import commands

from bot.delivery.services import Services
from bot.model.match import COMPUTER
from bot.model.refusals import UNKNOWN_CONTROL, Refusal
from bot.screens.parts import PREFIX
from bot.store.formats import StoreError
from bot.words import using_language
from cogs.click import Click

P = ParamSpec("P")
Handler = Callable[..., Awaitable[None]]
H = TypeVar("H", bound=Handler)
Source = TypeVar("Source", Click, Interaction)


class Cog(commands.Cog):
    def __init__(self, bot: commands.AutoShardedBot, services: Services) -> None:
        self.bot, self.services = bot, services
        self.core, self.panels = services.core, services.panels

    def player_id(self, user: discord.abc.Snowflake) -> int:
        return COMPUTER if self.bot.user and user.id == self.bot.user.id else user.id


C = TypeVar("C", bound=Cog)
Command = Callable[Concatenate[C, Source, P], Coroutine[Any, Any, None]]
Suggest = Callable[[C, Source, str], Coroutine[Any, Any, list[Choice[str]]]]


class Route(NamedTuple):
    verb: str
    new_message: bool | None
    in_place: bool = False


def on_click(
    verb: str, *, new_message: bool | None = False, in_place: bool = False
) -> Callable[[H], H]:
    """Mark the handler of controls whose id is `hk:verb:…`. The rest are its arguments.

    A handler may have several marks. A verb of two parts, such as "play:lesson", comes before
    its first part alone.

    With `new_message` it answers in a new private message, without it in the clicked one,
    and with None it acknowledges for itself. With `in_place` the redrawn panel is the answer.
    """

    def mark(handler: H) -> H:
        vars(handler).setdefault("routes", []).append(Route(verb, new_message, in_place))
        return handler

    return mark


def privately(
    command: Command[C, Click, P], new_message: bool | None = True
) -> Command[C, Interaction, P]:
    """Acknowledge a slash command privately at once, and turn its errors into replies."""

    @wraps(command)
    async def answered(
        self: C, interaction: Interaction, /, *args: P.args, **kwargs: P.kwargs
    ) -> None:
        async with self.services.replies.handling(interaction, new_message):
            await command(self, Click(interaction, self.services), *args, **kwargs)

    return answered


def publicly(command: Command[C, Click, P]) -> Command[C, Interaction, P]:
    """As `privately`, for a command that sends its own first response."""
    return privately(command, None)


def suggesting(suggest: Suggest[C, Click]) -> Suggest[C, Interaction]:
    """Run an autocomplete in the player's language. If it is refused, suggest nothing."""

    @wraps(suggest)
    async def answered(self: C, interaction: Interaction, typed: str) -> list[Choice[str]]:
        with using_language(await self.services.replies.language(interaction)):
            try:
                return await suggest(self, Click(interaction, self.services), typed)
            except (Refusal, StoreError):
                return []

    return answered


class Router(commands.Cog):
    def __init__(self, services: Services, cogs: Iterable[Cog]) -> None:
        self._services, self._replies = services, services.replies
        self._handlers: dict[str, tuple[Route, Handler, inspect.Signature]] = {}
        for cog in cogs:
            for name, member in inspect.getmembers(type(cog)):
                for route in getattr(member, "routes", ()):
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
        except (KeyError, TypeError, ValueError):
            async with self._replies.handling(interaction):
                raise Refusal(UNKNOWN_CONTROL) from None
        else:
            async with self._replies.handling(interaction, route.new_message, route.in_place):
                await handler(Click(interaction, self._services), *arguments)


def _arguments(signature: inspect.Signature, parts: list[str]) -> list[int | str]:
    """Convert an id's parts to its handler's types, or raise TypeError or ValueError."""
    _, *given = signature.bind(None, *parts).arguments.items()
    arguments: list[int | str] = []
    for name, part in given:
        kind = signature.parameters[name].annotation
        number = int(part) if re.fullmatch(r"-?[0-9]{1,19}", part) else None
        if number is not None and abs(number) < 2**63 and isinstance(number, kind):
            arguments.append(number)
        elif isinstance(part, kind):
            arguments.append(part)
        elif isinstance(kind, EnumType):
            arguments.append(kind(part))
        else:
            raise ValueError(name)
    return arguments
