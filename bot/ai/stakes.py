"""What a move puts at stake, and how two moves differ, counted from the ends of their playouts.

Light to import: nothing here is compiled.
"""

from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from bot.engine.moves import Answer, Move, Offer
from bot.engine.pieces import Action, Favor, Item, Rules, Seat
from bot.engine.scoring import CHARM_TO_WIN, GEISHAS_TO_WIN, Outcome, Reason, charm_held, victory

TOKEN_GAP, MATCH_GAP, CHARM_GAP = 0.17, 0.12, 1.5
"""The least differences worth telling. Smaller ones are within the noise, or round to the same."""
USUALLY = 0.67
_GAINS_TOLD = 2


class Stakes(NamedTuple):
    """How this round's scoring goes after a move. Each figure is a share of the playouts."""

    tokens: tuple[float, ...]
    their_tokens: tuple[float, ...]
    wins_now: float
    loses_now: float


class Stake(Enum):
    YOUR_TOKEN = auto()
    THEIR_TOKEN = auto()
    SURE_WIN = auto()
    WINS_NOW = auto()
    LOSES_NOW = auto()
    CHARM_LEAD = auto()
    ACTION_SAVED = auto()
    CARDS_HIDDEN = auto()


class Difference(NamedTuple):
    """One way in which two moves differ, with its figure after each."""

    stake: Stake
    worse: float = 0
    better: float = 1
    item: Item | None = None
    goal: Reason | None = None
    """The goal that this token usually completes, after the move that brings it more often."""
    action: Action | None = None

    @property
    def favours_better(self) -> bool:
        return (self.better > self.worse) != (self.stake in (Stake.THEIR_TOKEN, Stake.LOSES_NOW))


class Contrast(NamedTuple):
    worse: Move
    better: Move
    stakes: tuple[Stakes, Stakes]
    """Of the worse move and of the better one."""
    differences: tuple[Difference, ...]
    """The tokens that the better move gains, the one that it costs, and what comes of it all."""


class Tally(NamedTuple):
    """The ends of one move's playouts, as one seat sees them."""

    move: Move
    endings: Counter[Favor]
    """How many playouts ended the round with the tokens in each position."""
    seat: Seat
    rules: Rules

    def holds(self, seat: Seat, item: Item) -> float:
        return sum(n for end, n in self.endings.items() if end[item] is seat) / self.endings.total()

    def wins(self, seat: Seat) -> float:
        won = (n for end, n in self.endings.items() if winner(end, self.rules) is seat)
        return sum(won) / self.endings.total()

    def charm_lead(self) -> float:
        leads = (
            n * (charm_held(end, self.seat) - charm_held(end, self.seat.other))
            for end, n in self.endings.items()
        )
        return sum(leads) / self.endings.total()

    def completes(self, seat: Seat, item: Item, goal: Reason) -> float:
        """Return the share that a seat wins by a token, of the playouts in which it holds it."""
        held = decisive = 0
        for end, n in self.endings.items():
            if end[item] is seat:
                without = (*end[:item], None, *end[item + 1 :])
                needed = winner(without, self.rules) is not seat
                held += n
                decisive += n * (needed and victory(end, self.rules) == Outcome(seat, goal))
        return decisive / max(held, 1)

    def only_wins(self) -> "Tally":
        """Return the tally of a proven win: the playouts that failed to find it do not count."""
        won = {end: n for end, n in self.endings.items() if winner(end, self.rules) is self.seat}
        return self._replace(endings=Counter(won) or self.endings)

    def stakes(self) -> Stakes:
        sides = self.seat, self.seat.other
        mine, theirs = (tuple(self.holds(seat, item) for item in Item) for seat in sides)
        return Stakes(mine, theirs, *map(self.wins, sides))


@cache
def winner(favor: Favor, rules: Rules) -> Seat | None:
    outcome = victory(favor, rules)
    return None if outcome is None else outcome.winner


def contrast(worse: Tally, better: Tally, sure: bool = False) -> Contrast:
    """Return the largest differences between two moves. `sure` says that the better is proven."""
    stakes = worse.stakes(), better.stakes()
    if sure:  # Its proof promises the match, and no one geisha.
        return Contrast(worse.move, better.move, stakes, (Difference(Stake.SURE_WIN),))
    tokens = sorted(_tokens(worse, better, *stakes), key=lambda pair: -abs(pair[0]))
    gains = [token for weight, token in tokens if weight > 0][:_GAINS_TOLD]
    costs = [token for weight, token in tokens if weight < 0][:1]
    race = _race(worse, better, *stakes)
    # The tokens do not show what an action saved or a card hidden is worth in later turns.
    kept = [] if gains and race else _kept(worse.move, better.move)
    told = (*gains, *costs, *kept, *race)
    return Contrast(worse.move, better.move, stakes, told)


def _tokens(
    worse: Tally, better: Tally, before: Stakes, after: Stakes
) -> Iterator[tuple[float, Difference]]:
    """Yield each token that clearly differs, with how far it moves the race for the two goals."""
    for item in Item:
        gained = after.tokens[item] - before.tokens[item]
        denied = before.their_tokens[item] - after.their_tokens[item]
        if abs(gained) >= abs(denied):
            seat, gap, often = better.seat, gained, better if gained > 0 else worse
            found = Difference(Stake.YOUR_TOKEN, before.tokens[item], after.tokens[item], item)
        else:
            seat, gap, often = better.seat.other, denied, worse if denied > 0 else better
            shares = before.their_tokens[item], after.their_tokens[item]
            found = Difference(Stake.THEIR_TOKEN, *shares, item)
        if abs(gap) >= TOKEN_GAP and gap * (gained + denied) > 0:
            goals = (Reason.GEISHAS, Reason.CHARM)
            goal = next((g for g in goals if often.completes(seat, item, g) >= USUALLY), None)
            worth = 1 / GEISHAS_TO_WIN + item.charm / CHARM_TO_WIN
            yield (gained + denied) * worth * (2 if goal else 1), found._replace(goal=goal)


def _race(worse: Tally, better: Tally, before: Stakes, after: Stakes) -> list[Difference]:
    won, spared = after.wins_now - before.wins_now, before.loses_now - after.loses_now
    if won >= max(spared, MATCH_GAP):
        return [Difference(Stake.WINS_NOW, before.wins_now, after.wins_now)]
    if spared >= MATCH_GAP:
        return [Difference(Stake.LOSES_NOW, before.loses_now, after.loses_now)]
    lead = Difference(Stake.CHARM_LEAD, worse.charm_lead(), better.charm_lead())
    return [lead] if lead.better - lead.worse >= CHARM_GAP else []


def _kept(worse: Move, better: Move) -> list[Difference]:
    if isinstance(worse, Answer) or isinstance(better, Answer) or worse.action is better.action:
        return []
    if isinstance(worse, Offer) and not isinstance(better, Offer):
        return [Difference(Stake.CARDS_HIDDEN)]
    return [Difference(Stake.ACTION_SAVED, action=worse.action)]
