"""Getting to a match and leaving it: /hand, /board, /matches and /resign."""

from collections.abc import Awaitable, Callable

from discord import Interaction, app_commands

from bot.delivery import permissions, sights
from bot.delivery.replies import tell
from bot.matches import lifecycle
from bot.matches.limits import Refusal
from bot.screens import admin, my_matches
from bot.screens.parts import Button, control, screen
from bot.store.rows import Status
from cogs.base import Cog, guild_of, on_click, privately


class AtTheTable(Cog):
    @app_commands.command()
    @privately
    async def hand(self, interaction: Interaction) -> None:
        """Open your private panel, with your cards and controls."""
        await self._for_my_match(interaction, "hand", "Open", self.open_hand)

    @app_commands.command()
    @privately
    async def board(self, interaction: Interaction) -> None:
        """Bring your match's board to the bottom of this channel."""
        await self._for_my_match(interaction, "board", "Bring", self.bring_board)

    @app_commands.command()
    @privately
    async def resign(self, interaction: Interaction) -> None:
        """Give up a match, after a confirmation."""
        await self._for_my_match(interaction, "resign", "Resign", self.ask_to_resign)

    @app_commands.command()
    @privately
    async def matches(self, interaction: Interaction) -> None:
        """List your running matches and waiting challenges."""
        user_id, guild_id = interaction.user.id, guild_of(interaction)
        running = await self.referee.tables_of(user_id, guild_id, Status.RUNNING)
        waiting = await self.referee.tables_of(user_id, guild_id, Status.WAITING)
        mine = [sights.mine(table, user_id) for table in running]
        await self.show(interaction, my_matches.listing(user_id, mine, [t.match for t in waiting]))

    @on_click("hand", new_message=True)
    async def open_hand(self, interaction: Interaction, match_id: int) -> None:
        await self.sit_down(interaction, match_id, fresh=True)
        self.panels.open(interaction, match_id)

    @on_click("board", new_message=True)
    async def bring_board(self, interaction: Interaction, match_id: int) -> None:
        table = await self.table(interaction, match_id)
        lifecycle.playing(table, interaction.user.id)
        match = table.match
        channel_id = (
            match.channel_id if self.is_here(interaction, match) else interaction.channel_id
        )
        if channel_id != match.channel_id and (
            problem := await self.unwelcoming(interaction, match)
        ):
            raise Refusal(problem)
        self.referee.touch(match_id, interaction.user.id)
        if not await self.services.boards.bring_down(match, channel_id or 0):
            lacking = permissions.lacking(interaction)
            cause = admin.missing_permissions(lacking, channel_id or 0) if lacking else ""
            raise Refusal(f"Discord would not let me post the board. `/hand` still works. {cause}")
        await tell(interaction, f"The board is now at the bottom of <#{channel_id}>.")

    @on_click("resign", new_message=True)
    async def ask_to_resign(self, interaction: Interaction, match_id: int) -> None:
        table = await self.sit_down(interaction, match_id)
        game, _ = lifecycle.playing(table, interaction.user.id)
        mine = sights.mine(table, interaction.user.id)
        await self.show(
            interaction, my_matches.confirm_resignation(mine, lifecycle.both_have_moved(game))
        )

    @on_click("resign-yes")
    async def really_resign(self, interaction: Interaction, match_id: int, as_loss: int) -> None:
        game, _ = lifecycle.playing(await self.table(interaction, match_id), interaction.user.id)
        if lifecycle.both_have_moved(game) and not as_loss:
            await self.ask_to_resign(interaction, match_id)  # They were promised a cancellation.
            return
        match = (await self.referee.resign(match_id, interaction.user.id)).match
        done = "You resigned" if match.status is Status.FINISHED else "You cancelled"
        await self.show(interaction, screen(f"{done} match #{match_id}."))

    @on_click("scoring", new_message=True)
    async def scoring(self, interaction: Interaction, match_id: int, number: int) -> None:
        table = await self.table(interaction, match_id)
        seat = table.match.seat_of(interaction.user.id)
        self.referee.touch(match_id, interaction.user.id)
        sight = await sights.sight_of(self.services.directory, table, seat)
        await self.show(interaction, screen(*sight.scoring(sight.view.scorings[number - 1])))

    @on_click("dismiss")
    async def dismiss(self, interaction: Interaction) -> None:
        await self.show(interaction, screen("Nothing was changed."))

    async def _for_my_match(
        self,
        interaction: Interaction,
        verb: str,
        label: str,
        act: Callable[[Interaction, int], Awaitable[None]],
    ) -> None:
        tables, _ = await self.candidates(interaction)
        if len(tables) == 1:
            await act(interaction, tables[0].match.id)
            return
        mine = [sights.mine(table, interaction.user.id) for table in tables]
        choices = [Button(f"{label} #{m.match.id}", control(verb, m.match.id)) for m in mine]
        await self.show(interaction, my_matches.which("Which match?", mine, choices))
