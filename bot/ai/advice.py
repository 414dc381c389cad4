"""What the coach says about one position. Light to import: nothing here is compiled."""

from typing import NamedTuple

from bot.ai.levels import Choice, Decision, Slip
from bot.ai.stakes import Contrast, Stakes
from bot.engine.moves import Answer, Competition, Move, Secret, SeenMove, Take, TradeOff
from bot.engine.outlook import decided
from bot.engine.pieces import Action, Cards, Favor, Item
from bot.engine.view import View


class Option(NamedTuple):
    move: Move
    chance: float
    sure: bool
    stakes: Stakes | None = None


class Advice(NamedTuple):
    options: tuple[Option, ...]
    """The best moves, best first."""
    toss: bool = False
    """Whether the first two are too close to call."""
    played: Option | None = None
    """A move that was asked about, with what tells it from the best."""
    mistake: bool = False
    """Whether that move is worse than the best by more than the noise."""
    contrast: Contrast | None = None
    """How the best move differs from that one, or else from the most tempting other."""
    rival_chance: float = 0
    """The chance after the other move of the contrast."""
    tops_matter: bool | None = None
    """If the best move is a veiled Competition with a choice of tops, whether that choice tells."""

    @property
    def best(self) -> Option:
        return self.options[0]

    def slip(self, view: View) -> Slip | None:
        if not (self.played and self.mistake):
            return None
        where, moves = (view.ply, view.round_number, view.offer), (self.played.move, self.best.move)
        cost = self.best.chance - self.played.chance
        return Slip(*where, *moves, cost, self.best.chance, self.contrast, _wasted(view, *moves))

    def choice(self, view: View) -> Choice:
        assert self.played is not None
        kind = Decision.of(self.played.move)
        return Choice(view.ply, kind, self.best.chance, self.played.chance)


def _wasted(view: View, played: Move, better: Move) -> tuple[Item, bool] | None:
    """Find a decided geisha whose card was taken or kept, where the better move lets it go."""
    kept = {played.card} if isinstance(played, Secret | Take) else set()
    if isinstance(played, TradeOff) and isinstance(better, TradeOff):
        kept = set(better.cards) - set(played.cards)
    if isinstance(better, Secret | Take):
        kept.discard(better.card)
    settled = decided(view)
    wasted = (card for card in sorted(kept) if settled.get(card) is not None)
    return next(((card, settled[card] is view.seat) for card in wasted), None)


class Branch(NamedTuple):
    """An answer to one of the viewer's offers that a line passes over, and how that round ends."""

    action: Action
    answer: Answer
    favor: Favor


class Line(NamedTuple):
    """One way in which a round can go on from a position."""

    moves: tuple[SeenMove, ...]
    draws: Cards
    """The viewer's."""
    secret: Item | None
    """The opponent's, or None if the line stops before the scoring."""
    branches: tuple[Branch, ...] = ()


def essence(move: Move) -> object:
    """Return a key that is equal for moves that differ only in the order of piles or tops."""
    if not isinstance(move, Competition):
        return move
    return tuple(sorted(tuple(sorted(pile)) for pile in move.piles))
