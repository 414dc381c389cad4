"""Clicks on a panel: raising cards, and the controls of a match."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from discord import ButtonStyle, HTTPException
from discord import InteractionResponseType as Response

from bot.ai.advice import Advice, essence
from bot.app.caller import Caller
from bot.delivery.interactions import respond
from bot.delivery.send import Body
from bot.engine.moves import IllegalMove, Move, Play
from bot.engine.notation import read_move
from bot.engine.view import View, legal_moves
from bot.model import refusals
from bot.model.refusals import NO_ACTIVITY, UNKNOWN_CONTROL, Refusal
from bot.screens import panel
from bot.screens.hand import Change, Draft, move_of, numbered
from bot.screens.match_display import MatchDisplay
from bot.screens.parts import control
from bot.words import say
from cogs.base import Cog, on_click
from cogs.click import Click


def tap(click: Click, view: View, written: str) -> Change:
    """Return the change that a tap on a card makes to a draft.

    If the draft was lost, as in a restart, it goes on from what the clicked message shows.
    """
    hand = {str(card): card for card in numbered(view.own.hand)}
    if written not in hand or not view.my_move or view.offer:
        raise Refusal(UNKNOWN_CONTROL)

    def change(draft: Draft) -> Draft:
        if draft.ply != view.ply:
            shown = (hand[card] for card in _raised_in(click) if card in hand)
            draft = Draft(view.ply, taps=tuple(enumerate(shown)))
        return draft.tapped(hand[written], click.interaction.id)

    return change


def require_raised(draft: Draft, view: View, move: Move) -> None:
    """Refuse a confirming button that was drawn before the latest taps on cards."""
    if draft.ply != view.ply or draft.taps is None:
        return
    named = move_of(move.cards, view) if isinstance(move, Play) else move
    if named != move_of(tuple(card.item for card in draft.raised), view):
        raise Refusal.saying("Other cards are raised now, so that played nothing.")


def legal(view: View, written: str) -> Move:
    """Read an exercise's move. Its controls offer only legal ones, so another is refused."""
    move = read_move(written)
    if essence(move) not in map(essence, legal_moves(view)):
        raise Refusal(UNKNOWN_CONTROL)
    return move


def _raised_in(click: Click) -> list[str]:
    """Return the cards that the clicked message shows raised."""
    styles = click.message.styles if click.message else {}
    ids = (id_ for id_, style in styles.items() if style == ButtonStyle.primary.value)
    return [id_.rpartition(":")[2] for id_ in ids if id_.startswith(control("card", ""))]


