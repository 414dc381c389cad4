"""One round: the deal, eight turns, and the answers to offers."""

from collections import Counter
from typing import NamedTuple

from bot.engine import moves
from bot.engine.pieces import (
    ACTIONS,
    ALL_CARDS,
    HAND_SIZE,
    TURNS,
    Action,
    Cards,
    Item,
    Seat,
    listed,
    named,
    without,
)
from bot.words import lazy_text

FIRST_DRAW = 1 + 2 * HAND_SIZE


class Side(NamedTuple):
    """One player's part of the table."""

    hand: Cards
    shown: Cards = ()
    secret: Item | None = None
    traded: Cards = ()
    actions: tuple[Action, ...] = ACTIONS


class Round(NamedTuple):
    deck: Cards
    """The removed card, the starter's six, the other's six, then the eight draws."""
    starter: Seat
    sides: tuple[Side, Side]
    mover: Seat | None
    """Who must act or answer; None once the round is over."""
    draws: int
    offer: moves.Offer | None = None
    log: tuple[tuple[Seat, moves.Move], ...] = ()

    @classmethod
    def deal(cls, deck: Cards, starter: Seat) -> "Round":
        if tuple(sorted(deck)) != ALL_CARDS:
            raise moves.IllegalMove(f"A deck holds each of the 21 cards once; {_deck_fault(deck)}.")
        leader = Side((*deck[1 : 1 + HAND_SIZE], deck[FIRST_DRAW]))
        follower = Side(deck[1 + HAND_SIZE : FIRST_DRAW])
        return cls(deck, starter, _seated(starter, leader, follower), starter, draws=1)

    def received(self, seat: Seat) -> Cards:
        """All that a seat has been dealt and has drawn, in order."""
        order = 0 if seat is self.starter else 1
        dealt = 1 + order * HAND_SIZE
        drawn = self.deck[FIRST_DRAW + order : FIRST_DRAW + self.draws : 2]
        return self.deck[dealt : dealt + HAND_SIZE] + drawn

    def play(self, seat: Seat, move: moves.Move) -> "Round":
        if seat is not self.mover:
            raise moves.IllegalMove(
                lazy_text("It is not your turn. Wait for your opponent to move.")
            )
        mine, theirs = self.sides[seat], self.sides[seat.other]
        log = (*self.log, (seat, move))
        if isinstance(move, moves.Take | moves.TakePile):
            taken, left = moves.divide(self.offer, move)
            mine, theirs = _showing(mine, taken), _showing(theirs, left)
            return self._next_turn(seat, mine, theirs, log)
        if self.offer is not None:
            raise moves.IllegalMove(
                lazy_text("Answer your opponent's Gift first.")
                if isinstance(self.offer, moves.Gift)
                else lazy_text("Answer your opponent's Competition first.")
            )
        mine = _after_playing(mine, move)
        if isinstance(move, moves.Gift | moves.Competition):
            sides = _seated(seat, mine, theirs)
            return Round(self.deck, self.starter, sides, seat.other, self.draws, move, log)
        return self._next_turn(seat.other, theirs, mine, log)

    def _next_turn(
        self, seat: Seat, side: Side, other: Side, log: tuple[tuple[Seat, moves.Move], ...]
    ) -> "Round":
        if self.draws == TURNS:
            return Round(
                self.deck, self.starter, _seated(seat, side, other), None, TURNS, None, log
            )
        side = Side((*side.hand, self.deck[FIRST_DRAW + self.draws]), *side[1:])
        sides = _seated(seat, side, other)
        return Round(self.deck, self.starter, sides, seat, self.draws + 1, None, log)


def _after_playing(side: Side, move: moves.Play) -> Side:
    if move.action not in side.actions:
        used, left = move.action.label, listed(action.label for action in side.actions)
        raise moves.IllegalMove(
            lazy_text(
                "You already used {action} this round. {left} is left.", action=used, left=left
            )
            if len(side.actions) == 1
            else lazy_text(
                "You already used {action} this round. {left} are left.", action=used, left=left
            )
        )
    try:
        hand = without(side.hand, move.cards)
    except ValueError:
        short = list((Counter(move.cards) - Counter(side.hand)).elements())
        cards = {"cards": named(short), "hand": named(sorted(side.hand))}
        cause = lazy_text("You do not hold {cards}. Your hand is {hand}.", **cards)
        if set(short) & set(side.hand):
            cause = lazy_text(
                "You hold too few for that. Missing: {cards}. Your hand is {hand}.", **cards
            )
        raise moves.NotInHand(cause, tuple(short)) from None
    spent = side.actions.index(move.action)
    return Side(
        hand,
        side.shown,
        move.card if isinstance(move, moves.Secret) else side.secret,
        move.cards if isinstance(move, moves.TradeOff) else side.traded,
        side.actions[:spent] + side.actions[spent + 1 :],
    )


def _showing(side: Side, cards: Cards) -> Side:
    return Side(side.hand, side.shown + cards, side.secret, side.traded, side.actions)


def _seated(seat: Seat, side: Side, other: Side) -> tuple[Side, Side]:
    return (other, side) if seat else (side, other)


def _deck_fault(deck: Cards) -> str:
    return "this one has " + listed(
        f"{deck.count(item)} {item.label} for {item.charm}"
        for item in Item
        if deck.count(item) != item.charm
    )
