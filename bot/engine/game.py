"""A whole match: its rounds, the tokens that outlast them, and each viewer's share of it."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.engine.moves import (
    Competition,
    FaceDown,
    Gift,
    IllegalMove,
    Move,
    Secret,
    SeenMove,
    TradeOff,
    VeiledPiles,
)
from bot.engine.pieces import NO_FAVOR, TURNS, Cards, Favor, Rules, Seat
from bot.engine.round import Round
from bot.engine.scoring import Outcome, Reason, Scoring, score
from bot.engine.view import Private, View

_FACE_DOWN = {kind: FaceDown(kind.action) for kind in (Secret, TradeOff)}
_NOTHING = Private()


class Game(NamedTuple):
    """The full truth, hidden cards included. Chance is explicit: the caller supplies each deck."""

    rules: Rules
    rounds: tuple[Round, ...]
    favor: Favor = NO_FAVOR
    scorings: tuple[Scoring, ...] = ()
    outcome: Outcome | None = None
    ply: int = 0

    @classmethod
    def start(cls, rules: Rules, deck: Cards) -> "Game":
        return cls(rules, (Round.deal(deck, Seat.FIRST),))

    @property
    def mover(self) -> Seat | None:
        return None if self.outcome else self.rounds[-1].mover

    @property
    def needs_deal(self) -> bool:
        return self.outcome is None and self.rounds[-1].mover is None

    @property
    def moves(self) -> tuple[tuple[Seat, Move], ...]:
        return tuple(entry for round_ in self.rounds for entry in round_.log)

    def deal(self, deck: Cards) -> "Game":
        self._require_running()
        if not self.needs_deal:
            raise IllegalMove("The round before is not over.")
        return self._replace(rounds=(*self.rounds, Round.deal(deck, self.rounds[-1].starter.other)))

    def play(self, seat: Seat, move: Move) -> "Game":
        self._require_running()
        if self.rounds[-1].mover is None:
            raise IllegalMove("The round is over.")
        round_ = self.rounds[-1].play(seat, move)
        rounds = (*self.rounds[:-1], round_)
        if round_.mover is not None:
            return Game(self.rules, rounds, self.favor, self.scorings, None, self.ply + 1)
        first, second = round_.sides
        assert first.secret is not None and second.secret is not None
        shown, secrets = (first.shown, second.shown), (first.secret, second.secret)
        end = score(len(rounds), shown, secrets, self.favor, self.rules, tuple(_seen(round_, None)))
        return Game(self.rules, rounds, end.after, (*self.scorings, end), end.outcome, self.ply + 1)

    def forfeit(self, loser: Seat, reason: Reason) -> "Game":
        self._require_running()
        return self._replace(outcome=Outcome(loser.other, reason))

    def view(self, seat: Seat | None) -> View:
        """The one place that decides who knows what."""
        round_ = self.rounds[-1]
        first, second = round_.sides
        log = _seen(round_, seat)
        offer: Gift | Competition | VeiledPiles | None = round_.offer
        if isinstance(offer, Competition) and self.rules is Rules.VEILED and log[-1][0] is not seat:
            offer = VeiledPiles(offer.tops)
            log[-1] = (log[-1][0], offer)
        own = _NOTHING
        if seat is not None:
            side = round_.sides[seat]
            own = Private(round_.received(seat), tuple(sorted(side.hand)), side.secret, side.traded)
        return View(
            self.rules,
            seat,
            self.ply,
            len(self.rounds),
            round_.starter,
            self.mover,
            self.favor,
            (first.shown, second.shown),
            (first.actions, second.actions),
            (len(first.hand), len(second.hand)),
            TURNS - round_.draws,
            offer,
            tuple(log),
            self.scorings,
            self.outcome,
            own,
        )

    def positions(self) -> Iterator["Game"]:
        """The game after each deal and after each move, from the start."""
        game = None
        for round_ in self.rounds:
            game = game.deal(round_.deck) if game else Game.start(self.rules, round_.deck)
            yield game
            for seat, move in round_.log:
                game = game.play(seat, move)
                yield game

    def _require_running(self) -> None:
        if self.outcome is not None:
            raise IllegalMove("The match is over.")


def _seen(round_: Round, seat: Seat | None) -> list[tuple[Seat, SeenMove]]:
    return [
        (actor, move if actor is seat else _FACE_DOWN.get(type(move), move))  # type: ignore[arg-type]
        for actor, move in round_.log
    ]
