"""Builds a position for analysis from what a user enters about a physical game, with no history."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain, combinations
from typing import NamedTuple

from bot.engine import moves
from bot.engine.notation import Unreadable, read_cards, write_cards, write_move
from bot.engine.pieces import ACTIONS, HAND_SIZE, Action, Cards, Favor, Item, Rules, Seat
from bot.engine.position import read_view
from bot.engine.scoring import victory
from bot.engine.view import View
from bot.model import refusals

ME, THEM = Seat
OFFERS = {"g": Action.GIFT, "c": Action.COMPETITION}
_CARDS = [f"[a-g]{{0,{most}}}" for most in (7, 8, 8, 1, 2, 3, 2)]
_WRITTEN = re.compile(
    r"\.".join(("(veiled|classic)", "[tgc]", "[1-8]{0,8}", "[a-gA-G]{0,7}", *_CARDS))
)
_TO_GIVER = {Action.GIFT: 2, Action.COMPETITION: 2}
_TO_CHOOSER = {Action.GIFT: 1, Action.COMPETITION: 2}


class Entry(NamedTuple):
    """The choices made in each menu, one character each, so that they fit in a component's id."""

    rules: str
    task: str = "t"
    """What the caller must do: "t" to take a turn, or a key of OFFERS to answer that offer."""
    used: str = ""
    """The actions used: 1 to 4 for the caller's, and 5 to 8 for the opponent's."""
    tokens: str = ""
    """The favor tokens: lower-case letters for the caller's, and capitals for the opponent's."""
    hand: str = ""
    mine: str = ""
    theirs: str = ""
    secret: str = ""
    traded: str = ""
    offer: str = ""
    """The cards of a Gift, or the visible cards of a Competition's first pile."""
    second: str = ""

    @classmethod
    def read(cls, text: str) -> "Entry":
        if not _WRITTEN.fullmatch(text):
            raise Unreadable(text)
        return cls(*text.split("."))

    def __str__(self) -> str:
        return ".".join(self)

    def changed(self, field: str, choices: Iterable[str]) -> "Entry":
        """Return the entry with one menu changed, less any cards that no longer fit."""
        if field not in self._fields:
            raise Unreadable(field)
        entry = self._replace(**{field: "".join(sorted(choice[:1] for choice in choices))})
        if entry.task != self.task:
            entry = entry._replace(offer="", second="")
        entry = Entry.read(str(entry))
        return entry._replace(**{name: getattr(entry, name)[:n] for name, n in entry.sizes.items()})

    def dropped(self, changed: "Entry", field: str) -> dict[str, Cards]:
        """Return the cards that a change to `field` took out of each other menu."""
        gone = {f: self.cards(f)[len(changed.cards(f)) :] for f in CARD_FIELDS if f != field}
        return {name: cards for name, cards in gone.items() if cards}

    def actions(self, seat: Seat) -> list[Action]:
        """Return a seat's completed actions. An offer that awaits its answer is not completed."""
        pending = OFFERS.get(self.task) if seat is THEM else None
        return [a for a in ACTIONS if str(a + 4 * seat) in self.used and a is not pending]

    @property
    def sizes(self) -> dict[str, int]:
        """How many cards each menu must have, given the task and the actions."""
        mine, theirs = map(self.actions, Seat)
        pile = (self.task == "c") * (1 if self.rules == Rules.VEILED else 2)

        def side(own: list[Action], other: list[Action]) -> int:
            return sum(_TO_GIVER.get(a, 0) for a in own) + sum(_TO_CHOOSER.get(a, 0) for a in other)

        return {
            "hand": HAND_SIZE + len(mine) + (self.task == "t") - sum(mine),
            "mine": side(mine, theirs),
            "theirs": side(theirs, mine),
            "secret": int(Action.SECRET in mine),
            "traded": 2 * (Action.TRADE_OFF in mine),
            "offer": 3 if self.task == "g" else pile,
            "second": pile,
        }

    def cards(self, field: str) -> Cards:
        return read_cards(getattr(self, field))


CARD_FIELDS = ("hand", "mine", "theirs", "secret", "traded", "offer", "second")
"""The fields of an entry that hold cards."""


