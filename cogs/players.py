"""/rules, /preferences, /privacy, and an admin's /settings."""

import asyncio
import json
from dataclasses import replace

from discord import app_commands

from bot.app.moderation import Preview
from bot.delivery.channel_test import ChannelTest
from bot.delivery.permissions import channel_problem
from bot.engine.pieces import Colour, Rules
from bot.finding import screens as finding_screens
from bot.model.match import LADDERS_OUTSIDE_SERVERS, Pace, Status
from bot.model.preferences import ServerSettings
from bot.model.refusals import UNKNOWN_CONTROL, Refusal
from bot.players import screens
from bot.screens import admin, guide
from bot.screens.parts import Download, Screen, screen
from bot.screens.phrases import sentences
from bot.tournaments import news_screens
from bot.words import LANGUAGES, say, using_language
from cogs import options
from cogs.base import Cog, on_click, privately, suggesting
from cogs.click import Click
from cogs.options import match_number, wants_thread

_BOARD_PATIENCE = 5


def _scope(click: Click, scope: str) -> int | None:
    return None if scope == "everywhere" else click.caller.require_server()


_CAN_BE_ENDED = (Status.RUNNING, Status.FINISHED)
_ON_THE_EVENTS_PAGE = ("anyone_organises", "organiser_role_id", "puzzle_channel_id")


def _settings(click: Click, server: ServerSettings) -> Screen:
    """Build the settings screen without deleted channels and roles, which a menu refuses."""
    guild = click.interaction.guild
    channels = [channel for channel in server.channels if guild and guild.get_channel(channel)]
    role = guild and guild.get_role(server.role_id or 0)
    may_ping = not role or role.mentionable or click.interaction.app_permissions.mention_everyone
    notice = say("I cannot ping that role until its settings allow anyone to mention it.")
    server = replace(server, role_id=role.id if role else None)
    return admin.settings(server, channels, None if may_ping else notice)


def _events_page(click: Click, server: ServerSettings) -> Screen:
    guild = click.interaction.guild
    role = guild and guild.get_role(server.organiser_role_id or 0)
    channel = guild and guild.get_channel(server.puzzle_channel_id or 0)
    return admin.events_page(
        server.anyone_organises, role.id if role else None, channel.id if channel else None
    )


def _puzzle_channel(click: Click) -> int | None:
    guild, chosen = click.interaction.guild, next(iter(click.picked_ids), None)
    if guild and chosen:
        if (channel := guild.get_channel(chosen)) is None:
            raise Refusal(UNKNOWN_CONTROL)
        granted = channel.permissions_for(guild.me)
        needed = ("view_channel", "send_messages")
        if lacking := [name for name in needed if not getattr(granted, name)]:
            raise Refusal(admin.missing_permissions(lacking, chosen))
    return chosen


def _confirmation(preview: Preview) -> Screen:
    effect = news_screens.void_effect(*preview.tournament) if preview.tournament else None
    return admin.confirm_cancel_or_void(preview.match, effect, preview.effect_stamp)


