"""/settings, for members with Manage Server."""

from contextlib import suppress

from discord import Interaction, app_commands
from discord.app_commands import Choice

from bot.engine.pieces import Rules
from bot.matches import lifecycle
from bot.matches.limits import Refusal
from bot.screens import admin
from bot.screens.parts import Screen, screen
from bot.store.database import StoreError
from bot.store.match_log import DamagedMatch
from bot.store.rows import Pace, Server
from cogs.base import Cog, guild_of, match_number, on_click, picked, privately


def _managed_guild(interaction: Interaction) -> int:
    """Checked on every click: a server can open the command to others, and roles change."""
    if not (interaction.permissions.manage_guild or interaction.permissions.administrator):
        raise Refusal("That needs the **Manage Server** permission. Ask an admin.")
    return guild_of(interaction)


def _settings(interaction: Interaction, server: Server) -> Screen:
    """A menu cannot preselect a channel that has been deleted."""
    guild = interaction.guild
    return admin.settings(server, [c for c in server.channels if guild and guild.get_channel(c)])


class Admin(Cog):
    @app_commands.command()
    @app_commands.default_permissions(manage_guild=True)
    @app_commands.describe(match="The number of a running match to end, or a finished one to void")
    @privately
    async def settings(
        self, interaction: Interaction, match: app_commands.Range[str, 1, 100] | None = None
    ) -> None:
        """Configure Hanamikoji for this server, or end or void a match."""
        guild_id = _managed_guild(interaction)
        if match is None:
            await self.show(
                interaction, _settings(interaction, await self.services.directory.server(guild_id))
            )
            return
        try:
            table = await self.table(interaction, match_number(match), fresh=True)
        except DamagedMatch as error:
            if not await self.referee.abandon(match_number(match), guild_id):
                raise
            await self.show(interaction, screen(f"{error} Nobody can play it, so it is cancelled."))
            return
        lifecycle.struck_out(table, self.services.clock.now())  # Refuses now what it would later.
        await self.show(interaction, admin.confirm_strike(table.match))

    @settings.autocomplete("match")
    async def suggest(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        with suppress(Refusal, StoreError):
            running = map(str, await self.services.archive.running(_managed_guild(interaction), 25))
            return [
                Choice(name=f"#{n} · running", value=n) for n in running if typed.strip("# ") in n
            ]
        return []

    @on_click("set")
    async def change(self, interaction: Interaction, name: str, _old: object) -> None:
        guild_id, values = _managed_guild(interaction), picked(interaction)
        value: object
        match name:
            case "rules":
                value = Rules(values[0])
            case "pace":
                value = Pace(values[0])
            case "threads":
                value = values == ["on"]
            case _:
                value = tuple(sorted(map(int, values)))
        server = await self.services.directory.change_server(guild_id, **{name: value})
        await self.show(interaction, _settings(interaction, server))

    @on_click("strike")
    async def strike(self, interaction: Interaction, match_id: int, status: str) -> None:
        _managed_guild(interaction)
        match = (await self.table(interaction, match_id, fresh=True)).match
        if match.status != status:
            raise Refusal(f"Match #{match_id} is {match.status} now. Use `/settings match:` again.")
        match = (await self.referee.strike_out(match_id)).match
        await self.show(interaction, screen(f"Match #{match_id} is {match.status}."))
