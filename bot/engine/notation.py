"""Moves and decks as text: "gift ddg", "competition cf/eb", "pile 1"."""

import re
from collections.abc import Iterable
from functools import cache

from bot.engine import moves
from bot.engine.pieces import ITEMS, LETTERS, Action, Cards, Item, listed

_EXAMPLES = {
    "secret": "b",
    "trade-off": "df",
    "gift": "ddg",
    "competition": "cf/eb",
    "take": "g",
    "pile": "1",
}


class Unreadable(Exception):
    """Text that is not in the notation, as opposed to a move that the rules refuse."""


def write_cards(cards: Iterable[Item]) -> str:
    return "".join([LETTERS[card] for card in cards])


def read_cards(text: str) -> Cards:
    letters = "".join(text.lower().split())
    for letter in letters:
        if letter not in LETTERS:
            raise Unreadable(f"{letter!r} is not a card; cards are the letters a to g.")
    return tuple(ITEMS[LETTERS.index(letter)] for letter in letters)


@cache  # There are only some thousands, and each frame lists the legal ones.
def write_move(move: moves.SeenMove) -> str:
    match move:
        case moves.Take(card):
            return f"take {card.letter}"
        case moves.TakePile(index):
            return f"pile {index + 1}"
        case moves.Competition((one, two)):
            cards = f"{write_cards(one)}/{write_cards(two)}"
        case moves.VeiledPiles((one_top, two_top)):
            cards = f"{one_top.letter}?/{two_top.letter}?"
        case moves.FaceDown(action):
            cards = "?" * action
        case _:
            cards = write_cards(move.cards)
    return f"{move.action.name.lower().replace('_', '-')} {cards}"


def read_seen_move(text: str) -> moves.SeenMove:
    """Reads a move in which "?" may stand for cards that the viewer cannot see."""
    found = re.fullmatch(r"(trade[-_ ]?off|[a-z]+)\s*(.*)", text.strip().lower(), re.DOTALL)
    verb = re.sub(r"trade.?off", "trade-off", found[1]) if found else ""
    if not found or verb not in _EXAMPLES:
        raise Unreadable(f"A move starts with {listed(_EXAMPLES, 'or')}.")
    rest = "".join(found[2].split())
    match verb, list(rest):
        case "secret", ["?"]:
            return moves.FaceDown(Action.SECRET)
        case "trade-off", ["?", "?"]:
            return moves.FaceDown(Action.TRADE_OFF)
        case "competition", [one, "?", "/", two, "?"]:
            one_top, two_top = read_cards(one + two)
            return moves.VeiledPiles((one_top, two_top))
        case "secret", [_]:
            return moves.Secret(read_cards(rest)[0])
        case "trade-off", [_, _]:
            return moves.TradeOff(read_cards(rest))
        case "gift", [_, _, _]:
            return moves.Gift(read_cards(rest))
        case "competition", [_, _, "/", _, _]:
            a, b, c, d = read_cards(rest[:2] + rest[3:])
            return moves.Competition(((a, b), (c, d)))
        case "take", [_]:
            return moves.Take(read_cards(rest)[0])
        case "pile", ["1" | "2"]:
            return moves.TakePile(int(rest) - 1)
    raise Unreadable(f'This move is written like "{verb} {_EXAMPLES[verb]}".')


def read_move(text: str) -> moves.Move:
    move = read_seen_move(text)
    if isinstance(move, moves.FaceDown | moves.VeiledPiles):
        raise Unreadable("'?' is not a card; cards are the letters a to g.")
    return move