class Players(Cog):
    async def cog_load(self) -> None:
        self._testing: set[int] = set()

    @app_commands.command()
    @app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)
    @app_commands.allowed_installs(guilds=True, users=False)
    @app_commands.default_permissions(manage_guild=True)
    @app_commands.describe(match="The number of a running match to end, or a finished one to void")
    @privately
    async def settings(
        self, click: Click, match: app_commands.Range[str, 1, 100] | None = None
    ) -> None:
        """Configure Hanamikoji for this server, or end or void a match."""
        click.caller.require_admin()
        if match is None:
            await click.show(_settings(click, await click.server()))
            return
        found = await self.core.moderation.preview(click.caller, match_number(match))
        if isinstance(found, Preview):
            await click.show(_confirmation(found))
        else:
            done = sentences([found.args[0], say("Nobody can play it, so it is cancelled.")])
            await click.show(screen(done))

    @settings.autocomplete("match")
    @suggesting
    async def suggest(self, click: Click, typed: str) -> list[app_commands.Choice[str]]:
        guild_id, latest = click.caller.require_admin(), []
        for status in _CAN_BE_ENDED:
            latest += await self.core.archive.latest(guild_id, status, options.MOST)
        labels = await options.labelled(self.services, guild_id, latest)
        return await options.suggested(self.services, guild_id, typed, labels, _CAN_BE_ENDED)

    @on_click("set")
    async def change(self, click: Click, name: str, _old: object) -> None:
        guild_id, values = click.caller.require_admin(), click.picked
        value: object
        match name, values:
            case "rules", [chosen] if chosen in tuple(Rules):
                value = Rules(chosen)
            case "pace", [chosen] if chosen in tuple(Pace):
                value = Pace(chosen)
            case "threads" | "across_servers" | "anyone_organises", [chosen]:
                value = chosen == "on"
            case "role_id" | "organiser_role_id", _:
                if (value := next(iter(click.picked_ids), None)) == guild_id:
                    raise Refusal.saying("That role is everyone. Pick one that members opt in to.")
            case "language", [chosen] if chosen in (screens.AS_IN_DISCORD, *LANGUAGES):
                value = None if chosen == screens.AS_IN_DISCORD else chosen
            case "channels", _:
                value = click.picked_ids
            case "puzzle_channel_id", _:
                value = _puzzle_channel(click)
            case _:
                raise Refusal(UNKNOWN_CONTROL)
        server = await self.core.directory.change_server(guild_id, **{name: value})
        if name == "language":
            await self.services.boards.redraw_server(guild_id)
            self.services.clubs.changed(guild_id)
        self.core.reschedule(guild_id)
        page = _events_page if name in _ON_THE_EVENTS_PAGE else _settings
        await click.show(page(click, server))

    @on_click("club", new_message=True)
    async def open_events_page(self, click: Click) -> None:
        click.caller.require_admin()
        await click.show(_events_page(click, await click.server()))

    @on_click("club-post", new_message=True)
    async def post_club_message(self, click: Click) -> None:
        guild_id, interaction = click.caller.require_admin(), click.interaction
        await click.require_usable()
        await self.services.clubs.post(guild_id, interaction.channel_id or 0, interaction.id)
        await click.tell(say("The club message is posted. Pin it, and I keep it current."))

    @on_click("strike")
    async def cancel_or_void(
        self,
        click: Click,
        match_id: int,
        status: Status,
        stamp: int | None = None,
        effect_stamp: int | None = None,
    ) -> None:
        now = await self.core.moderation.cancel_or_void(
            click.caller, match_id, status, stamp, effect_stamp
        )
        if isinstance(now, Preview):
            await click.show(_confirmation(now))
        else:
            done = say("Match #{match} is {status}.", match=match_id, status=now.label)
            await click.show(screen(done))

    @on_click("test-channel", new_message=True)
    async def test_channel(self, click: Click) -> None:
        guild_id = click.caller.require_admin()
        if guild_id in self._testing:
            raise Refusal.saying("A test is under way in this server. Wait for its report.")
        self._testing.add(guild_id)
        try:
            server = await click.server()
            advice = await channel_problem(click.interaction, server, wants_thread(click, server))
            await click.show(screen(say("Testing this channel…")))
            report = await ChannelTest(click.interaction, self.services.channels).run(advice)
        finally:
            self._testing.discard(guild_id)
        await click.show(report)

    @app_commands.command()
    @privately
    async def rules(self, click: Click) -> None:
        """Learn to play, in a few short pages."""
        await self.turn_guide(click, 1)

    @on_click("guide", new_message=True)
    @on_click("guide-page")
    async def turn_guide(self, click: Click, page: int = 1) -> None:
        await click.show(guide.page(page))

    @app_commands.command()
    @privately
    async def preferences(self, click: Click) -> None:
        """Choose language, rules, pace, pictures or text, pings and colour, or block a member."""
        await click.show(screens.preferences(await click.player()))

    @on_click("prefer")
    async def prefer(self, click: Click, name: str, _old: str) -> None:
        user_id, value = click.user_id, click.choice
        changes: dict[str, object]
        match name, value:
            case "pings", "on" | "dm" | "off":
                changes = {"pings": value != "off", "pings_by_dm": value == "dm"}
            case "display", "text" | "pictures":
                changes = {"text_mode": value == "text"}
            case "colour", _ if value in ("any", *Colour):
                changes = {"colour": None if value == "any" else Colour(value)}
            case "rules", _ if value in (screens.AS_THE_SERVER, *Rules):
                changes = {"rules": None if value == screens.AS_THE_SERVER else Rules(value)}
            case "pace", _ if value in (screens.AS_THE_SERVER, *Pace):
                changes = {"pace": None if value == screens.AS_THE_SERVER else Pace(value)}
            case "language", _ if value in (screens.AS_IN_DISCORD, *LANGUAGES):
                changes = {"language": None if value == screens.AS_IN_DISCORD else value}
            case _:
                raise Refusal(UNKNOWN_CONTROL)
        mine = await self.core.directory.change_player(user_id, **changes)
        for seen in await self.core.views.of_caller(click.caller, Status.RUNNING):
            self.services.boards.redraw_place(seen.match)
            for player_id in seen.match.people:
                self.panels.redraw(seen.match.id, player_id)
        with using_language(await self.services.replies.language(click.interaction)):
            await click.show(screens.preferences(mine))

    @on_click("block")
    async def block(self, click: Click, _old: object) -> None:
        mine = await self.core.personal.block(click.caller, click.picked_ids)
        await click.show(screens.preferences(mine))

    @app_commands.command(name="privacy")
    @privately
    async def privacy_command(self, click: Click) -> None:
        """See what is kept about you, export it, or erase it."""
        await click.show(screens.privacy(click.server_id is not None))

    @on_click("export", new_message=True)
    async def export(self, click: Click, scope: str) -> None:
        click.require_files()
        user_id, guild_id = click.user_id, _scope(click, scope)
        found = await self.core.exports.of(user_id, guild_id)
        if len(found.content) > click.interaction.filesize_limit:
            raise Refusal.saying(
                "Your matches are more than Discord lets me send. Ask whoever hosts me."
            )
        facts = await self.core.personal.facts(user_id, guild_id)
        facts["accuracy"] = await self.core.forms.exported(user_id, guild_id)
        preferences = json.dumps(facts, indent=2).encode()
        await click.show(
            screen(
                screens.exported(found.matches, found.damaged),
                Download("hanamikoji-preferences.json", preferences),
                Download(found.name, found.content) if found.matches else None,
            )
        )

    @on_click("erase")
    async def ask_to_erase(self, click: Click) -> None:
        await click.show(screens.confirm_erasure(click.server_id is not None))

    @on_click("erase-yes")
    async def erase(self, click: Click, scope: str) -> None:
        user_id, guild_id = click.user_id, _scope(click, scope)
        boards, personal_data = self.services.boards, self.core.personal
        running = await personal_data.resign_before_erasure(user_id, guild_id)
        outside = [match for match in running if match.guild_id in LADDERS_OUTSIDE_SERVERS]
        if outside:  # Erasing takes their places away, so the end is shown there first.
            await asyncio.wait(map(boards.redraw_place, outside), timeout=_BOARD_PATIENCE)
        with boards.paused([match.id for match in running]):
            ended = await personal_data.erase(user_id, guild_id)
        if not await self.core.searching.status(user_id):
            self.services.search_messages.close(user_id, finding_screens.cancelled)
        self.core.reschedule()  # The timer scrubs again, if that did not go through.
        for match_id in ended:
            boards.redraw(match_id)
        done = say("Done. You are erased from every server’s records.")
        if guild_id:
            done = say("Done. You are erased from this server’s records.")
        await click.show(screen(done))
