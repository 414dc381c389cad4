"""What every cog shares: acknowledging, and finding the match that someone means."""

import asyncio
import re
import unicodedata
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

import discord
from discord import Interaction, app_commands
from discord.app_commands import Choice
from discord.ext import commands

from bot.delivery import sights
from bot.delivery.interactions.answers import clicked_privately, editable_public_message
from bot.delivery.interactions.context import forces_privacy, place_of, server_of
from bot.delivery.services import Services
from bot.delivery.transport import permissions
from bot.engine.game import Game
from bot.engine.pieces import Rules
from bot.matches import access, lifecycle
from bot.model.match import COMPUTER, LADDERS_OUTSIDE_SERVERS, NO_SERVER, Match, Pace, Status
from bot.model.match_state import MatchState
from bot.model.preferences import ServerSettings
from bot.model.refusals import Refusal
from bot.screens import admin, my_matches
from bot.screens.commands import CHOICES
from bot.screens.match_display import MatchDisplay
from bot.screens.parts import Screen
from bot.screens.phrases import quoted
from bot.store.formats import StoreError
from bot.words import lazy_text, say, using_language

P = ParamSpec("P")
T = TypeVar("T")
C = TypeVar("C", bound="Cog")
H = TypeVar("H", bound=Callable[..., Awaitable[None]])
Command = Callable[Concatenate[C, Interaction, P], Coroutine[Any, Any, None]]
Suggest = Callable[[C, Interaction, str], Coroutine[Any, Any, list[Choice[str]]]]

_RECENT_RESULTS = 3
_MATCH_NUMBER = re.compile(
    r"(?:match)?\s*#?\s*([0-9]{1,3}(?:[,. '’][0-9]{3}){1,4}|[0-9]{1,15})(?!\w)\D*"
)


class Route(NamedTuple):
    verb: str
    new_message: bool | None
    in_place: bool = False
    aliases: tuple[str, ...] = ()


def on_click(
    verb: str, *aliases: str, new_message: bool | None = False, in_place: bool = False
) -> Callable[[H], H]:
    """Marks the handler of a control's verb; the id's other parts become its arguments.

    A verb of two parts, such as "play:lesson", comes before its first part alone.

    With `new_message` it answers in a new private message, without it in the clicked one,
    and with None it acknowledges for itself. With `in_place` the redrawn panel is the answer.
    """

    def mark(handler: H) -> H:
        handler.route = Route(verb, new_message, in_place, aliases)  # type: ignore[attr-defined]
        return handler

    return mark


def privately(command: Command[C, P]) -> Command[C, P]:
    """Acknowledges a slash command at once, and turns its errors into replies."""

    @wraps(command)
    async def answered(
        self: C, interaction: Interaction, /, *args: P.args, **kwargs: P.kwargs
    ) -> None:
        async with self.services.replies.handling(interaction, new_message=True):
            await command(self, interaction, *args, **kwargs)

    return answered


def suggesting(suggest: Suggest[C]) -> Suggest[C]:
    """Suggests in the player's language. What would be a refusal is no suggestion."""

    @wraps(suggest)
    async def answered(self: C, interaction: Interaction, typed: str) -> list[Choice[str]]:
        with using_language(await self.services.replies.language(interaction)):
            try:
                return await suggest(self, interaction, typed)
            except (Refusal, StoreError):
                return []

    return answered


def choices(option: str, values: Iterable[str]) -> list[Choice[str]]:
    return [Choice(name=CHOICES[option](value), value=str(value)) for value in values]


def taking_terms(command: T) -> T:
    """Describes a command's `rules` and `pace`, which `terms_of` reads."""
    described = app_commands.describe(
        rules="Which rule set. The server's default if left out",
        pace="How long each move may take. The server's default if left out",
    )
    offered = app_commands.choices(rules=choices("rules", Rules), pace=choices("pace", Pace))
    return described(offered(command))


def terms_of(server: ServerSettings, rules: str | None, pace: str | None) -> tuple[Rules, Pace]:
    return Rules(rules or server.rules), Pace(pace or server.pace)


def guild_of(interaction: Interaction) -> int:
    if (guild_id := server_of(interaction)) is None:
        raise Refusal(lazy_text("That works only in a server that has added me."))
    return guild_id


def is_admin(interaction: Interaction) -> bool:
    """Checked on every click: a server can open a command to others, and roles change."""
    return interaction.permissions.manage_guild or interaction.permissions.administrator


def managed_guild(interaction: Interaction) -> int:
    if not is_admin(interaction):
        raise Refusal(lazy_text("That needs the **Manage Server** permission. Ask an admin."))
    return guild_of(interaction)


def picked(interaction: Interaction) -> list[str]:
    """What was chosen in a menu."""
    values: list[str] = dict(interaction.data or {}).get("values", [])  # type: ignore[assignment]
    return values


def picked_ids(interaction: Interaction) -> tuple[int, ...]:
    """The members or channels that were chosen in a menu of them."""
    numbers = {int(value) for value in picked(interaction) if re.fullmatch("[0-9]{1,19}", value)}
    return tuple(sorted(number for number in numbers if number < 2**63))


