"""Clicks on the panel. Each is answered in the panel, which renews its token."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from discord import HTTPException, Interaction

from bot.ai.advice import Advice
from bot.app.caller import Caller
from bot.delivery.interactions.context import caller_of, server_of
from bot.delivery.interactions.replies import tell
from bot.engine.moves import IllegalMove
from bot.engine.notation import read_move
from bot.model import refusals
from bot.model.refusals import NO_ACTIVITY, Refusal
from bot.screens import panel
from bot.screens.draft import Change, Draft
from bot.screens.match_display import MatchDisplay
from bot.words import lazy_text, say
from cogs.base import Cog
from cogs.drafts import require_raised, tap
from cogs.handlers import on_click


class Panel(Cog):
    @on_click("refresh", in_place=True)
    async def refresh(self, interaction: Interaction, match_id: int) -> None:
        async with self._clicked(interaction, match_id, fresh=True):
            self.panels.redraw(match_id, interaction.user.id)

    @on_click("card", in_place=True)
    async def tap_card(self, interaction: Interaction, match_id: int, ply: int, card: str) -> None:
        clicked = interaction.message  # Adopting the panel lets go of it.
        async with self._clicked(interaction, match_id) as caller:
            mine = await self.core.play.running(caller, match_id, ply)
            self._change_draft(interaction, match_id, tap(interaction, mine.view, card, clicked))

    @on_click("more", in_place=True)
    async def more(self, interaction: Interaction, match_id: int, _ply: int) -> None:
        async with self._clicked(interaction, match_id) as caller:
            ply = (await self.core.play.running(caller, match_id)).ply
            self._change_draft(interaction, match_id, lambda d: d.at(ply)._replace(more=True))

    @on_click("play", in_place=True)
    async def play(self, interaction: Interaction, match_id: int, ply: int, move: str) -> None:
        async with self._clicked(interaction, match_id) as caller:
            if (draft := self.panels.draft(match_id, caller.user_id).at(ply)).taps is not None:
                mine = await self.core.play.running(caller, match_id, ply)
                require_raised(draft, mine.view, read_move(move))
            await self.core.play.move(caller, match_id, read_move(move), ply)

    @on_click("hint", in_place=True)
    async def hint(self, interaction: Interaction, match_id: int, ply: int) -> None:
        async def offer(advice: Advice) -> None:
            draft = Draft(ply, hint=advice.best.move, advice=advice)
            self.panels.redraw(match_id, interaction.user.id, draft)

        async with self._clicked(interaction, match_id) as caller:
            self.when_ready(interaction, await self.core.study.hint(caller, match_id, ply), offer)

    @on_click("next", in_place=True)
    async def next_match(self, interaction: Interaction, match_id: int) -> None:
        waiting = await self.core.views.waiting_for(interaction.user.id, server_of(interaction))
        await self.refresh(interaction, waiting[0] if waiting else match_id)
        if not waiting:
            raise Refusal(lazy_text("No match waits for you now."))

    @on_click("give-up", in_place=True)
    async def ask_to_resign(self, interaction: Interaction, match_id: int) -> None:
        async with self._clicked(interaction, match_id) as caller:
            seen = await self.core.play.running(caller, match_id)
            cost = await self.core.play.cost_of_resigning(caller, match_id)
            question = panel.ask_to_resign(MatchDisplay.of(seen), *cost)
            self._change_draft(
                interaction, match_id, lambda d: d.at(seen.ply)._replace(question=question)
            )

    @on_click("give-up-yes", in_place=True)
    async def resign(
        self, interaction: Interaction, match_id: int, as_loss: int, stamp: int
    ) -> None:
        async with self._clicked(interaction, match_id) as caller:
            try:
                await self.core.play.resign(caller, match_id, bool(as_loss), stamp)
            except refusals.PromiseBroken:
                self.panels.redraw(match_id, caller.user_id, Draft())  # Its question is false.
                raise

    @on_click("time", in_place=True)
    async def ask_to_give_time(self, interaction: Interaction, match_id: int, ply: int) -> None:
        async with self._clicked(interaction, match_id) as caller:
            seen = await self.core.play.offer_time(caller, match_id, ply)
            question = panel.ask_to_give_time(MatchDisplay.of(seen))
            self.panels.redraw(match_id, caller.user_id, Draft(ply, question=question))

    @on_click("time-yes", in_place=True)
    async def give_time(
        self, interaction: Interaction, match_id: int, ply: int, seen: int, more: int
    ) -> None:
        async with self._clicked(interaction, match_id) as caller:
            try:
                await self.core.play.give_time(caller, match_id, ply, seen, more)
            finally:
                self.panels.redraw(match_id, caller.user_id, Draft())

    @on_click("activity", new_message=None)
    async def launch_activity(self, interaction: Interaction, match_id: int) -> None:
        """The launch must be the first answer, so the match is looked at only after it."""
        try:
            instance = (await interaction.response.launch_activity()).resource
        except HTTPException:
            raise Refusal(NO_ACTIVITY) from None
        match = await self.find_match(interaction, match_id)
        if match.seat_of(interaction.user.id) is None:
            raise refusals.NotAPlayer()
        if instance:
            beside_board = match.channel_id == interaction.channel_id
            await self.core.launches.note(
                str(instance.id), interaction.user.id, match_id, beside_board
            )

    @on_click("revoke", in_place=True)
    async def revoke_table_links(self, interaction: Interaction, match_id: int) -> None:
        await self.core.table_keys.revoke(interaction.user.id)
        await self.back(interaction, match_id)
        await tell(interaction, say("Your earlier links to the table no longer work."))

    @on_click("back", in_place=True)
    async def back(self, interaction: Interaction, match_id: int) -> None:
        async with self._clicked(interaction, match_id):
            self._change_draft(
                interaction, match_id, lambda d: d._replace(question=None, more=False)
            )

    def _change_draft(self, interaction: Interaction, match_id: int, change: Change) -> None:
        user_id = interaction.user.id
        self.panels.redraw(match_id, user_id, change(self.panels.draft(match_id, user_id)))

    @asynccontextmanager
    async def _clicked(
        self, interaction: Interaction, match_id: int, fresh: bool = False
    ) -> AsyncIterator[Caller]:
        """Handle a click on a panel. If it is refused the panel was behind, and is redrawn."""
        await self.come_to_match(interaction, match_id, fresh)
        self.panels.adopt(interaction, match_id)
        try:
            yield caller_of(interaction)
        except (Refusal, IllegalMove):
            self.panels.redraw(match_id, interaction.user.id)
            raise
        finally:
            await self.panels.redraws.caught_up((match_id, interaction.user.id))
