"""/play and /choose: the same moves by keyboard, with autocomplete."""

from collections import Counter
from contextlib import suppress

from discord import app_commands
from discord.app_commands import Choice

from bot.engine.moves import Competition, Gift, IllegalMove, Move, Secret, Take, TakePile, TradeOff
from bot.engine.notation import write_move
from bot.engine.pieces import Item, listed
from bot.engine.view import View, legal_moves
from bot.model.refusals import Refusal
from bot.screens import my_matches, spelling
from bot.screens.hand import answer_label, geisha_summary, play_button
from bot.screens.phrases import quoted, sentences, term_and_meaning
from bot.words import say, say_as, translate
from cogs.base import Cog, privately, suggesting
from cogs.click import Click
from cogs.my_matches import candidates


def card(typed: str) -> Item:
    if (found := spelling.card(typed)) is None:
        names = listed((item.label for item in Item), "or")
        raise Refusal.saying(
            "{typed} is not one card. Pick a suggestion, or type {cards}.",
            typed=quoted(typed),
            cards=names,
        )
    return found


def _advice(view: View) -> str:
    if isinstance(view.offer, Gift):
        offered = listed((item.label for item in dict.fromkeys(view.offer.cards)), "or")
        return say("Take {cards}.", cards=offered)
    return say("A Competition has pile 1 and pile 2.")


class TypedMoves(Cog):
    play = app_commands.Group(name="play", description="Take your turn by keyboard.")

    @play.command()
    @app_commands.rename(kept="card")
    @app_commands.describe(kept="The card to keep hidden")
    @privately
    async def secret(self, click: Click, kept: str) -> None:
        """Keep one card face down until scoring."""
        await self._submit(click, Secret(card(kept)))

    @play.command(name="trade-off")
    @app_commands.describe(first="A card to discard", second="Another card to discard")
    @privately
    async def trade_off(self, click: Click, first: str, second: str) -> None:
        """Discard two cards unseen."""
        await self._submit(click, TradeOff((card(first), card(second))))

    @play.command()
    @app_commands.describe(first="A card to offer", second="A second card", third="A third card")
    @privately
    async def gift(self, click: Click, first: str, second: str, third: str) -> None:
        """Offer three cards. Your opponent takes one, and you get the other two."""
        await self._submit(click, Gift((card(first), card(second), card(third))))

    @play.command()
    @app_commands.describe(
        top1="The top card of pile 1",
        under1="The card under it",
        top2="The top card of pile 2",
        under2="The card under it",
    )
    @privately
    async def competition(
        self, click: Click, top1: str, under1: str, top2: str, under2: str
    ) -> None:
        """Offer two piles of two. Your opponent takes one, and you get the other."""
        piles = (card(top1), card(under1)), (card(top2), card(under2))
        await self._submit(click, Competition(piles))

    @app_commands.command()
    @app_commands.describe(option="The card or the pile that you take")
    @privately
    async def choose(self, click: Click, option: str) -> None:
        """Answer your opponent's Gift or Competition."""
        pile = spelling.pile(option)
        try:
            move = TakePile(pile) if pile in (0, 1) else Take(card(option))
        except Refusal:
            views = await self._views(click)
            advice = dict.fromkeys(_advice(view) for view in views if view.my_move and view.offer)
            cause = say("{typed} is not on offer.", typed=quoted(option))
            raise Refusal(sentences([cause, *(advice or [say("Nothing is, just now.")])])) from None
        await self._submit(click, move)

    @secret.autocomplete("kept")
    @trade_off.autocomplete("first")
    @trade_off.autocomplete("second")
    @gift.autocomplete("first")
    @gift.autocomplete("second")
    @gift.autocomplete("third")
    @competition.autocomplete("top1")
    @competition.autocomplete("under1")
    @competition.autocomplete("top2")
    @competition.autocomplete("under2")
    @suggesting
    async def suggest_cards(self, click: Click, typed: str) -> list[Choice[str]]:
        others = [str(value) for _, value in click.interaction.namespace]
        with suppress(ValueError):
            others.remove(typed)
        taken, found = Counter(map(spelling.card, others)), dict[Item, str]()
        for view in await self._views(click):
            for item in sorted({i for i in view.own.hand if view.own.hand.count(i) > taken[i]}):
                if spelling.suggests(typed, item):
                    summary = geisha_summary(view, item)
                    found.setdefault(item, f"{translate(item.label)} ({summary})")
        return [Choice(name=name, value=str(item.label)) for item, name in found.items()]

    @choose.autocomplete("option")
    @suggesting
    async def suggest_answers(self, click: Click, typed: str) -> list[Choice[str]]:
        found: dict[str, str] = {}
        for view in await self._views(click):
            for move in legal_moves(view):
                if isinstance(move, Take) and spelling.suggests(typed, move.card):
                    found.setdefault(str(move.card.label), answer_label(view, move))
                elif isinstance(move, TakePile) and spelling.pile(typed) in (None, move.index):
                    found.setdefault(write_move(move), answer_label(view, move))
        return [Choice(name=name, value=value) for value, name in found.items()]

    async def _views(self, click: Click) -> list[View]:
        """Return the caller's views of the matches that a move could be meant for."""
        mine, _ = await candidates(click)
        for seen in mine:
            self.core.referee.presence.touch(seen.match.id, click.user_id)
        return [seen.view for seen in mine if seen.view.my_move] or [seen.view for seen in mine]

    async def _submit(self, click: Click, move: Move) -> None:
        play, caller = self.core.play, click.caller
        views, here = await candidates(click)
        if here and len(views) == 1:
            match_id = views[0].match.id
            await click.come_to_match(match_id)
            await play.move(caller, match_id, move, views[0].ply)
            self.panels.open(click.interaction, match_id)
            return
        fitting, choices, causes = [], [], []
        for seen in views:
            try:
                await play.check_move(caller, seen.match.id, move)
                label = say_as("button", "Play it in #{match}", match=seen.match.id)
                fitting.append(seen)
                choices.append(play_button(seen.match.id, seen.ply, move, label))
            except IllegalMove as error:
                causes.append(
                    term_and_meaning(say("Match #{match}", match=seen.match.id), error.args[0])
                )
        if not fitting:
            raise Refusal("\n".join(causes))
        question = say("You have no match here. Play it there?")
        question = say("Which match is that move for?") if here else question
        await click.show(my_matches.which_match(question, fitting, choices), my_matches.at_rest())