def view_of(entry: Entry) -> View:
    """Return the caller's view of an entry. Raises a refusal if the position is impossible.

    The view's move log is invented, and says nothing about the opponent's cards.
    """
    starter, favor = _starter(entry), _favor(entry)
    _count_cards(entry)
    sides = [list(entry.cards("mine")), list(entry.cards("theirs"))]
    left = [entry.actions(seat) for seat in Seat]
    played, received, seat = list[moves.SeenMove](), list[Item](), starter
    while left[seat]:
        play, *answer = _invented_moves(entry, left[seat].pop(), seat, sides)
        played += [play, *answer]
        received += getattr(play, "cards", ()) if seat is ME else ()
        seat = seat.other
    written = {
        "cards": write_cards(received) + entry.hand,
        "moves": [write_move(move) for move in (*played, *_pending(entry))],
    }
    view = read_view(
        {"rules": entry.rules, "seat": ME, "starter": starter, "favor": favor} | written
    )
    return view._replace(round_number=1 + bool(entry.tokens))


def problem_with(entry: Entry) -> refusals.Refusal | None:
    """Return why an entry is not a possible position, or None if it is one."""
    try:
        view_of(entry)
    except refusals.Refusal as refusal:
        return refusal
    return None


def resembles(entered: View, own: View) -> bool:
    """Return whether advice on an entered position would help a player with their own view.

    It reads nothing that the player cannot see, so a refusal tells them nothing.
    """
    hand, held = entered.own.hand, own.own.hand
    # Before their draw, a player could ask about each card that may come.
    hands = [hand] if own.drawn is not None else [hand, *combinations(hand, max(len(hand) - 1, 1))]
    # Geishas of equal charm can swap names without changing the advice.
    renamed = entered.actions[ME] == own.actions[own.me] and _shape(hand) == _shape(held)
    return held in hands or renamed or same_table(entered, own)


def same_table(view: View, other: View) -> bool:
    """Return whether two views have the same public cards, actions and favor, from either seat."""

    def side(of: View, seat: Seat) -> object:
        return sorted(of.shown[seat]), of.actions[seat], [holder is seat for holder in of.favor]

    return any(
        side(view, ME) == side(other, seat) and side(view, THEM) == side(other, seat.other)
        for seat in Seat
    )


def _shape(hand: Cards) -> list[tuple[int, int]]:
    return sorted((item.charm, count) for item, count in Counter(hand).items())


def _starter(entry: Entry) -> Seat:
    acting, used = ME if entry.task == "t" else THEM, [len(entry.actions(seat)) for seat in Seat]
    if used[acting] == len(ACTIONS):
        raise refusals.NoTurnLeft()
    if (ahead := used[acting.other] - used[acting]) not in (0, 1):
        raise refusals.ActionsDoNotAlternate(mine=used[ME], theirs=used[THEM])
    return acting.other if ahead else acting


def _favor(entry: Entry) -> Favor:
    favor = []
    for item in Item:
        holders = [
            seat for seat in Seat if (item.letter, item.letter.upper())[seat] in entry.tokens
        ]
        if len(holders) > 1:
            raise refusals.TokenOnBothSides(item)
        favor.append(next(iter(holders), None))
    if victory(tuple(favor), Rules(entry.rules)):
        raise refusals.TokensAlreadyWin()
    return tuple(favor)


def _count_cards(entry: Entry) -> None:
    for field, size in entry.sizes.items():
        if len(entry.cards(field)) != size:
            raise refusals.WrongCardCount(place=field, due=size, chosen=len(entry.cards(field)))
    for item, count in Counter(chain(*map(entry.cards, CARD_FIELDS))).items():
        if count > item.charm:
            raise refusals.TooManyCopies(count=count, card=item, charm=item.charm)


def _invented_moves(
    entry: Entry, action: Action, seat: Seat, sides: list[list[Item]]
) -> list[moves.SeenMove]:
    """Invent an action and its answer, removing from `sides` the cards that they placed."""
    own, other = sides[seat].pop, sides[seat.other].pop
    if action is Action.GIFT:
        return [moves.Gift((taken := other(), own(), own())), moves.Take(taken)]
    if action is Action.COMPETITION:
        return [moves.Competition(((other(), other()), (own(), own()))), moves.TakePile(0)]
    if seat is THEM:
        return [moves.FaceDown(action)]
    if action is Action.SECRET:
        return [moves.Secret(*entry.cards("secret"))]
    return [moves.TradeOff(entry.cards("traded"))]


def _pending(entry: Entry) -> list[moves.SeenMove]:
    match entry.cards("offer"), entry.cards("second"):
        case (one,), (two,):
            return [moves.VeiledPiles((one, two))]
        case (a, b), (c, d):
            return [moves.Competition(((a, b), (c, d)))]
    return [moves.Gift(entry.cards("offer"))] if entry.offer else []