class Panel(Cog):
    @on_click("refresh", in_place=True)
    async def refresh(self, click: Click, match_id: int) -> None:
        async with self._clicked(click, match_id, fresh=True):
            self.panels.redraw(match_id, click.user_id)

    @on_click("card", in_place=True)
    async def tap_card(self, click: Click, match_id: int, ply: int, card: str) -> None:
        async with self._clicked(click, match_id) as caller:
            mine = await self.core.play.running(caller, match_id, ply)
            self.panels.revise(match_id, click.user_id, tap(click, mine.view, card))

    @on_click("more", in_place=True)
    async def more(self, click: Click, match_id: int, _ply: int) -> None:
        async with self._clicked(click, match_id) as caller:
            ply = (await self.core.play.running(caller, match_id)).ply
            self.panels.revise(match_id, click.user_id, lambda d: d.at(ply)._replace(more=True))

    @on_click("play", in_place=True)
    async def play(self, click: Click, match_id: int, ply: int, move: str) -> None:
        async with self._clicked(click, match_id) as caller:
            if (draft := self.panels.draft(match_id, caller.user_id).at(ply)).taps is not None:
                mine = await self.core.play.running(caller, match_id, ply)
                require_raised(draft, mine.view, read_move(move))
            await self.core.play.move(caller, match_id, read_move(move), ply)

    @on_click("hint", in_place=True)
    async def hint(self, click: Click, match_id: int, ply: int) -> None:
        async def offer(advice: Advice) -> None:
            draft = Draft(ply, hint=advice.best.move, advice=advice)
            self.panels.redraw(match_id, click.user_id, draft)

        async with self._clicked(click, match_id) as caller:
            click.when_ready(await self.core.study.hint(caller, match_id, ply), offer)

    @on_click("next", in_place=True)
    async def next_match(self, click: Click, match_id: int) -> None:
        waiting = await self.core.views.waiting_for(click.user_id, click.server_id)
        await self.refresh(click, waiting[0] if waiting else match_id)
        if not waiting:
            raise Refusal.saying("No match waits for you now.")

    @on_click("resign", new_message=True, in_place=True)
    async def ask_to_resign(self, click: Click, match_id: int) -> None:
        async with self._clicked(click, match_id) as caller:
            seen = await self.core.play.running(caller, match_id)
            cost = await self.core.play.cost_of_resigning(caller, match_id)
            question = panel.ask_to_resign(MatchDisplay(seen), *cost)
            self.panels.revise(
                match_id, click.user_id, lambda d: d.at(seen.ply)._replace(question=question)
            )

    @on_click("resign-yes", in_place=True)
    async def resign(
        self, click: Click, match_id: int, as_loss: int, stamp: int | None = None
    ) -> None:
        async with self._clicked(click, match_id) as caller:
            try:
                await self.core.play.resign(caller, match_id, bool(as_loss), stamp)
            except refusals.PromiseBroken:
                self.panels.redraw(match_id, caller.user_id, Draft())  # Its question is false.
                raise

    @on_click("time", in_place=True)
    async def ask_to_give_time(self, click: Click, match_id: int, ply: int) -> None:
        async with self._clicked(click, match_id) as caller:
            seen = await self.core.play.offer_time(caller, match_id, ply)
            question = panel.ask_to_give_time(MatchDisplay(seen))
            self.panels.redraw(match_id, caller.user_id, Draft(ply, question=question))

    @on_click("time-yes", in_place=True)
    async def give_time(self, click: Click, match_id: int, ply: int, seen: int, more: int) -> None:
        async with self._clicked(click, match_id) as caller:
            try:
                await self.core.play.give_time(caller, match_id, ply, seen, more)
            finally:
                self.panels.redraw(match_id, caller.user_id, Draft())

    @on_click("activity", new_message=None)
    async def launch_activity(self, click: Click, match_id: int) -> None:
        """The launch must be the first answer, so the match is looked at only after it."""
        try:
            instance = await respond(click.interaction, Response.launch_activity, Body({}))
        except HTTPException:
            raise Refusal(NO_ACTIVITY) from None
        match = await click.find_match(match_id)
        if match.seat_of(click.user_id) is None:
            raise refusals.NotAPlayer()
        if instance:
            beside_board = match.channel_id == click.interaction.channel_id
            await self.core.launches.note(instance["id"], click.user_id, match_id, beside_board)

    @on_click("revoke", in_place=True)
    async def revoke_table_links(self, click: Click, match_id: int) -> None:
        await self.core.table_keys.revoke(click.user_id)
        await self.back(click, match_id)
        await click.tell(say("Your earlier links to the table no longer work."))

    @on_click("back", in_place=True)
    async def back(self, click: Click, match_id: int) -> None:
        async with self._clicked(click, match_id):
            self.panels.revise(
                match_id, click.user_id, lambda d: d._replace(question=None, more=False)
            )

    @asynccontextmanager
    async def _clicked(
        self, click: Click, match_id: int, fresh: bool = False
    ) -> AsyncIterator[Caller]:
        """Handle a click on a panel. If it is refused the panel was behind, and is redrawn."""
        await click.come_to_match(match_id, fresh)
        self.panels.adopt(click.interaction, match_id)
        try:
            yield click.caller
        except (Refusal, IllegalMove):
            self.panels.redraw(match_id, click.user_id)
            raise
        finally:
            await self.panels.redraws.caught_up((match_id, click.user_id))
