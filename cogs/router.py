"""Sends each click to its handler, by the id of what was clicked.

Controls hold no state, so they work after any restart. This listens to every interaction,
because discord.py's own dispatch drops a click whose control has since left its message,
and the player would see only "This interaction failed".
"""

import inspect
import re
from collections import ChainMap
from collections.abc import Awaitable, Callable, Iterable

import discord
from discord.ext import commands

from bot.delivery.services import Services
from bot.model.refusals import UNKNOWN_CONTROL, Refusal
from bot.screens.parts import PREFIX
from cogs.base import Cog
from cogs.handlers import Route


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
