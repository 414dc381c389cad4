"""/history, /stats and /leaderboard."""

import discord
from discord import Interaction, app_commands

from bot.delivery.interactions.context import caller_of
from bot.screens import ladder
from cogs.base import Cog
from cogs.handlers import on_click, privately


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
        """List finished matches."""
        user_id = self.player_id(player or interaction.user)
        await self.turn_history(interaction, user_id, self.player_id(opponent) if opponent else "")

    @on_click("history")
    async def turn_history(
        self,
        interaction: Interaction,
        user_id: int,
        opponent: int | str,
        page: int = 1,
        way: str = "",
        mark: int = 0,
    ) -> None:
        before, after = (mark, None) if way == "before" else (None, mark if page > 1 else None)
        caller, against = caller_of(interaction), opponent if isinstance(opponent, int) else None
        found = await self.core.results.history(caller, user_id, against, page, before, after)
        opponents = (result.opponent_id for result in found.results)
        names = await self.services.names.of(caller.place.guild_id, opponents)
        await self.show(interaction, ladder.history(found, names, caller.server_id is not None))

    @app_commands.command()
    @app_commands.describe(player="Whose record. Yours if left out")
    @privately
    async def stats(self, interaction: Interaction, player: discord.User | None = None) -> None:
        """Show a player's rating, wins, streaks and rivals."""
        await self._show_stats(interaction, self.player_id(player or interaction.user))

    @on_click("stats")
    async def own_stats(self, interaction: Interaction, scope: str) -> None:
        await self._show_stats(interaction, interaction.user.id, scope == "shared")

    @app_commands.command()
    @privately
    async def leaderboard(self, interaction: Interaction) -> None:
        """Show this server's ratings, or those across servers."""
        await self.turn_leaders(interaction, 1)

    @on_click("leaders")
    async def turn_leaders(
        self, interaction: Interaction, page: int, scope: int | str = "server"
    ) -> None:
        """Show a page of a leaderboard. A number as the scope is a season that has ended."""
        results, caller = self.core.results, caller_of(interaction)
        if isinstance(scope, int):
            shown = ladder.leaderboard(await results.past_season(caller, scope, page))
        else:
            found = await results.leaderboard(caller, page, scope == "shared")
            shown = ladder.leaderboard(found, await results.is_on_both_ladders(caller))
        await self.show(interaction, shown)

    async def _show_stats(
        self, interaction: Interaction, user_id: int, shared: bool = False
    ) -> None:
        results, caller = self.core.results, caller_of(interaction)
        found = await results.stats(caller, user_id, shared)
        both = user_id == caller.user_id and await results.is_on_both_ladders(caller)
        await self.show(interaction, ladder.stats(found, both))
