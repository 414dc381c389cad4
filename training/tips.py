"""Finds the habits of strong play, and tests each against its opposite.

    python -m training.arena master:0.1 master:0.1 --matches 2000 --record masters.jsonl
    python -m training.tips count masters.jsonl
    python -m training.tips duel 1000

`count` shows how often `master` did each thing when it could also have done the opposite. `duel`
plays fresh deals between two copies of the network's instinct: one always does it if it can, and
the other always does the opposite.
"""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

from bot.ai import network
from bot.ai.packing import unpack_move
from bot.ai.search import Search
from bot.engine.moves import Competition, Gift, Move, Offer, Play, Secret, Take, TradeOff
from bot.engine.outlook import decided
from bot.engine.view import View, legal_moves
from training.arena import play_between, recorded

Habit = Callable[[View, Move], bool | None]
"""Whether a move follows the tip or does the opposite, or None if the tip says nothing of it."""
_FRESH = 7_000_002


def _either(follows: bool, opposes: bool) -> bool | None:
    return follows if follows != opposes else None


def piles_last(view: View, move: Move) -> bool | None:
    """Against playing the Competition first."""
    if not isinstance(move, Play) or view.seat is None or len(view.actions[view.seat]) == 1:
        return None
    can_compete = Competition.action in view.actions[view.seat]
    return not isinstance(move, Competition) if can_compete else None


def hidden_first(view: View, move: Move) -> bool | None:
    """Against opening a round with a Gift or a Competition."""
    return not isinstance(move, Offer) if view.turn < 2 and isinstance(move, Play) else None


def low_secret(_view: View, move: Move) -> bool | None:
    return _either(move.card.charm == 2, move.card.charm > 3) if isinstance(move, Secret) else None


def open_secret(view: View, move: Move) -> bool | None:
    """Against a Secret for a geisha who is decided."""
    return move.card not in decided(view) if isinstance(move, Secret) else None


def trade_low(_view: View, move: Move) -> bool | None:
    """Trade off a card of 2 charm, against one of 4 or 5."""
    if not isinstance(move, TradeOff):
        return None
    return _either(*(any(card.charm in charms for card in move.cards) for charms in ((2,), (4, 5))))


def trade_decided(view: View, move: Move) -> bool | None:
    settled = decided(view)
    return any(card in settled for card in move.cards) if isinstance(move, TradeOff) else None


def gift_alike(_view: View, move: Move) -> bool | None:
    """Against three different cards."""
    return len(set(move.cards)) < 3 if isinstance(move, Gift) else None


def pair_together(_view: View, move: Move) -> bool | None:
    """Against splitting two cards of a kind between the piles."""
    if not isinstance(move, Competition):
        return None
    one, two = map(set, move.piles)
    return _either(min(len(one), len(two)) == 1, bool(one & two))


def take_rare(view: View, move: Move) -> bool | None:
    """Take the Gift's card of least charm, against that of the most."""
    if not isinstance(move, Take) or not isinstance(view.offer, Gift):
        return None
    charms = [card.charm for card in view.offer.cards]
    return _either(move.card.charm == min(charms), move.card.charm == max(charms))


HABITS: tuple[Habit, ...] = (
    *(piles_last, hidden_first, low_secret, open_secret, trade_low),
    *(trade_decided, gift_alike, pair_together, take_rare),
)


def count(file: Path) -> None:
    games = [match.game for _, match in recorded(file)]
    turns = [
        (position.view(seat), move)
        for game in games
        for position, (seat, move) in zip(
            (one for one in game.positions() if one.mover is not None), game.moves, strict=True
        )
    ]
    for habit in HABITS:
        did = [
            done
            for view, move in turns
            if (done := habit(view, move)) is not None
            and any(habit(view, other) is (not done) for other in legal_moves(view))
        ]
        print(
            f"{habit.__name__:14} {sum(did) / len(did):.0%} of {len(did)} in {len(games)} matches"
        )


def _with_habit(habit: Habit, follows: bool, view: View, seed: int) -> Move:
    """Play instinct's favourite, unless it goes against the habit and another does not."""
    worths = Search(network.load(), view, Random(seed), 0).instincts()
    best, *_ = ranked = [*map(unpack_move, sorted(worths, key=worths.__getitem__, reverse=True))]
    if habit(view, best) is not (not follows):
        return best
    return next((move for move in ranked if habit(view, move) is follows), best)


def duel(matches: int) -> None:
    for habit in HABITS:
        players = partial(_with_habit, habit, True), partial(_with_habit, habit, False)
        won = sum(play_between(players, _FRESH, index).won for index in range(matches))
        print(f"{habit.__name__:14} wins {won / matches:.1%} of {matches}", flush=True)


if __name__ == "__main__":
    count(Path(sys.argv[2])) if sys.argv[1] == "count" else duel(int(sys.argv[2]))
