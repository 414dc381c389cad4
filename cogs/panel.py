"""Clicks on the panel: picking cards, arranging piles, playing, and asking for a hint."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from discord import Interaction

from bot.engine.moves import Competition, Move, Take, TakePile
from bot.engine.notation import read_cards, read_move
from bot.engine.pieces import Cards, without
from bot.matches import lifecycle
from bot.matches.limits import Refusal
from bot.screens.panel import Draft
from bot.store.rows import Table
from cogs.base import Cog, on_click, picked


class Panel(Cog):
    @on_click("refresh")
    async def refresh(self, interaction: Interaction, match_id: int) -> None:
        async with self._clicked(interaction, match_id, fresh=True):
            self.panels.redraw(match_id, interaction.user.id)

    @on_click("pick")
    async def pick(self, interaction: Interaction, match_id: int, ply: int, _state: str) -> None:
        async with self._clicked(interaction, match_id) as table:
            cards = read_cards("".join(value[:1] for value in picked(interaction)))
            self._draft(interaction, table, Draft(ply, tuple(sorted(cards))))

    @on_click("piles")
    async def piles(self, interaction: Interaction, match_id: int, ply: int, _state: str) -> None:
        async with self._clicked(interaction, match_id) as table:
            self._draft(interaction, table, _draft_of(ply, read_move("".join(picked(interaction)))))

    @on_click("play")
    async def play(self, interaction: Interaction, match_id: int, ply: int, move: str) -> None:
        async with self._clicked(interaction, match_id):
            await self.referee.play(match_id, interaction.user.id, read_move(move), ply)

    @on_click("hint")
    async def hint(self, interaction: Interaction, match_id: int, ply: int) -> None:
        async def offer(move: Move) -> None:
            self.panels.redraw(
                match_id, interaction.user.id, _draft_of(ply, move)._replace(hint=move)
            )

        async with self._clicked(interaction, match_id) as table:
            thought = self.services.computer.hint(table, interaction.user.id, ply)
            self.once_thought(interaction, thought, offer)

    @asynccontextmanager
    async def _clicked(
        self, interaction: Interaction, match_id: int, fresh: bool = False
    ) -> AsyncIterator[Table]:
        """A refused click came from a panel that is behind, so that panel is redrawn too."""
        table = await self.sit_down(interaction, match_id, fresh)
        self.panels.adopt(interaction, match_id)
        try:
            yield table
        except Refusal:
            self.panels.redraw(match_id, interaction.user.id)
            raise

    def _draft(self, interaction: Interaction, table: Table, draft: Draft) -> None:
        game, seat = lifecycle.playing(table, interaction.user.id)
        lifecycle.require_current(game, draft.ply)
        if len(draft.cards) > 4 or not _holds(game.view(seat).own.hand, draft.cards):
            raise Refusal("Pick one to four of the cards in your hand.")
        self.panels.redraw(table.match.id, interaction.user.id, draft)


def _draft_of(ply: int, move: Move) -> Draft:
    if isinstance(move, Take | TakePile):
        return Draft(ply)
    if not isinstance(move, Competition):
        return Draft(ply, move.cards)
    one, two = sorted(move.piles)
    return Draft(ply, tuple(sorted(move.cards)), Competition((one, two)))


def _holds(hand: Cards, cards: Cards) -> bool:
    try:
        without(hand, cards)
    except ValueError:
        return False
    return True
