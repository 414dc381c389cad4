"""Views and moves, to and from the integers that search works on."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from bot.ai import fast_rules as rules
from bot.ai.jit import Ints
from bot.engine.moves import Competition, FaceDown, Move, SeenMove, Take, TakePile, VeiledPiles
from bot.engine.pieces import ITEMS, Favor, Item, Rules, Seat
from bot.engine.view import View, plays_of

UNKNOWN = 7
"""Stands in a packed move for a card that the viewer cannot see."""


def pack_cards(cards: Iterable[Item]) -> int:
    return sum(1 << 4 * card for card in cards)


def pack_move(move: SeenMove) -> int:
    kind: int
    cards: Iterable[int]
    match move:
        case Take(card):
            kind, cards = rules.TAKE, [card]
        case TakePile(index):
            kind, cards = rules.TAKE_PILE, [index]
        case FaceDown(action):
            kind, cards = action, [UNKNOWN] * action
        case VeiledPiles((one, two)):
            kind, cards = move.action, [one, UNKNOWN, two, UNKNOWN]
        case _:
            kind, cards = move.action, move.cards
    return kind + sum(card << 3 + 3 * place for place, card in enumerate(cards))


def unpack_move(move: int) -> Move:
    kind, first = move & 7, move >> 3 & 7
    if kind == rules.TAKE_PILE:
        return TakePile(first)
    if kind == rules.TAKE:
        return Take(ITEMS[first])
    cards = tuple(ITEMS[move >> 3 + 3 * place & 7] for place in range(kind))
    if kind == rules.COMPETITION:
        return Competition(((cards[0], cards[1]), (cards[2], cards[3])))
    return plays_of(tuple(sorted(cards)), Rules.CLASSIC)[0]


@cache
def unpack_favor(first: int, second: int) -> Favor:
    """Return who holds each token, from the two seats' sets of them."""
    return tuple(
        Seat.FIRST if first >> 4 * item & 1 else Seat.SECOND if second >> 4 * item & 1 else None
        for item in Item
    )


def empty_table(view: View, luck: int) -> Ints:
    """Return the view's round before any card is dealt."""
    state = np.zeros(rules.STATE_SIZE, np.int64)
    for seat in Seat:
        state[rules.FAVOR + seat] = pack_cards(item for item in Item if view.favor[item] is seat)
    state[rules.STARTER] = view.starter
    state[rules.VEILED] = view.rules is Rules.VEILED
    state[rules.LUCK] = luck
    return state


def seen_table(view: View) -> Ints:
    """Return the view's round as it stands, with every unseen card in the opponent's hand."""
    state, own = empty_table(view, 0), view.own
    for seat in Seat:
        state[rules.SHOWN + seat] = pack_cards(view.shown[seat])
        state[rules.USED + seat] = 15 - sum(1 << action - 1 for action in view.actions[seat])
    state[rules.HAND + view.me] = pack_cards(own.hand)
    state[rules.HAND + view.me.other] = pack_cards(view.unseen)
    state[rules.HIDDEN + view.me] = pack_cards(() if own.secret is None else (own.secret,))
    state[rules.TRADED + view.me] = pack_cards(own.traded)
    state[rules.OFFER] = pack_move(view.offer) if view.offer else 0
    state[rules.TURN] = view.turn
    return state
