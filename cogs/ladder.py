"""/history, /stats and /leaderboard."""

import discord
from discord import Interaction, app_commands

from bot.matches.archive import History
from bot.matches.limits import Refusal
from bot.screens import ladder
from bot.store.rows import COMPUTER
from bot.words import later
from cogs.base import Cog, guild_of, on_click, privately


class Ladder(Cog):
    @app_commands.command()
    @app_commands.describe(player="Whose matches. Yours if left out", opponent="Only against them")
    @privately
    async def history(
        self,
        interaction: Interaction,
        player: discord.User | None = None,
        opponent: discord.User | None = None,
    ) -> None:
        """List finished matches in this server."""
        user_id, opponent_id = (
            self._person(interaction, player),
            self.player_id(opponent) if opponent else None,
        )
        found = await self.services.archive.history(guild_of(interaction), user_id, opponent_id)
        await self._show_history(interaction, found)

    @on_click("history")
    async def turn_history(
        self,
        interaction: Interaction,
        user_id: int,
        opponent: int | str,
        page: int,
        way: str,
        mark: int,
    ) -> None:
        before, after = (mark, None) if way == "before" else (None, mark if page > 1 else None)
        opponent_id = opponent if isinstance(opponent, int) else None
        found = await self.services.archive.history(
            guild_of(interaction), user_id, opponent_id, page, before, after
        )
        await self._show_history(interaction, found)

    @app_commands.command()
    @app_commands.describe(player="Whose record. Yours if left out")
    @privately
    async def stats(self, interaction: Interaction, player: discord.User | None = None) -> None:
        """Show a player's rating, wins, streaks and rivals in this server."""
        user_id = self._person(interaction, player)
        found = await self.services.archive.stats(
            guild_of(interaction), user_id, interaction.user.id
        )
        await self.show(interaction, ladder.stats(found))

    @app_commands.command()
    @privately
    async def leaderboard(self, interaction: Interaction) -> None:
        """Show this server's ratings."""
        await self.turn_leaders(interaction, 1)

    @on_click("leaders")
    async def turn_leaders(self, interaction: Interaction, page: int) -> None:
        found = await self.services.archive.leaderboard(
            guild_of(interaction), interaction.user.id, page
        )
        await self.show(interaction, ladder.leaderboard(found))

    async def _show_history(self, interaction: Interaction, found: History) -> None:
        opponents = (result.opponent_id for result in found.results)
        names = await self.services.names.of(guild_of(interaction), opponents)
        await self.show(interaction, ladder.history(found, names))

    def _person(self, interaction: Interaction, player: discord.User | None) -> int:
        user_id = self.player_id(player or interaction.user)
        if user_id == COMPUTER:
            raise Refusal(
                later("I keep no record of my own. Use `/history` with me as the `opponent`.")
            )
        return user_id
