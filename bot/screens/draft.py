"""A move being composed: which cards are raised, in what order, and the move that they make."""

from collections.abc import Callable
from typing import NamedTuple

from bot.ai.advice import Advice
from bot.engine.moves import Competition, Move, Play
from bot.engine.pieces import Action, Cards, Item, Rules
from bot.engine.view import View, plays_of
from bot.screens.parts import Screen


class HandCard(NamedTuple):
    """One card of a hand. `copy` counts from 0 among those of the same item."""

    item: Item
    copy: int

    def __str__(self) -> str:
        return f"{self.item.letter}{self.copy}"


class Draft(NamedTuple):
    """A move being composed, or a page that the panel shows instead. It is valid for one ply."""

    ply: int = -1
    hint: Move | None = None
    """The move that was hinted at. Its cards are raised until any is tapped."""
    question: Screen | None = None
    advice: Advice | None = None
    """The analysis that the hint came from."""
    taps: tuple[tuple[int, HandCard], ...] | None = None
    """The raised cards, once any has been tapped, each with a number that orders the taps."""
    more: bool = False
    """Whether the page behind More is open."""

    @property
    def raised(self) -> tuple[HandCard, ...]:
        """The raised cards, in the order of their taps."""
        return tuple(card for _, card in self._all_taps())

    def at(self, ply: int) -> "Draft":
        """Return this draft if it was made at `ply`, or else an empty one."""
        return self if self.ply == ply else Draft(ply)

    def tapped(self, card: HandCard, when: int) -> "Draft":
        """Raise a card, or lower it. `when` orders quick taps, which can overtake each other."""
        before = self._all_taps()
        taps = [tap for tap in before if tap[1] != card]
        taps += [(when, card)] if len(taps) == len(before) else []
        return Draft(self.ply, hint=self.hint, advice=self.advice, taps=tuple(sorted(taps)))

    def _all_taps(self) -> tuple[tuple[int, HandCard], ...]:
        move = (
            Competition((min(self.hint.piles), max(self.hint.piles)))
            if isinstance(self.hint, Competition)
            else self.hint
        )
        chosen = numbered(move.cards) if isinstance(move, Play) else ()
        return tuple(enumerate(chosen)) if self.taps is None else self.taps


Change = Callable[[Draft], Draft]
"""Turns the draft that a message had into the one to show."""


def numbered(cards: Cards) -> tuple[HandCard, ...]:
    return tuple(HandCard(item, cards[:index].count(item)) for index, item in enumerate(cards))


def move_of(raised: Cards, view: View) -> Play | None:
    """Return the move that raised cards make, or None if no action that is left takes so many.

    Four cards are top, under, top, under. The piles are sorted, so that the order of the taps
    tells the opponent nothing.
    """
    assert view.seat is not None
    if len(raised) not in view.actions[view.seat]:
        return None
    if len(raised) < Action.COMPETITION:
        return plays_of(tuple(sorted(raised)), view.rules)[0]
    piles = [(raised[0], raised[1]), (raised[2], raised[3])]
    if view.rules is Rules.CLASSIC:
        piles = [(min(pile), max(pile)) for pile in piles]
    return Competition((min(piles), max(piles)))
