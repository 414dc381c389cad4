"""Facts about a move, each true whenever it is given, for programs that read `Option.reason`.

Players are shown the contrasts of `stakes` instead: a fact need not be why a move is better.
"""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from itertools import permutations
from typing import NamedTuple

from bot.engine.moves import (
    Answer,
    Competition,
    Gift,
    Move,
    Offer,
    Secret,
    Take,
    TakePile,
    TradeOff,
    VeiledPiles,
    divide,
)
from bot.engine.outlook import decided
from bot.engine.pieces import ITEMS, Action, Cards, Favor, Item, Seat, without
from bot.engine.scoring import favor_after, victory
from bot.engine.view import View


class Why(Enum):
    """Some speak for a move, and those from ALREADY_YOURS to DISCARDS against one."""

    SURE_WIN = auto()
    CLINCHES = auto()
    THREATENS = auto()
    LEADS = auto()
    SHEDS_DECIDED = auto()
    GAINS = auto()
    KEEPS = auto()
    ALREADY_YOURS = auto()
    ALREADY_THEIRS = auto()
    FORFEITS = auto()
    ENDANGERS = auto()
    OFFERS_LEAD = auto()
    LEAVES_LEAD = auto()
    DISCARDS = auto()
    ESTIMATE = auto()
    """No fact of these tells the moves apart, and only the search does."""

    @property
    def against(self) -> bool:
        return Why.ALREADY_YOURS.value <= self.value <= Why.DISCARDS.value


class Reason(NamedTuple):
    why: Why
    item: Item | None = None


class _Effect:
    """The tables that a move can lead to, once any offer in it has been answered."""

    def __init__(self, view: View, move: Move) -> None:
        assert view.seat is not None
        self.view, self.move, self.seat = view, move, view.seat
        self.tables = list(_tables(view, view.seat, move))
        self.before, self.after = decided(view), [decided(table) for table in self.tables]

    def _lead(self, table: View, item: Item) -> int:
        return table.counted(self.seat, item) - table.counted(self.seat.other, item)

    def _gives_lead(self, item: Item) -> bool:
        now = self._lead(self.view, item)
        return item not in self.before and now >= 0 > min(self._lead(t, item) for t in self.tables)

    def _spends_on(self, item: Item, holder: Seat) -> bool:
        return self.move in (Secret(item), Take(item)) and self.before.get(item) is holder

    def _tips(self, table: View, item: Item, seat: Seat) -> bool:
        """Whether a table brings a seat the geisha, and the match, were it scored as it shows."""
        before, after = _as_it_shows(self.view), _as_it_shows(table)
        was, would = (victory(favor, table.rules) for favor in (before, after))
        wins = would and would.winner is seat and not (was and was.winner is seat)
        return bool(wins) and after[item] is seat and before[item] is not seat

    def threatens(self, item: Item) -> bool:
        return all(self._tips(table, item, self.seat) for table in self.tables)

    def endangers(self, item: Item) -> bool:
        """By an answer that they can choose, and not by a card that a veil might hide."""
        enough = any if isinstance(self.move, Offer) else all
        return enough(self._tips(table, item, self.seat.other) for table in self.tables)

    def clinches(self, item: Item) -> bool:
        return item not in self.before and all(end.get(item) is self.seat for end in self.after)

    def leads(self, item: Item) -> bool:
        now = self._lead(self.view, item)
        return item not in self.before and now <= 0 < min(self._lead(t, item) for t in self.tables)

    def sheds_decided(self, item: Item) -> bool:
        return isinstance(self.move, TradeOff) and item in self.move.cards and item in self.before

    def gains(self, item: Item) -> bool:
        had = self.view.counted(self.seat, item)
        more = all(table.counted(self.seat, item) > had for table in self.tables)
        return item not in self.before and more

    def keeps(self, item: Item) -> bool:
        if isinstance(self.move, Answer) or item in self.move.cards or item in self.before:
            return False
        usable = set(self.view.actions[self.seat]) - {self.move.action, Action.TRADE_OFF}
        return bool(usable) and item in self.view.own.hand

    def already_yours(self, item: Item) -> bool:
        return self._spends_on(item, self.seat)

    def already_theirs(self, item: Item) -> bool:
        return self._spends_on(item, self.seat.other)

    def forfeits(self, item: Item) -> bool:
        lost = all(end.get(item) is self.seat.other for end in self.after)
        return item not in self.before and lost and self._was_in_reach(item)

    def _was_in_reach(self, item: Item) -> bool:
        """`decided` errs towards silence, so a geisha that it leaves out may be lost already."""
        return _as_it_shows(self.view)[item] is not self.seat.other or isinstance(self.move, Answer)

    def offers_lead(self, item: Item) -> bool:
        return isinstance(self.move, Offer) and self._gives_lead(item)

    def leaves_lead(self, item: Item) -> bool:
        behind = all(self._lead(table, item) < 0 for table in self.tables)
        return isinstance(self.move, Answer) and behind and self._gives_lead(item)

    def discards(self, item: Item) -> bool:
        traded = isinstance(self.move, TradeOff) and item in self.move.cards
        return traded and item not in self.before


