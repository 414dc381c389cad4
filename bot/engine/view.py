"""What one viewer may know, and what follows from that alone."""

from functools import cache
from itertools import combinations, permutations
from typing import NamedTuple

from bot.engine.moves import (
    Competition,
    Gift,
    Move,
    Play,
    Secret,
    SeenMove,
    Take,
    TakePile,
    TradeOff,
    VeiledPiles,
)
from bot.engine.pieces import ALL_CARDS, TURNS, Action, Cards, Favor, Item, Rules, Seat, without
from bot.engine.scoring import Outcome, Scoring


class Private(NamedTuple):
    """The cards that only their owner sees."""

    received: Cards = ()
    """Dealt and drawn this round, in order."""
    hand: Cards = ()
    secret: Item | None = None
    traded: Cards = ()


class View(NamedTuple):
    """A match as one seat sees it, or as onlookers do when `seat` is None."""

    rules: Rules
    seat: Seat | None
    ply: int
    round_number: int
    starter: Seat
    mover: Seat | None
    favor: Favor
    shown: tuple[Cards, Cards]
    actions: tuple[tuple[Action, ...], tuple[Action, ...]]
    hand_sizes: tuple[int, int]
    deck_size: int
    offer: Gift | Competition | VeiledPiles | None
    log: tuple[tuple[Seat, SeenMove], ...]
    scorings: tuple[Scoring, ...]
    outcome: Outcome | None
    own: Private

    @property
    def me(self) -> Seat:
        """The viewer's seat, in a view that is known to be a player's."""
        assert self.seat is not None
        return self.seat

    @property
    def my_move(self) -> bool:
        return self.seat is not None and self.seat is self.mover

    @property
    def turn(self) -> int:
        """How many of the round's turns are over. One with an offer lasts until its answer."""
        return TURNS - sum(map(len, self.actions)) - (self.offer is not None)

    @property
    def forced(self) -> bool:
        """Whether anyone can see that there is only one move. A last Competition hides a choice."""
        if self.mover is None:
            return False
        if self.offer is not None:
            return isinstance(self.offer, Gift) and len(set(self.offer.cards)) == 1
        left = self.actions[self.mover]
        return len(left) == 1 and left[0] is not Action.COMPETITION

    @property
    def drawn(self) -> Item | None:
        """The card that began this turn."""
        acting = self.my_move and self.offer is None
        return self.own.received[-1] if acting and self.own.received else None

    @property
    def unseen(self) -> Cards:
        """The cards that could be in the deck, removed, or hidden by the opponent."""
        seen = [*self.shown[0], *self.shown[1], *self.own.hand, *self.own.traded]
        if self.own.secret is not None:
            seen.append(self.own.secret)
        if self.offer is not None:
            seen += self.offer.tops if isinstance(self.offer, VeiledPiles) else self.offer.cards
        return without(ALL_CARDS, seen)

    def counted(self, seat: Seat, item: Item) -> int:
        """The cards known to count for a seat: those face up, and the viewer's own Secret."""
        return self.shown[seat].count(item) + (seat is self.seat and self.own.secret is item)


def legal_moves(view: View) -> tuple[Move, ...]:
    """Each distinct move that the viewer can make now."""
    if view.seat is None or view.seat is not view.mover:
        return ()
    if isinstance(view.offer, Gift):
        return tuple(Take(card) for card in dict.fromkeys(view.offer.cards))
    if view.offer is not None:
        return TakePile(0), TakePile(1)
    moves: tuple[Move, ...] = ()
    for action in view.actions[view.seat]:
        moves += _plays_from(view.own.hand, action, view.rules)
    return moves


@cache
def _plays_from(hand: Cards, action: Action, rules: Rules) -> tuple[Play, ...]:
    picks = dict.fromkeys(combinations(hand, action))
    return tuple(play for cards in picks for play in plays_of(cards, rules))


@cache
def plays_of(cards: Cards, rules: Rules) -> tuple[Play, ...]:
    """The ways to play exactly these one to four sorted cards."""
    match Action(len(cards)):
        case Action.SECRET:
            return (Secret(cards[0]),)
        case Action.TRADE_OFF:
            return (TradeOff(cards),)
        case Action.GIFT:
            return (Gift(cards),)
    piles = sorted({((a, b), (c, d)) for a, b, c, d in permutations(cards)})
    if rules is Rules.VEILED:
        # Ordered by top cards alone: under equal tops both orders are listed, since a
        # fixed one would tell the chooser which pile hides the higher card.
        return tuple(Competition((one, two)) for one, two in piles if one[0] <= two[0])
    return tuple(
        Competition((one, two))
        for one, two in piles
        if one <= two and one[0] <= one[1] and two[0] <= two[1]
    )
