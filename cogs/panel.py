"""Clicks on the panel. Each is answered in the panel, which renews its token."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from discord import Interaction

from bot.ai.advice import Advice
from bot.delivery.interactions.context import server_of
from bot.engine.moves import IllegalMove
from bot.engine.notation import read_move
from bot.matches import lifecycle
from bot.model.match_state import MatchState
from bot.model.refusals import Refusal
from bot.screens import panel
from bot.screens.panel import Draft
from bot.words import lazy_text
from cogs.base import Cog, on_click
from cogs.drafts import draft_of, drafted


class Panel(Cog):
    @on_click("refresh", in_place=True)
    async def refresh(self, interaction: Interaction, match_id: int) -> None:
        async with self._clicked(interaction, match_id, fresh=True):
            self.panels.redraw(match_id, interaction.user.id)

    @on_click("pick", in_place=True)
    async def pick(self, interaction: Interaction, match_id: int, ply: int, _state: str) -> None:
        async with self._clicked(interaction, match_id) as table:
            game, seat = lifecycle.running_game_and_seat(table, interaction.user.id)
            lifecycle.require_current_ply(game, ply)
            self.panels.redraw(match_id, interaction.user.id, drafted(interaction, game.view(seat)))

    @on_click("piles", in_place=True)
    async def piles(self, interaction: Interaction, match_id: int, ply: int, _state: str) -> None:
        await self.pick(interaction, match_id, ply, _state)

    @on_click("play", in_place=True)
    async def play(self, interaction: Interaction, match_id: int, ply: int, move: str) -> None:
        async with self._clicked(interaction, match_id):
            await self.referee.play(match_id, interaction.user.id, read_move(move), ply)

    @on_click("hint", in_place=True)
    async def hint(self, interaction: Interaction, match_id: int, ply: int) -> None:
        async def offer(advice: Advice) -> None:
            draft = draft_of(ply, advice.best.move)._replace(hint=advice.best.move, advice=advice)
            self.panels.redraw(match_id, interaction.user.id, draft)

        async with self._clicked(interaction, match_id) as table:
            thought = self.services.computer.hint_with_reason(table, interaction.user.id, ply)
            self.once_thought(interaction, thought, offer)

    @on_click("next", in_place=True)
    async def next_match(self, interaction: Interaction, match_id: int) -> None:
        waiting = await self.referee.waiting_for(interaction.user.id, server_of(interaction))
        await self.refresh(interaction, waiting[0].match.id if waiting else match_id)
        if not waiting:
            raise Refusal(lazy_text("No match waits for you now."))

    @on_click("give-up", in_place=True)
    async def ask_to_resign(self, interaction: Interaction, match_id: int) -> None:
        async with self._clicked(interaction, match_id) as table:
            game, _ = lifecycle.running_game_and_seat(table, interaction.user.id)
            cost = await self.referee.cost_of_resigning(match_id, interaction.user.id)
            question = panel.ask_to_resign(await self.sight(interaction, table), *cost)
            self.panels.redraw(match_id, interaction.user.id, Draft(game.ply, question=question))

    @on_click("give-up-yes", in_place=True)
    async def resign(
        self, interaction: Interaction, match_id: int, as_loss: int, stamp: int
    ) -> None:
        async with self._clicked(interaction, match_id):
            try:
                await self.referee.resign(match_id, interaction.user.id, bool(as_loss), stamp)
            except lifecycle.PromiseBroken:
                self.panels.redraw(match_id, interaction.user.id, Draft())  # Its question is false.
                raise

    @on_click("time", in_place=True)
    async def ask_to_give_time(self, interaction: Interaction, match_id: int, ply: int) -> None:
        async with self._clicked(interaction, match_id) as table:
            lifecycle.opponents_deadline(table, interaction.user.id, ply)
            question = panel.ask_to_give_time(await self.sight(interaction, table))
            self.panels.redraw(match_id, interaction.user.id, Draft(ply, question=question))

    @on_click("time-yes", in_place=True)
    async def give_time(
        self, interaction: Interaction, match_id: int, ply: int, seen: int, more: int
    ) -> None:
        async with self._clicked(interaction, match_id):
            try:
                await self.referee.give_time(match_id, interaction.user.id, ply, seen, more)
            finally:
                self.panels.redraw(match_id, interaction.user.id, Draft())

    @on_click("back", in_place=True)
    async def back(self, interaction: Interaction, match_id: int) -> None:
        async with self._clicked(interaction, match_id):
            self.panels.redraw(match_id, interaction.user.id, Draft())

    @asynccontextmanager
    async def _clicked(
        self, interaction: Interaction, match_id: int, fresh: bool = False
    ) -> AsyncIterator[MatchState]:
        """A refused click came from a panel that is behind, so that panel is redrawn too."""
        table = await self.sit_down(interaction, match_id, fresh)
        self.panels.adopt(interaction, match_id)
        try:
            yield table
        except (Refusal, IllegalMove):
            self.panels.redraw(match_id, interaction.user.id)
            raise
        finally:
            await self.panels.redraws.caught_up((match_id, interaction.user.id))
