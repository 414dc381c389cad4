"""/settings, for members with Manage Server."""

from dataclasses import replace

from discord import Interaction, app_commands
from discord.app_commands import Choice
from discord.ext import commands

from bot.app.moderation import Preview
from bot.delivery.features.channel_test import ChannelTest
from bot.delivery.interactions.channel_check import channel_problem
from bot.delivery.interactions.context import caller_of
from bot.delivery.services import Services
from bot.engine.pieces import Rules
from bot.model.match import Pace, Status
from bot.model.preferences import ServerSettings
from bot.model.refusals import UNKNOWN_CONTROL, Refusal
from bot.screens import admin, channel_test, tournament_news
from bot.screens.parts import Screen, screen
from bot.screens.personal import AS_IN_DISCORD
from bot.screens.phrases import sentences
from bot.words import LANGUAGES, lazy_text, say
from cogs import suggestions
from cogs.base import Cog
from cogs.handlers import on_click, privately, suggesting
from cogs.options import managed_guild, match_number, picked, picked_ids, wants_thread

_CAN_BE_ENDED = (Status.RUNNING, Status.FINISHED)
_ON_THE_EVENTS_PAGE = ("anyone_organises", "organiser_role_id", "puzzle_channel_id")


def _settings(interaction: Interaction, server: ServerSettings) -> Screen:
    """Build the settings screen without deleted channels and roles, which a menu refuses."""
    guild = interaction.guild
    channels = [channel for channel in server.channels if guild and guild.get_channel(channel)]
    role = guild and guild.get_role(server.role_id or 0)
    cannot_ping = role and not role.mentionable and not interaction.app_permissions.mention_everyone
    notice = say("I cannot ping that role until its settings allow anyone to mention it.")
    server = replace(server, role_id=role.id if role else None)
    return admin.settings(server, channels, notice if cannot_ping else None)


def _events_page(interaction: Interaction, server: ServerSettings) -> Screen:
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


def _confirmation(preview: Preview) -> Screen:
    effect = tournament_news.void_effect(*preview.tournament) if preview.tournament else None
    return admin.confirm_cancel_or_void(preview.match, effect, preview.effect_stamp)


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
                interaction, _settings(interaction, await self.core.directory.server(guild_id))
            )
            return
        found = await self.core.moderation.preview(caller_of(interaction), match_number(match))
        if isinstance(found, Preview):
            await self.show(interaction, _confirmation(found))
        else:
            done = sentences([found.args[0], say("Nobody can play it, so it is cancelled.")])
            await self.show(interaction, screen(done))

    @settings.autocomplete("match")
    @suggesting
    async def suggest(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        guild_id, latest = managed_guild(interaction), []
        for status in _CAN_BE_ENDED:
            latest += await self.core.archive.latest(guild_id, status, suggestions.MOST)
        labels = await suggestions.labelled(self.services, guild_id, latest)
        return await suggestions.suggested(self.services, guild_id, typed, labels, _CAN_BE_ENDED)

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
        server = await self.core.directory.change_server(guild_id, **{name: value})
        if name == "language":
            await self.services.boards.redraw_server(guild_id)
        self.core.reschedule(guild_id)
        page = _events_page if name in _ON_THE_EVENTS_PAGE else _settings
        await self.show(interaction, page(interaction, server))

    @on_click("club", new_message=True)
    async def open_events_page(self, interaction: Interaction) -> None:
        await self.show(
            interaction,
            _events_page(interaction, await self.core.directory.server(managed_guild(interaction))),
        )

    @on_click("strike")
    async def cancel_or_void(
        self,
        interaction: Interaction,
        match_id: int,
        status: str,
        stamp: int | None = None,
        effect_stamp: int | None = None,
    ) -> None:
        managed_guild(interaction)
        if status not in tuple(Status):
            raise Refusal(UNKNOWN_CONTROL)
        now = await self.core.moderation.cancel_or_void(
            caller_of(interaction), match_id, Status(status), stamp, effect_stamp
        )
        if isinstance(now, Preview):
            await self.show(interaction, _confirmation(now))
        else:
            done = say("Match #{match} is {status}.", match=match_id, status=now.label)
            await self.show(interaction, screen(done))

    @on_click("test-channel", new_message=True)
    async def test_channel(self, interaction: Interaction) -> None:
        guild_id, services = managed_guild(interaction), self.services
        if guild_id in self._testing:
            raise Refusal(lazy_text("A test is under way in this server. Wait for its report."))
        self._testing.add(guild_id)
        try:
            server = await services.core.directory.server(guild_id)
            advice = await channel_problem(interaction, server, wants_thread(interaction, server))
            await self.show(interaction, screen(say("Testing this channel…")))
            test = ChannelTest(interaction, services.channels, services.sender)
            steps = await test.run()
        finally:
            self._testing.discard(guild_id)
        report = channel_test.report(
            interaction.channel_id or 0, steps, advice, test.keeps_pictures
        )
        await self.show(interaction, report)
