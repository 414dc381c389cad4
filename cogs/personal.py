"""/rules, /preferences and /privacy."""

import gzip
import json
from dataclasses import asdict

from discord import Interaction, app_commands

from bot.engine.pieces import Colour
from bot.matches import privacy
from bot.matches.limits import Refusal
from bot.screens import admin, guide, personal
from bot.screens.parts import Download, screen
from bot.screens.words import counted
from bot.store.rows import Status
from cogs.base import Cog, guild_of, on_click, picked, privately

_COMPRESS_ABOVE = 8_000_000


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
        """Choose pictures or text, pings, and the colour of your markers."""
        mine = await self.services.directory.player(interaction.user.id)
        await self.show(interaction, personal.preferences(mine))

    @on_click("prefer")
    async def prefer(self, interaction: Interaction, name: str, _old: str) -> None:
        user_id, value = interaction.user.id, "".join(picked(interaction))
        changes: dict[str, object] = {"pings": value == "on"}
        if name == "display":
            changes = {"text_mode": value == "text"}
        elif name == "colour":
            changes = {"colour": None if value == "any" else Colour(value)}
        mine = await self.services.directory.change_player(user_id, **changes)
        for table in await self.referee.tables_of(user_id, guild_of(interaction), Status.RUNNING):
            self.panels.changed(table)
            self.services.boards.redraws.request(table.match.id)
        await self.show(interaction, personal.preferences(mine))

    @app_commands.command(name="privacy")
    @privately
    async def privacy_command(self, interaction: Interaction) -> None:
        """See what is kept about you, export it, or erase it."""
        await self.show(interaction, personal.privacy())

    @on_click("export", new_message=True)
    async def export(self, interaction: Interaction, scope: str) -> None:
        if not interaction.app_permissions.attach_files:
            raise Refusal(admin.missing_permissions(["attach_files"], interaction.channel_id or 0))
        user_id = interaction.user.id
        found = self.services.archive.records(user_id, _scope(interaction, scope))
        records = [json.dumps(record) + "\n" async for record in found]
        matches = Download("hanamikoji-matches.jsonl", "".join(records).encode())
        if len(matches.content) > _COMPRESS_ABOVE:
            matches = Download(f"{matches.name}.gz", gzip.compress(matches.content, 3))
        mine = asdict(await self.services.directory.player(user_id)) | {"user_id": str(user_id)}
        await self.show(
            interaction,
            screen(
                f"Your preferences, and {counted(len(records), 'match', 'matches')}.",
                Download("hanamikoji-preferences.json", json.dumps(mine, indent=2).encode()),
                matches if records else None,
            ),
        )

    @on_click("erase")
    async def ask_to_erase(self, interaction: Interaction) -> None:
        await self.show(interaction, personal.confirm_erasure())

    @on_click("erase-yes")
    async def erase(self, interaction: Interaction, scope: str) -> None:
        services, guild_id = self.services, _scope(interaction, scope)
        ended = await privacy.erase(
            services.database, self.referee, services.directory, interaction.user.id, guild_id
        )
        for match_id in ended:
            services.boards.redraws.request(match_id)
        where = "this server’s" if guild_id else "every server’s"
        await self.show(interaction, screen(f"Done. You are erased from {where} records."))


def _scope(interaction: Interaction, scope: str) -> int | None:
    return None if scope == "everywhere" else guild_of(interaction)