# The weightiest kinds first. Within a group, the geisha of most charm decides.
_FACTS: tuple[dict[Why, Callable[[_Effect, Item], bool]], ...] = (
    {Why.ALREADY_YOURS: _Effect.already_yours, Why.ALREADY_THEIRS: _Effect.already_theirs},
    {Why.ENDANGERS: _Effect.endangers, Why.THREATENS: _Effect.threatens},
    {Why.CLINCHES: _Effect.clinches, Why.FORFEITS: _Effect.forfeits},
    {
        Why.OFFERS_LEAD: _Effect.offers_lead,
        Why.LEAVES_LEAD: _Effect.leaves_lead,
        Why.LEADS: _Effect.leads,
        Why.SHEDS_DECIDED: _Effect.sheds_decided,
    },
    {Why.DISCARDS: _Effect.discards, Why.GAINS: _Effect.gains},
    {Why.KEEPS: _Effect.keeps},
)


def reason(view: View, move: Move, worse: Move | None = None) -> Reason:
    """What speaks for a move; beside a worse one, what is true of only one of the two."""
    good, bad = _Effect(view, move), worse and _Effect(view, worse)
    for group in _FACTS:
        for item in reversed(ITEMS):
            for why, holds in group.items():
                subject, other = (bad, good) if why.against else (good, bad)
                if subject and holds(subject, item) and not (other and holds(other, item)):
                    return Reason(why, item)
    return Reason(Why.ESTIMATE)


def _as_it_shows(view: View) -> Favor:
    counts = ([view.counted(seat, item) for seat in Seat] for item in Item)
    return tuple(
        favor_after(holder, *pair) for holder, pair in zip(view.favor, counts, strict=True)
    )


def _tables(view: View, seat: Seat, move: Move) -> Iterator[View]:
    if isinstance(move, Answer):
        for offer in _unveiled(view):
            yield _shared_out(view, seat, *divide(offer, move))
        return
    own = view.own._replace(hand=without(view.own.hand, move.cards))
    left = tuple(action for action in view.actions[seat] if action is not move.action)
    played = view._replace(
        own=own, actions=(view.actions[0], left) if seat else (left, view.actions[1])
    )
    if isinstance(move, Secret):
        yield played._replace(own=own._replace(secret=move.card))
    elif isinstance(move, TradeOff):
        yield played._replace(own=own._replace(traded=move.cards))
    else:
        answers: list[Answer] = [TakePile(0), TakePile(1)]
        for answer in map(Take, move.cards) if isinstance(move, Gift) else answers:
            yield _shared_out(played, seat.other, *divide(move, answer))


def _unveiled(view: View) -> list[Offer | None]:
    if not isinstance(view.offer, VeiledPiles):
        return [view.offer]
    one, two = view.offer.tops
    return [Competition(((one, x), (two, y))) for x, y in set(permutations(view.unseen, 2))]


def _shared_out(view: View, chooser: Seat, taken: Cards, left: Cards) -> View:
    first, second = (left, taken) if chooser else (taken, left)
    return view._replace(shown=(view.shown[0] + first, view.shown[1] + second), offer=None)
