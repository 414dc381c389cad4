"""Decorators that make a cog's method the handler of a click, a command or an autocomplete."""

from collections.abc import Awaitable, Callable, Coroutine
from functools import wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from discord import Interaction
from discord.app_commands import Choice

from bot.model.refusals import Refusal
from bot.store.formats import StoreError
from bot.words import using_language
from cogs.base import Cog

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
