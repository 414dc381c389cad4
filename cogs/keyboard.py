"""/play and /choose: the same moves by keyboard, with autocomplete."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from discord import Interaction, app_commands
from discord.app_commands import Choice

from bot.delivery import sights
from bot.engine.moves import Competition, Gift, IllegalMove, Move, Secret, Take, TakePile, TradeOff
from bot.engine.pieces import Item, listed
from bot.engine.view import View, legal_moves
from bot.matches import lifecycle
from bot.matches.limits import Refusal
from bot.screens import my_matches, panel
from bot.screens.words import quoted
from bot.store.database import StoreError
from cogs.base import Cog, privately

_PILES = {"1": 0, "one": 0, "first": 0, "2": 1, "two": 1, "second": 1}


def card(typed: str) -> Item:
    """The one item that a text names, or that its only word is an unmistakable start of."""
    words = re.findall(r"\w+", typed.lower())
    found = [item for item in Item if {item.name.lower(), f"{item.name.lower()}s"} & {*words}]
    if not found and len(words) == 1 and len(words[0]) > 1:
        found = [item for item in Item if item.name.lower().startswith(words[0])]
    if len(found) != 1:
        names = listed((item.label for item in Item), "or")
        raise Refusal(f"{quoted(typed)} is not one card. Pick a suggestion, or type {names}.")
    return found[0]


def answer(typed: str) -> Move:
    text = unicodedata.normalize("NFKC", typed).strip().lower()
    if found := re.match(r"(?:(?:take|the|pile)\s*)*#?([0-9]+|one|two|first|second)\b", text):
        if found[1] not in _PILES:
            raise Refusal(f"{quoted(typed)} is not on offer. A Competition has pile 1 and pile 2.")
        return TakePile(_PILES[found[1]])
    # A phone sometimes sends a suggestion's label in place of its value.
    return Take(card(text.partition("(")[0]))


def _advice(view: View) -> str:
    if isinstance(view.offer, Gift):
        return f"Take {listed((item.label for item in dict.fromkeys(view.offer.cards)), 'or')}."
    return "A Competition has pile 1 and pile 2."


class Keyboard(Cog):
    play = app_commands.Group(name="play", description="Take your turn by keyboard.")

    @play.command()
    @app_commands.rename(kept="card")
    @app_commands.describe(kept="The card to keep hidden")
    @privately
    async def secret(self, interaction: Interaction, kept: str) -> None:
        """Keep one card face down until scoring."""
        await self._submit(interaction, Secret(card(kept)))

    @play.command(name="trade-off")
    @app_commands.describe(first="A card to discard", second="Another card to discard")
    @privately
    async def trade_off(self, interaction: Interaction, first: str, second: str) -> None:
        """Discard two cards unseen."""
        await self._submit(interaction, TradeOff((card(first), card(second))))

    @play.command()
    @app_commands.describe(first="A card to offer", second="A second card", third="A third card")
    @privately
    async def gift(self, interaction: Interaction, first: str, second: str, third: str) -> None:
        """Offer three cards. Your opponent takes one, and you get the other two."""
        await self._submit(interaction, Gift((card(first), card(second), card(third))))

    @play.command()
    @app_commands.describe(
        top1="The top card of pile 1",
        under1="The card under it",
        top2="The top card of pile 2",
        under2="The card under it",
    )
    @privately
    async def competition(
        self, interaction: Interaction, top1: str, under1: str, top2: str, under2: str
    ) -> None:
        """Offer two piles of two. Your opponent takes one, and you get the other."""
        piles = (card(top1), card(under1)), (card(top2), card(under2))
        await self._submit(interaction, Competition(piles))

    @app_commands.command()
    @app_commands.describe(option="The card or the pile that you take")
    @privately
    async def choose(self, interaction: Interaction, option: str) -> None:
        """Answer your opponent's Gift or Competition."""
        try:
            move = answer(option)
        except Refusal:
            tables, _ = await self.candidates(interaction)
            views = (sights.mine(table, interaction.user.id).view for table in tables)
            advice = dict.fromkeys(_advice(view) for view in views if view.my_move and view.offer)
            raise Refusal(
                f"{quoted(option)} is not on offer. {' '.join(advice) or 'Nothing is, just now.'}"
            ) from None
        await self._submit(interaction, move)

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
    async def suggest_cards(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        taken: Counter[Item] = Counter()
        others = [value for _, value in interaction.namespace]
        with suppress(ValueError):
            others.remove(typed)
        for value in others:
            with suppress(Refusal):
                taken[card(str(value))] += 1

        def cards(view: View) -> dict[str, str]:
            left = Counter(view.own.hand) - taken
            return {item.label: f"{item.label} ({panel.standing_of(view, item)})" for item in left}

        return await self._suggest(interaction, typed, cards)

    @choose.autocomplete("option")
    async def suggest_answers(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        def answers(view: View) -> dict[str, str]:
            return {
                move.card.label if isinstance(move, Take) else f"pile {move.index + 1}": (
                    panel.answer_label(view, move)
                )
                for move in legal_moves(view)
                if isinstance(move, Take | TakePile)
            }

        return await self._suggest(interaction, typed, answers)

    async def _suggest(
        self, interaction: Interaction, typed: str, offers: Callable[[View], dict[str, str]]
    ) -> list[Choice[str]]:
        found: dict[str, str] = {}
        with suppress(Refusal, StoreError):
            tables, _ = await self.candidates(interaction)
            views = [sights.mine(table, interaction.user.id).view for table in tables]
            for table in tables:
                self.referee.touch(table.match.id, interaction.user.id)
            for view in [view for view in views if view.my_move] or views:
                found = offers(view) | found
        wanted = typed.strip().lower()
        return [
            Choice(name=name, value=value)
            for value, name in found.items()
            if wanted in value.lower()
        ]

    async def _submit(self, interaction: Interaction, move: Move) -> None:
        user_id = interaction.user.id
        tables, here = await self.candidates(interaction)
        if here and len(tables) == 1:
            table = await self.sit_down(interaction, tables[0].match.id)
            game, _ = lifecycle.playing(tables[0], user_id)
            await self.referee.play(table.match.id, user_id, move, game.ply)
            self.panels.open(interaction, table.match.id)
            return
        fitting, causes = [], []
        for table in tables:
            game, seat = lifecycle.playing(table, user_id)
            try:
                game.play(seat, move)
                fitting.append(sights.mine(table, user_id))
            except IllegalMove as error:
                causes.append(f"Match #{table.match.id}: {error}")
        if not fitting:
            raise Refusal("\n".join(causes))
        choices = [
            panel.play_button(m.id, view.ply, move, f"Play it in #{m.id}") for m, view in fitting
        ]
        question = (
            "Which match is that move for?" if here else "You have no match here. Play it there?"
        )
        await self.show(interaction, my_matches.which(question, fitting, choices))
