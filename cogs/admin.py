"""/settings, for members with Manage Server."""

from dataclasses import replace

from discord import Interaction, app_commands
from discord.app_commands import Choice
from discord.ext import commands

from bot.delivery.features.channel_test import ChannelTest
from bot.delivery.interactions.replies import UNKNOWN_CONTROL
from bot.delivery.services import Services
from bot.engine.pieces import Rules
from bot.matches import lifecycle
from bot.model.match import Match, Pace, Status
from bot.model.match_state import MatchState
from bot.model.preferences import ServerSettings
from bot.model.refusals import Refusal
from bot.screens import admin, channel_test, tournament_news
from bot.screens.parts import Screen, screen
from bot.screens.personal import AS_IN_DISCORD
from bot.screens.phrases import sentences
from bot.store.match_log import DamagedMatch
from bot.tournaments import course, rulings
from bot.words import LANGUAGES, lazy_text, say
from cogs import suggestions
from cogs.base import (
    Cog,
    managed_guild,
    match_number,
    on_click,
    picked,
    picked_ids,
    privately,
    suggesting,
    wants_thread,
)

_STRIKABLE = (Status.RUNNING, Status.FINISHED)
_ON_THE_CLUB_PAGE = ("anyone_organises", "organiser_role_id", "puzzle_channel_id")


def _settings(interaction: Interaction, server: ServerSettings) -> Screen:
    """A menu cannot preselect a channel or a role that has been deleted."""
    guild = interaction.guild
    channels = [channel for channel in server.channels if guild and guild.get_channel(channel)]
    role = guild and guild.get_role(server.role_id or 0)
    mute = role and not role.mentionable and not interaction.app_permissions.mention_everyone
    notice = say("I cannot ping that role until its settings allow anyone to mention it.")
    server = replace(server, role_id=role.id if role else None)
    return admin.settings(server, channels, notice if mute else None)


def _club(interaction: Interaction, server: ServerSettings) -> Screen:
    role = interaction.guild and interaction.guild.get_role(server.organiser_role_id or 0)
    channel = interaction.guild and interaction.guild.get_channel(server.puzzle_channel_id or 0)
    role_id, channel_id = (found.id if found else None for found in (role, channel))
    return admin.events_page(
        replace(server, organiser_role_id=role_id, puzzle_channel_id=channel_id)
    )


def _puzzle_channel(interaction: Interaction) -> int | None:
    guild, chosen = interaction.guild, next(iter(picked_ids(interaction)), None)
    if guild and chosen:
        if (channel := guild.get_channel(chosen)) is None:
            raise Refusal(UNKNOWN_CONTROL)
        granted = channel.permissions_for(guild.me)
        if lacking := [
            name for name in ("view_channel", "send_messages") if not getattr(granted, name)
        ]:
            raise Refusal(admin.missing_permissions(lacking, chosen))
    return chosen


