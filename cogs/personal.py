"""/rules, /preferences and /privacy."""

import asyncio
import json
from contextlib import suppress
from dataclasses import asdict

from discord import Interaction, app_commands

from bot.app import privacy
from bot.delivery.interactions.context import server_of
from bot.delivery.interactions.replies import UNKNOWN_CONTROL
from bot.engine.pieces import Colour
from bot.model.match import LADDERS_OUTSIDE_SERVERS, Status
from bot.model.refusals import Refusal
from bot.players import strangers
from bot.screens import admin, finding, guide, personal
from bot.screens.parts import Download, screen
from bot.words import LANGUAGES, lazy_text, say, using_language
from cogs.base import Cog, guild_of, on_click, picked, picked_ids, privately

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
        """Choose your language, pictures or text, pings and a colour, or block a member."""
        mine = await self.services.directory.player(interaction.user.id)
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
            case "language", _ if value in (personal.AS_IN_DISCORD, *LANGUAGES):
                changes = {"language": None if value == personal.AS_IN_DISCORD else value}
            case _:
                raise Refusal(UNKNOWN_CONTROL)
        mine = await self.services.directory.change_player(user_id, **changes)
        for table in await self.my_tables(interaction, Status.RUNNING):
            self.panels.changed(table)
            self.services.boards.redraw_place(table.match)
        with using_language(await self.services.replies.language(interaction)):
            await self.show(interaction, personal.preferences(mine))

    @on_click("block")
    async def block(self, interaction: Interaction, _old: object) -> None:
        user_id = interaction.user.id
        blocked = tuple(other for other in picked_ids(interaction) if other != user_id)
        mine = await self.services.directory.change_player(user_id, blocked=blocked)
        for offer in await self.my_tables(interaction, Status.WAITING):
            if offer.match.challenger_id in blocked:
                with suppress(Refusal):
                    await self.referee.decline(offer.match.id, user_id)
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
        user_id = interaction.user.id
        found = await self.services.exports.of(user_id, _scope(interaction, scope))
        if len(found.content) > interaction.filesize_limit:
            raise Refusal(
                lazy_text("Your matches are more than Discord lets me send. Ask whoever hosts me.")
            )
        mine = await self.services.directory.player(user_id)
        ids = {"user_id": str(user_id), "blocked": [str(other) for other in mine.blocked]}
        nickname = strangers.name_of(await self.services.directory.mask(user_id))
        lobby = await self.services.finder.status(user_id)
        search = lobby and {"rules": lobby.search.rules, "pace": lobby.search.pace}
        facts = asdict(mine) | ids | {"generated_name": nickname, "search": search}
        facts["placings"] = await self.services.archive.placings(
            user_id, _scope(interaction, scope)
        )
        attempts = (await self.services.attempts.progress(user_id)).attempts.values()
        facts["puzzles"] = [attempt._asdict() for attempt in attempts]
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
        services, guild_id = self.services, _scope(interaction, scope)
        user_id = interaction.user.id
        running = await self.referee.tables_of(
            user_id, guild_id, Status.RUNNING, LADDERS_OUTSIDE_SERVERS
        )
        for match, *_ in running:
            mine = match.at(match.side_of(user_id))
            if match.guild_id in LADDERS_OUTSIDE_SERVERS and guild_id in (
                None,
                mine.place.guild_id,
            ):
                # Erasing takes its place away, so the end is shown there first.
                with suppress(Refusal):
                    await self.referee.resign(match.id, user_id)
                await asyncio.wait([services.boards.redraw_place(mine)], timeout=_BOARD_PATIENCE)
        with services.boards.paused([table.match.id for table in running]):
            ended = await privacy.erase(
                services.database, self.referee, services.directory, user_id, guild_id
            )
        if not await services.finder.status(user_id):
            services.search_messages.close(user_id, finding.cancelled)
        for timekeeper in services.timekeepers.values():
            timekeeper.reschedule()  # It scrubs again, if that did not go through.
        for match_id in ended:
            services.boards.redraw(match_id)
        done = say("Done. You are erased from every server’s records.")
        if guild_id:
            done = say("Done. You are erased from this server’s records.")
        await self.show(interaction, screen(done))


def _scope(interaction: Interaction, scope: str) -> int | None:
    return None if scope == "everywhere" else guild_of(interaction)
