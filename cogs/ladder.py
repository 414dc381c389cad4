"""/history, /stats and /leaderboard."""

import discord
from discord import Interaction, app_commands

from bot.delivery.interactions.context import server_of
from bot.model.match import COMPUTER, NO_SERVER, SHARED
from bot.model.refusals import Refusal
from bot.screens import ladder
from bot.words import lazy_text
from cogs.base import Cog
from cogs.handlers import on_click, privately
from cogs.options import guild_of


def _ladder(interaction: Interaction, scope: str) -> int:
    return SHARED if scope == "shared" else server_of(interaction) or SHARED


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
        user_id, opponent_id = (
            self._person(interaction, player),
            self.player_id(opponent) if opponent else None,
        )
        await self._show_history(interaction, user_id, opponent_id)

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
        await self._show_history(interaction, user_id, opponent_id, page, before, after)

    @app_commands.command()
    @app_commands.describe(player="Whose record. Yours if left out")
    @privately
    async def stats(self, interaction: Interaction, player: discord.User | None = None) -> None:
        """Show a player's rating, wins, streaks and rivals."""
        user_id = self._person(interaction, player)
        if user_id == interaction.user.id:
            await self.own_stats(interaction, "server")
            return
        found = await self.core.archive.stats(guild_of(interaction), user_id, interaction.user.id)
        await self.show(interaction, ladder.stats(found))

    @on_click("stats")
    async def own_stats(self, interaction: Interaction, scope: str) -> None:
        user_id = interaction.user.id
        found = await self.core.archive.stats(_ladder(interaction, scope), user_id, user_id)
        await self.show(interaction, ladder.stats(found, await self._has_both(interaction)))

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
        if isinstance(scope, int):
            final = await self.core.archive.final_ladder(guild_of(interaction), scope, page)
            await self.show(interaction, ladder.leaderboard(final))
            return
        found = await self.core.archive.leaderboard(
            _ladder(interaction, scope), interaction.user.id, page
        )
        await self.show(interaction, ladder.leaderboard(found, await self._has_both(interaction)))

    async def _has_both(self, interaction: Interaction) -> bool:
        in_server = server_of(interaction) is not None
        return in_server and await self.core.archive.plays_across_servers(interaction.user.id)

    async def _show_history(
        self,
        interaction: Interaction,
        user_id: int,
        opponent_id: int | None,
        page: int = 1,
        before: int | None = None,
        after: int | None = None,
    ) -> None:
        own = user_id == interaction.user.id
        guild_id = server_of(interaction) if own else guild_of(interaction)
        found = await self.core.archive.history(
            guild_id, user_id, opponent_id, page, before, after, own
        )
        opponents = (result.opponent_id for result in found.results)
        names = await self.services.names.of(guild_id or NO_SERVER, opponents)
        await self.show(interaction, ladder.history(found, names, guild_id is not None))

    def _person(self, interaction: Interaction, player: discord.User | None) -> int:
        user_id = self.player_id(player or interaction.user)
        if user_id == COMPUTER:
            raise Refusal(
                lazy_text("I keep no record of my own. Use `/history` with me as the `opponent`.")
            )
        return user_id
