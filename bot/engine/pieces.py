"""The things on the table: items, seats, actions and the two rule sets."""

from collections.abc import Iterable
from enum import IntEnum, StrEnum
from random import Random

from bot import words
from bot.words import lazy_text, lazy_text_as


class Item(IntEnum):
    """An item card, and so also the geisha who wants it."""

    FLUTE = 0
    FAN = 1
    SCROLL = 2
    PARASOL = 3
    SHAMISEN = 4
    TEA = 5
    BLOSSOM = 6

    @property
    def charm(self) -> int:
        """What her favor is worth, and how many of her cards exist."""
        return CHARM[self]

    @property
    def letter(self) -> str:
        return LETTERS[self]

    @property
    def label(self) -> str:
        return _ITEM_NAMES[self]


class Seat(IntEnum):
    FIRST = 0
    SECOND = 1

    @property
    def other(self) -> "Seat":
        return SEATS[1 - self]


class Action(IntEnum):
    """One of a round's four actions. Its value is the number of cards it takes."""

    SECRET = 1
    TRADE_OFF = 2
    GIFT = 3
    COMPETITION = 4

    @property
    def label(self) -> str:
        return _ACTION_NAMES[self - 1]


class Rules(StrEnum):
    VEILED = "veiled"
    CLASSIC = "classic"


class Colour(StrEnum):
    """Of a player's action markers."""

    RED = "red"
    BLUE = "blue"
    GREEN = "green"
    YELLOW = "yellow"
    PURPLE = "purple"
    ORANGE = "orange"

    @property
    def label(self) -> str:
        return _COLOUR_NAMES[self]


_ITEM_NAMES = [lazy_text_as("card", item.name.title()) for item in Item]
_ACTION_NAMES = [lazy_text_as("action", action.name.replace("_", " ").title()) for action in Action]
_COLOUR_NAMES = {colour: lazy_text_as("side", colour.name.title()) for colour in Colour}
_NOTHING = lazy_text("nothing")


Cards = tuple[Item, ...]
Favor = tuple[Seat | None, ...]
"""Who holds each geisha's token; None while it is in the centre."""

ITEMS = tuple(Item)
SEATS = tuple(Seat)
ACTIONS = tuple(Action)
LETTERS = "abcdefg"
CHARM = (2, 2, 2, 3, 3, 4, 5)
ALL_CARDS: Cards = tuple(item for item in Item for _ in range(item.charm))
NO_FAVOR: Favor = (None,) * len(ITEMS)
HAND_SIZE = 6
TURNS = 8
MOVES_A_ROUND = TURNS + 4  # Each Gift and Competition is answered.


def shuffled(rng: Random) -> Cards:
    cards = list(ALL_CARDS)
    rng.shuffle(cards)
    return tuple(cards)


def without(cards: Iterable[Item], taken: Iterable[Item]) -> Cards:
    """Raises ValueError if a taken card is not there."""
    rest = list(cards)
    for card in taken:
        rest.remove(card)
    return tuple(rest)


def listed(parts: Iterable[str], conjunction: str = "and") -> str:
    """Joins words as a sentence does: "Fan, Tea and Blossom"."""
    return words.listed(list(parts) or [_NOTHING], conjunction)


def named(cards: Iterable[Item]) -> str:
    return listed(card.label for card in cards)