def wants_thread(interaction: Interaction, server: ServerSettings) -> bool:
    return server.threads and getattr(interaction.channel, "type", None) is discord.ChannelType.text


def match_number(typed: str) -> int:
    """The one number in a text such as "match #1,234", or in a suggestion's label."""
    text = unicodedata.normalize("NFKC", typed).lower().partition("·")[0].strip()
    found = _MATCH_NUMBER.fullmatch(text)
    if not found:
        raise Refusal(
            lazy_text(
                "{typed} is not a match number. Pick a suggestion, or type one like 12.",
                typed=quoted(typed),
            )
        )
    return int(re.sub(r"\D", "", found[1]))


class Cog(commands.Cog):
    def __init__(self, bot: commands.AutoShardedBot, services: Services) -> None:
        self.bot, self.services = bot, services
        self.referee, self.panels = services.referee, services.panels

    async def show(
        self, interaction: Interaction, screen: Screen, at_rest: Screen | None = None
    ) -> None:
        await self.services.replies.show(interaction, screen, at_rest)

    def player_id(self, user: discord.abc.Snowflake) -> int:
        return COMPUTER if self.bot.user and user.id == self.bot.user.id else user.id

    async def table(
        self, interaction: Interaction, match_id: int, fresh: bool = False
    ) -> MatchState:
        """As the caller may see it from there. A click on one of its public messages mends them."""
        in_public = interaction.message is not None and not clicked_privately(interaction)
        here, side = place_of(interaction), None
        with suppress(Refusal):
            table = await self.referee.table(match_id, fresh=fresh or in_public)
            side = access.side_for(table.match, interaction.user.id, here)
        if side is None:
            raise access.no_such_match(match_id, here.guild_id != NO_SERVER)
        table = await self.services.directory.seen(table, side)
        if table.match.by_token:
            self.services.boards.use_token(
                table.match, interaction, editable_public_message(interaction)
            )
        if in_public:
            await self.services.boards.clicked(table.match, interaction)
        return table

    async def my_tables(self, interaction: Interaction, status: Status) -> list[MatchState]:
        """In a server, its own and those that belong to none. Outside, all."""
        user_id, directory = interaction.user.id, self.services.directory
        tables = await self.referee.tables_of(
            user_id, server_of(interaction), status, LADDERS_OUTSIDE_SERVERS
        )
        return [await directory.seen_by(table, user_id) for table in tables]

    async def server(self, interaction: Interaction) -> ServerSettings:
        """Outside a server, the default settings."""
        return await self.services.directory.server(server_of(interaction) or NO_SERVER)

    async def sight(self, interaction: Interaction, table: MatchState) -> MatchDisplay:
        seat = table.match.seat_of(interaction.user.id)
        return await sights.sight_of(self.services.directory, table, seat)

    async def finished(self, interaction: Interaction, match_id: int) -> tuple[MatchState, Game]:
        table = await self.table(interaction, match_id, fresh=True)
        if table.match.active:
            raise Refusal(
                lazy_text(
                    "Match #{match} is not over, so its cards are still secret. Try later.",
                    match=match_id,
                )
            )
        if table.match.status is not Status.FINISHED or table.game is None:
            raise Refusal(
                lazy_text(
                    "Match #{match} was {status}. `/history` lists finished ones.",
                    match=match_id,
                    status=table.match.status.label,
                )
            )
        return table, table.game

    async def sit_down(
        self, interaction: Interaction, match_id: int, fresh: bool = False
    ) -> MatchState:
        """A player comes to their match: their ping waits, and its board gets another chance."""
        table = await self.table(interaction, match_id, fresh)
        lifecycle.game_and_seat(table, interaction.user.id)
        self.referee.touch(match_id, interaction.user.id)
        await self.note_locales(interaction)
        if table.game and table.game.ply == 0:
            await self.services.director.note_attendance(table.match, interaction.user.id)
        homeless = table.match.active and table.match.channel_id is None
        if homeless and not await self.unwelcoming(interaction, table.match):
            here, side = place_of(interaction), table.match.side
            table = await self.referee.move_to_channel(
                match_id, here.channel_id, side, here.guild_id
            )
            return await self.services.directory.seen(table, side)
        self.services.boards.redraw_if_behind(table.match)
        return table

    async def take_up(self, interaction: Interaction, match_id: int) -> None:
        """Accepts a challenge, from its own message or from a list."""
        match = (await self.table(interaction, match_id)).match
        here = match.status is Status.WAITING and match.channel_id == interaction.channel_id
        # The challenge was allowed here when it was made; only permissions can have changed.
        if here and (
            problem := await self.unusable(interaction, ServerSettings(match.place.guild_id))
        ):
            raise Refusal(problem)
        if match.opponent_id in (None, interaction.user.id):
            await self.note_locales(interaction)
        await self.referee.accept(match_id, interaction.user.id)

    async def note_locales(self, interaction: Interaction) -> None:
        """Only of those who play, so that nothing is stored about onlookers."""
        locale = interaction.guild_locale
        await self.services.directory.note_locales(
            interaction.user.id,
            str(interaction.locale),
            server_of(interaction) or NO_SERVER,
            locale and str(locale),
        )

    async def candidates(
        self, interaction: Interaction, fits: Callable[[Match], bool] = lambda _match: True
    ) -> tuple[list[MatchState], bool]:
        """The caller's running matches in this channel; failing that, elsewhere in the server."""
        running = [t for t in await self.my_tables(interaction, Status.RUNNING) if fits(t.match)]
        if not running and server_of(interaction) is None:
            raise Refusal(
                lazy_text("You have no match running. `/find` or `/challenge` starts one.")
            )
        if not running:
            raise Refusal(
                lazy_text("You have no match running in this server. Start one with `/challenge`.")
            )
        here = [table for table in running if self.is_here(interaction, table.match)]
        return here or running, bool(here)

    def is_here(self, interaction: Interaction, match: Match) -> bool:
        """In this channel, or in the thread that the bot opened for it here."""
        thread = interaction.guild and interaction.guild.get_thread(match.channel_id or 0)
        ours = thread and self.bot.user and thread.owner_id == self.bot.user.id
        return interaction.channel_id in (match.channel_id, thread and ours and thread.parent_id)

    async def unwelcoming(self, interaction: Interaction, match: Match) -> str | None:
        """Why a match cannot move to this channel: nobody may lose on time to unseen pings."""
        server = await self.server(interaction)
        if not access.board_may_be_here(match, place_of(interaction), server):
            return say("This match’s board cannot stand here. `/hand` works anywhere.")
        # A board in words is better than none.
        if problem := await self.unusable(
            interaction, server, pictures=match.channel_id is not None
        ):
            return problem
        (other,) = {match.challenger_id, match.opponent_id or COMPUTER} - {interaction.user.id}
        if other not in match.audience or await permissions.can_see(interaction, other):
            return None
        return say(
            "{player} may not see this channel, so the board stays put. `/hand` works anywhere.",
            player=f"<@{other}>",
        )

    async def unusable(
        self,
        interaction: Interaction,
        server: ServerSettings,
        new_thread: bool = False,
        pictures: bool = True,
    ) -> str | None:
        """As `unfit`, and with what only asking Discord can tell."""
        if problem := self.unfit(interaction, server, new_thread, pictures):
            return problem
        entered = server_of(interaction) is None or await permissions.can_enter(interaction.channel)
        return None if entered else admin.NOT_IN_THREAD

    def unfit(
        self,
        interaction: Interaction,
        server: ServerSettings,
        new_thread: bool = False,
        pictures: bool = True,
    ) -> str | None:
        """Why no board can stand where this interaction happened, if none can."""
        if server_of(interaction) is None:
            return admin.FORCED_PRIVATE if forces_privacy(interaction) else None
        guild = self.bot.get_guild(server.guild_id)
        if guild is None:  # The profile's Add App can install commands alone.
            return admin.not_a_member(permissions.invite_link(interaction.application_id))
        if getattr(interaction.channel, "locked", False):
            return admin.LOCKED_THREAD
        places = {interaction.channel_id, getattr(interaction.channel, "parent_id", None)}
        if server.channels and places.isdisjoint(server.channels):
            existing = tuple(filter(guild.get_channel, server.channels))
            return admin.wrong_channel(replace(server, channels=existing))
        lacking = permissions.missing_for_board(interaction, new_thread, pictures)
        return admin.missing_permissions(lacking, interaction.channel_id or 0) if lacking else None

    async def list_matches(self, interaction: Interaction, notice: str | None = None) -> None:
        await self.show(
            interaction, await self.my_matches(interaction, notice), my_matches.at_rest()
        )

    async def my_matches(self, interaction: Interaction, notice: str | None = None) -> Screen:
        user_id, guild_id = interaction.user.id, server_of(interaction)
        running = await self.my_tables(interaction, Status.RUNNING)
        waiting = await self.my_tables(interaction, Status.WAITING)
        lobby = await self.services.finder.status(user_id)
        recent = await self.services.archive.latest_of(guild_id, user_id, _RECENT_RESULTS)
        mine = [sights.mine(table, user_id) for table in running]
        cancelled = await self.services.archive.cancelled_lately(guild_id, user_id)
        offers = [table.match for table in waiting]
        return my_matches.listing(
            user_id,
            mine,
            offers,
            recent,
            notice,
            cancelled[-_RECENT_RESULTS:],
            lobby.search if lobby else None,
        )

    def once_thought(
        self,
        interaction: Interaction,
        thought: asyncio.Future[T],
        then: Callable[[T], Awaitable[None]],
    ) -> None:
        """Goes on when the computer has an answer, without holding the interaction's task open."""

        async def resume() -> None:
            async with self.services.replies.handling(interaction):
                await then(thought.result())

        thought.add_done_callback(lambda _: self.services.background.start(resume()))
