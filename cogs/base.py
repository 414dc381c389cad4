"""What every cog shares: acknowledging, and finding the match that someone means."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Coroutine
from functools import wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

import discord
from discord import Interaction
from discord.ext import commands

from bot.delivery import permissions
from bot.delivery.replies import acknowledge
from bot.matches import lifecycle
from bot.matches.limits import Refusal
from bot.screens import admin
from bot.screens.parts import Screen
from bot.screens.words import quoted
from bot.services import Services
from bot.store.rows import COMPUTER, Match, Server, Status, Table

P = ParamSpec("P")
T = TypeVar("T")
C = TypeVar("C", bound="Cog")
H = TypeVar("H", bound=Callable[..., Awaitable[None]])
Command = Callable[Concatenate[C, Interaction, P], Coroutine[Any, Any, None]]


class Route(NamedTuple):
    verb: str
    new_message: bool | None


def on_click(verb: str, *, new_message: bool | None = False) -> Callable[[H], H]:
    """Marks the handler of a control's verb; the id's other parts become its arguments.

    With `new_message` it answers in a new private message, without it in the clicked one,
    and with None it acknowledges for itself.
    """

    def mark(handler: H) -> H:
        handler.route = Route(verb, new_message)  # type: ignore[attr-defined]
        return handler

    return mark


def privately(command: Command[C, P]) -> Command[C, P]:
    """Acknowledges a slash command at once, and turns its errors into replies."""

    @wraps(command)
    async def answered(
        self: C, interaction: Interaction, /, *args: P.args, **kwargs: P.kwargs
    ) -> None:
        async with self.services.replies.guarding(interaction):
            await acknowledge(interaction, new_message=True)
            await command(self, interaction, *args, **kwargs)

    return answered


def guild_of(interaction: Interaction) -> int:
    if interaction.guild_id is None:
        raise Refusal("Hanamikoji is played in servers. Use this command in one.")
    return interaction.guild_id


def picked(interaction: Interaction) -> list[str]:
    """What was chosen in a menu."""
    values: list[str] = dict(interaction.data or {}).get("values", [])  # type: ignore[assignment]
    return values


def match_number(typed: str) -> int:
    found = re.match(r"(?:match)?\s*#?\s*([0-9]{1,15})(?!\w)", typed.strip().lower())
    if not found:
        raise Refusal(
            f"{quoted(typed)} is not a match number. Pick a suggestion, or type one like 12."
        )
    return int(found[1])


class Cog(commands.Cog):
    def __init__(self, bot: commands.AutoShardedBot, services: Services) -> None:
        self.bot, self.services = bot, services
        self.referee, self.panels = services.referee, services.panels

    async def show(self, interaction: Interaction, screen: Screen) -> None:
        await self.services.replies.show(interaction, screen)

    def player_id(self, user: discord.abc.Snowflake) -> int:
        return COMPUTER if self.bot.user and user.id == self.bot.user.id else user.id

    async def table(self, interaction: Interaction, match_id: int, fresh: bool = False) -> Table:
        return await self.referee.table(match_id, guild_of(interaction), fresh)

    async def sit_down(self, interaction: Interaction, match_id: int, fresh: bool = False) -> Table:
        """A player comes to their match: their ping waits, and its board gets another chance."""
        table = await self.table(interaction, match_id, fresh)
        lifecycle.seated(table, interaction.user.id)
        self.referee.touch(match_id, interaction.user.id)
        homeless = table.match.channel_id is None
        if homeless and not await self.unwelcoming(interaction, table.match):
            return await self.referee.relocate(match_id, interaction.channel_id)
        self.services.boards.check(table.match)
        return table

    async def candidates(self, interaction: Interaction) -> tuple[list[Table], bool]:
        """The caller's running matches in this channel; failing that, elsewhere in the server."""
        running = await self.referee.tables_of(
            interaction.user.id, guild_of(interaction), Status.RUNNING
        )
        if not running:
            raise Refusal("You have no match running in this server. Start one with `/challenge`.")
        here = [table for table in running if self.is_here(interaction, table.match)]
        return here or running, bool(here)

    def is_here(self, interaction: Interaction, match: Match) -> bool:
        """In this channel, or in the thread that the bot opened for it here."""
        thread = interaction.guild and interaction.guild.get_thread(match.channel_id or 0)
        ours = thread and self.bot.user and thread.owner_id == self.bot.user.id
        return interaction.channel_id in (match.channel_id, thread and ours and thread.parent_id)

    async def unwelcoming(self, interaction: Interaction, match: Match) -> str | None:
        """Why a match cannot move to this channel: nobody may lose on time to unseen pings."""
        server = await self.services.directory.server(match.guild_id)
        # A board in words is better than none.
        if problem := self.unfit(interaction, server, pictures=match.channel_id is not None):
            return problem
        (other,) = {match.challenger_id, match.opponent_id or COMPUTER} - {interaction.user.id}
        if other == COMPUTER or await permissions.can_see(interaction, other):
            return None
        return (
            f"<@{other}> may not see this channel, so the board stays put. `/hand` works anywhere."
        )

    def unfit(
        self,
        interaction: Interaction,
        server: Server,
        new_thread: bool = False,
        pictures: bool = True,
    ) -> str | None:
        """Why no board can stand where this interaction happened, if none can."""
        places = {interaction.channel_id, getattr(interaction.channel, "parent_id", None)}
        if server.channels and places.isdisjoint(server.channels):
            return admin.wrong_channel(server)
        lacking = permissions.lacking(interaction, new_thread, pictures)
        return admin.missing_permissions(lacking, interaction.channel_id or 0) if lacking else None

    def once_thought(
        self,
        interaction: Interaction,
        thought: asyncio.Future[T],
        then: Callable[[T], Awaitable[None]],
    ) -> None:
        """Goes on when the computer has an answer, without holding the interaction's task open."""

        async def resume() -> None:
            async with self.services.replies.guarding(interaction):
                await then(thought.result())

        thought.add_done_callback(lambda _: self.services.background.start(resume()))
