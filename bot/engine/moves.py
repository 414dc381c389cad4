"""What a player can do, and how it looks to someone who may not see the cards."""

from dataclasses import dataclass
from typing import ClassVar

from bot.engine.pieces import Action, Cards, Item, named, without
from bot.words import lazy_text

Pile = tuple[Item, Item]
"""The top card, then the one under it."""


class IllegalMove(Exception):
    """A move that the rules refuse. The message is written for the player who tried it."""


class NotInHand(IllegalMove):
    def __init__(self, message: str, missing: Cards = ()) -> None:
        super().__init__(message)
        self.missing = missing


@dataclass(frozen=True, slots=True)
class Secret:
    action: ClassVar = Action.SECRET
    card: Item

    @property
    def cards(self) -> Cards:
        return (self.card,)


@dataclass(frozen=True, slots=True)
class _Unordered:
    """Sorts its cards, so that the order of picking can tell nobody anything."""

    action: ClassVar[Action]
    cards: Cards

    def __post_init__(self) -> None:
        if len(self.cards) != self.action:
            raise IllegalMove(f"{self.action.label} takes {self.action.value} cards.")
        object.__setattr__(self, "cards", tuple(sorted(self.cards)))


@dataclass(frozen=True, slots=True)
class TradeOff(_Unordered):
    action: ClassVar = Action.TRADE_OFF


@dataclass(frozen=True, slots=True)
class Gift(_Unordered):
    action: ClassVar = Action.GIFT


@dataclass(frozen=True, slots=True)
class Competition:
    action: ClassVar = Action.COMPETITION
    piles: tuple[Pile, Pile]

    @property
    def cards(self) -> Cards:
        return self.piles[0] + self.piles[1]

    @property
    def tops(self) -> tuple[Item, Item]:
        return self.piles[0][0], self.piles[1][0]


@dataclass(frozen=True, slots=True)
class Take:
    """The answer to a Gift."""

    card: Item


@dataclass(frozen=True, slots=True)
class TakePile:
    """The answer to a Competition: pile 0 or pile 1."""

    index: int


@dataclass(frozen=True, slots=True)
class FaceDown:
    """Someone else's Secret or Trade Off."""

    action: Action


@dataclass(frozen=True, slots=True)
class VeiledPiles:
    """Someone else's veiled Competition, until a pile is chosen."""

    action: ClassVar = Action.COMPETITION
    tops: tuple[Item, Item]


Play = Secret | TradeOff | Gift | Competition
Answer = Take | TakePile
Move = Play | Answer
Offer = Gift | Competition
SeenMove = Move | FaceDown | VeiledPiles


def divide(offer: Offer | None, answer: Answer) -> tuple[Cards, Cards]:
    """The cards that the chooser gets, and those that the giver keeps."""
    match offer, answer:
        case Gift(cards), Take(card):
            if card not in cards:
                raise IllegalMove(
                    lazy_text(
                        "{card} is not on offer. The Gift is {cards}.",
                        card=card.label,
                        cards=named(cards),
                    )
                )
            return (card,), without(cards, (card,))
        case Competition(piles), TakePile(index) if index in (0, 1):
            return piles[index], piles[1 - index]
        case Gift(cards), _:
            raise IllegalMove(lazy_text("This is a Gift. Take one of {cards}.", cards=named(cards)))
        case Competition(), _:
            raise IllegalMove(lazy_text("This is a Competition. Take pile 1 or pile 2."))
    raise IllegalMove(lazy_text("There is no offer to answer. Play one of your actions."))
