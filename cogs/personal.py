"""/rules, /preferences and /privacy."""

import asyncio
import json

from discord import Interaction, app_commands

from bot.delivery.interactions.context import caller_of, server_of
from bot.engine.pieces import Colour, Rules
from bot.model.match import LADDERS_OUTSIDE_SERVERS, Pace, Status
from bot.model.refusals import UNKNOWN_CONTROL, Refusal
from bot.screens import admin, finding, guide, personal
from bot.screens.parts import Download, screen
from bot.words import LANGUAGES, lazy_text, say, using_language
from cogs.base import Cog
from cogs.handlers import on_click, privately
from cogs.options import guild_of, picked, picked_ids

_BOARD_PATIENCE = 5


class Personal(Cog):
    @app_commands.command()
    @privately
    async def rules(self, interaction: Interaction) -> None:
        """Learn to play, in four short pages."""
        await self.turn_guide(interaction, 1)

    @on_click("guide", new_message=True)
    async def open_guide(self, interaction: Interaction) -> None:
        await self.turn_guide(interaction, 1)

    @on_click("guide-page")
    async def turn_guide(self, interaction: Interaction, page: int) -> None:
        await self.show(interaction, guide.page(page))

    @app_commands.command()
    @privately
    async def preferences(self, interaction: Interaction) -> None:
        """Choose language, rules, pace, pictures or text, pings and colour, or block a member."""
        mine = await self.player(interaction)
        await self.show(interaction, personal.preferences(mine))

    @on_click("prefer")
    async def prefer(self, interaction: Interaction, name: str, _old: str) -> None:
        user_id, value = interaction.user.id, "".join(picked(interaction))
        changes: dict[str, object]
        match name, value:
            case "pings", "on" | "dm" | "off":
                changes = {"pings": value != "off", "pings_by_dm": value == "dm"}
            case "display", "text" | "pictures":
                changes = {"text_mode": value == "text"}
            case "colour", _ if value in ("any", *Colour):
                changes = {"colour": None if value == "any" else Colour(value)}
            case "rules", _ if value in (personal.AS_THE_SERVER, *Rules):
                changes = {"rules": None if value == personal.AS_THE_SERVER else Rules(value)}
            case "pace", _ if value in (personal.AS_THE_SERVER, *Pace):
                changes = {"pace": None if value == personal.AS_THE_SERVER else Pace(value)}
            case "language", _ if value in (personal.AS_IN_DISCORD, *LANGUAGES):
                changes = {"language": None if value == personal.AS_IN_DISCORD else value}
            case _:
                raise Refusal(UNKNOWN_CONTROL)
        mine = await self.core.directory.change_player(user_id, **changes)
        for seen in await self.core.views.of_caller(caller_of(interaction), Status.RUNNING):
            self.services.boards.redraw_place(seen.match)
            for player_id in seen.match.people:
                self.panels.redraw(seen.match.id, player_id)
        with using_language(await self.services.replies.language(interaction)):
            await self.show(interaction, personal.preferences(mine))

    @on_click("block")
    async def block(self, interaction: Interaction, _old: object) -> None:
        mine = await self.core.personal.block(caller_of(interaction), picked_ids(interaction))
        await self.show(interaction, personal.preferences(mine))

    @app_commands.command(name="privacy")
    @privately
    async def privacy_command(self, interaction: Interaction) -> None:
        """See what is kept about you, export it, or erase it."""
        await self.show(interaction, personal.privacy(server_of(interaction) is not None))

    @on_click("export", new_message=True)
    async def export(self, interaction: Interaction, scope: str) -> None:
        if not interaction.app_permissions.attach_files:
            raise Refusal(admin.missing_permissions(["attach_files"], interaction.channel_id or 0))
        user_id, guild_id = interaction.user.id, _scope(interaction, scope)
        found = await self.core.exports.of(user_id, guild_id)
        if len(found.content) > interaction.filesize_limit:
            raise Refusal(
                lazy_text("Your matches are more than Discord lets me send. Ask whoever hosts me.")
            )
        facts = await self.core.personal.facts(user_id, guild_id)
        preferences = json.dumps(facts, indent=2).encode()
        await self.show(
            interaction,
            screen(
                personal.exported(found.matches, found.damaged),
                Download("hanamikoji-preferences.json", preferences),
                Download(found.name, found.content) if found.matches else None,
            ),
        )

    @on_click("erase")
    async def ask_to_erase(self, interaction: Interaction) -> None:
        await self.show(interaction, personal.confirm_erasure(server_of(interaction) is not None))

    @on_click("erase-yes")
    async def erase(self, interaction: Interaction, scope: str) -> None:
        user_id, guild_id = interaction.user.id, _scope(interaction, scope)
        boards, personal_data = self.services.boards, self.core.personal
        running = await personal_data.resign_before_erasure(user_id, guild_id)
        outside = [match for match in running if match.guild_id in LADDERS_OUTSIDE_SERVERS]
        if outside:  # Erasing takes their places away, so the end is shown there first.
            await asyncio.wait(map(boards.redraw_place, outside), timeout=_BOARD_PATIENCE)
        with boards.paused([match.id for match in running]):
            ended = await personal_data.erase(user_id, guild_id)
        if not await self.core.finder.status(user_id):
            self.services.search_messages.close(user_id, finding.cancelled)
        self.core.reschedule()  # The timer scrubs again, if that did not go through.
        for match_id in ended:
            boards.redraw(match_id)
        done = say("Done. You are erased from every server’s records.")
        if guild_id:
            done = say("Done. You are erased from this server’s records.")
        await self.show(interaction, screen(done))


def _scope(interaction: Interaction, scope: str) -> int | None:
    return None if scope == "everywhere" else guild_of(interaction)