class Admin(Cog):
    def __init__(self, bot: commands.AutoShardedBot, services: Services) -> None:
        super().__init__(bot, services)
        self._testing: set[int] = set()

    @app_commands.command()
    @app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)
    @app_commands.allowed_installs(guilds=True, users=False)
    @app_commands.default_permissions(manage_guild=True)
    @app_commands.describe(match="The number of a running match to end, or a finished one to void")
    @privately
    async def settings(
        self, interaction: Interaction, match: app_commands.Range[str, 1, 100] | None = None
    ) -> None:
        """Configure Hanamikoji for this server, or end or void a match."""
        guild_id = managed_guild(interaction)
        if match is None:
            await self.show(
                interaction, _settings(interaction, await self.services.directory.server(guild_id))
            )
            return
        number = match_number(match)
        try:
            table = await self._own_table(interaction, number)
        except DamagedMatch as error:
            if await self.referee.cancel_or_void_damaged(number, guild_id):
                done = screen(
                    sentences([error.args[0], say("Nobody can play it, so it is cancelled.")])
                )
                await self.show(interaction, done)
                return
            table = MatchState(await self._row(guild_id, number, error))
        await self.show(
            interaction, admin.confirm_cancel_or_void(table.match, *await self._effect(table))
        )

    @settings.autocomplete("match")
    @suggesting
    async def suggest(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        guild_id, latest = managed_guild(interaction), []
        for status in _STRIKABLE:
            latest += await self.services.archive.latest(guild_id, status, suggestions.MOST)
        labels = await suggestions.labelled(self.services, guild_id, latest)
        return await suggestions.suggested(self.services, guild_id, typed, labels, _STRIKABLE)

    @on_click("set")
    async def change(self, interaction: Interaction, name: str, _old: object) -> None:
        guild_id, values = managed_guild(interaction), picked(interaction)
        value: object
        match name, values:
            case "rules", [chosen] if chosen in tuple(Rules):
                value = Rules(chosen)
            case "pace", [chosen] if chosen in tuple(Pace):
                value = Pace(chosen)
            case "threads" | "across_servers" | "anyone_organises", [chosen]:
                value = chosen == "on"
            case "role_id" | "organiser_role_id", _:
                if (value := next(iter(picked_ids(interaction)), None)) == guild_id:
                    raise Refusal(
                        lazy_text("That role is everyone. Pick one that members opt in to.")
                    )
            case "language", [chosen] if chosen in (AS_IN_DISCORD, *LANGUAGES):
                value = None if chosen == AS_IN_DISCORD else chosen
            case "channels", _:
                value = picked_ids(interaction)
            case "puzzle_channel_id", _:
                value = _puzzle_channel(interaction)
            case _:
                raise Refusal(UNKNOWN_CONTROL)
        server = await self.services.directory.change_server(guild_id, **{name: value})
        if name == "language":
            await self.services.boards.redraw_server(guild_id)
        self.services.reschedule(guild_id)
        page = _club if name in _ON_THE_CLUB_PAGE else _settings
        await self.show(interaction, page(interaction, server))

    @on_click("club", new_message=True)
    async def club(self, interaction: Interaction) -> None:
        await self.show(
            interaction,
            _club(interaction, await self.services.directory.server(managed_guild(interaction))),
        )

    @on_click("strike")
    async def strike(
        self,
        interaction: Interaction,
        match_id: int,
        status: str,
        stamp: int | None = None,
        effect_stamp: int | None = None,
    ) -> None:
        guild_id = managed_guild(interaction)
        if status not in tuple(Status):
            raise Refusal(UNKNOWN_CONTROL)
        try:
            table = await self._own_table(interaction, match_id)
            if effect_stamp is not None and table.match.status == status:
                effect = await self._effect(table)
                if effect[1] != effect_stamp:
                    await self.show(interaction, admin.confirm_cancel_or_void(table.match, *effect))
                    return
            now = (await self.referee.cancel_or_void(match_id, Status(status), stamp)).match.status
        except DamagedMatch as error:
            lifecycle.require_same_match(await self._row(guild_id, match_id, error), stamp)
            finished = status == Status.FINISHED
            if not await self.referee.cancel_or_void_damaged(match_id, guild_id, finished):
                raise
            now = Status.VOIDED if finished else Status.CANCELLED
        await self.show(
            interaction,
            screen(say("Match #{match} is {status}.", match=match_id, status=now.label)),
        )

    @on_click("test-channel", new_message=True)
    async def test_channel(self, interaction: Interaction) -> None:
        guild_id, services = managed_guild(interaction), self.services
        if guild_id in self._testing:
            raise Refusal(lazy_text("A test is under way in this server. Wait for its report."))
        self._testing.add(guild_id)
        try:
            server = await services.directory.server(guild_id)
            advice = await self.unusable(interaction, server, wants_thread(interaction, server))
            await self.show(interaction, screen(say("Testing this channel…")))
            steps = await ChannelTest(interaction, services.channels, services.sender).run()
        finally:
            self._testing.discard(guild_id)
        await self.show(
            interaction, channel_test.report(interaction.channel_id or 0, steps, advice)
        )

    async def _effect(self, table: MatchState) -> tuple[str | None, int | None]:
        """Return what striking a match out would do to its tournament, in words and as a stamp."""
        struck = lifecycle.cancelled_or_voided(table, self.services.clock.now())  # It may refuse.
        if table.match.tournament_id is None:
            return None, None
        before = await self.services.director.event(table.match.tournament_id)
        after = course.advanced(course.match_ended(before, struck))
        return tournament_news.void_effect(before, after), rulings.stamp(before, after)

    async def _own_table(self, interaction: Interaction, match_id: int) -> MatchState:
        table = await self.table(interaction, match_id, fresh=True)
        if table.match.guild_id != interaction.guild_id:
            raise Refusal(
                lazy_text(
                    "Match #{match} does not count in this server, so admins cannot strike it.",
                    match=match_id,
                )
            )
        return table

    async def _row(self, guild_id: int, match_id: int, damage: DamagedMatch) -> Match:
        match = await self.services.archive.numbered(guild_id, match_id)
        if match is None:
            raise damage
        return match
