"""The best moves for a view, with their chances. The same view always gets the same advice."""

from random import Random

import numpy as np

from bot.ai import fast_rules as rules
from bot.ai import network
from bot.ai.advice import Advice, Option, essence
from bot.ai.calibration import calibrated
from bot.ai.packing import pack_move, unpack_move
from bot.ai.player import best_move
from bot.ai.reasons import Reason, Why, reason
from bot.ai.search import INSTINCT_IN_PLAYOUTS, Search
from bot.ai.solver import sure_wins
from bot.engine.moves import Competition, Move
from bot.engine.pieces import Rules
from bot.engine.view import View

EFFORT = 0.6
LISTED = 4
MISTAKE = 0.05
"""A mistake costs this much of the chance, after two standard errors are taken off."""
TOSS = 0.015
NOT_SURE = 0.99
"""The most that is said of a move that is not proven to win, and one less it the least."""
_BATCHES = 12


class _Scales:
    """Weighs every move in the same worlds, in batches whose spread is the noise."""

    def __init__(self, view: View, infer: bool) -> None:
        self._view = view
        self._search = search = Search(network.load(), view, Random(view.ply), EFFORT, infer)
        worths = search.instincts()
        self.by_instinct = [unpack_move(move) for move in sorted(worths, key=lambda m: -worths[m])]
        self._listed = {essence(move): move for move in self.by_instinct}
        self._instincts = {key: worths[pack_move(move)] for key, move in self._listed.items()}
        self._weighed: dict[object, list[float]] = {}

    def favourite(self) -> Move:
        return unpack_move(best_move(self._search, self._view))

    def chance(self, move: Move) -> float:
        chance = calibrated(float(np.mean(self._batches(move))), self._view)
        return min(max(chance, 1 - NOT_SURE), NOT_SURE)

    def least_gap(self, better: Move, worse: Move) -> float:
        gaps = np.subtract(self._batches(better), self._batches(worse))
        share_of_noise = 2 * gaps.std(ddof=1) / _BATCHES**0.5 / max(gaps.mean(), 1e-9)
        return float((self.chance(better) - self.chance(worse)) * max(0, 1 - share_of_noise))

    def _batches(self, move: Move) -> list[float]:
        """Veiled piles count with every top in turn: a bluff that is always made is none."""
        key, view, budget = essence(move), self._view, self._search.budget
        if key not in self._weighed:
            size, ways = budget // LISTED // _BATCHES, [pack_move(self._listed[key])]
            if isinstance(move, Competition) and view.rules is Rules.VEILED:
                ways = [rules.turned(ways[0], flips) for flips in range(4)]
            prior = INSTINCT_IN_PLAYOUTS[view.turn]
            trust = prior / (prior + size * _BATCHES)
            # The last worlds, which the search for its favourite has not used.
            starts = enumerate(range(budget - size * _BATCHES, budget, size))
            means = (self._search.chance(ways[n % len(ways)], at, at + size) for n, at in starts)
            self._weighed[key] = [trust * self._instincts[key] + (1 - trust) * m for m in means]
        return self._weighed[key]


def advise(view: View, played: Move | None = None, infer: bool = True) -> Advice:
    """Without `infer`, the view's log is taken to say nothing about the opponent's cards."""
    scales, sure = _Scales(view, infer), _distinct(list(sure_wins(view)))

    def option(move: Move, why: Reason) -> Option:
        if essence(move) in map(essence, sure):
            return Option(move, 1.0, True, Reason(Why.SURE_WIN))
        return Option(move, scales.chance(move), False, why)

    shortlist = _distinct([*(sure or [scales.favourite()]), *scales.by_instinct])
    options = [option(move, reason(view, move)) for move in shortlist[: max(LISTED, len(sure))]]
    best, *others = options = sorted(options, key=lambda option: -option.chance)
    toss = bool(others) and not best.sure and best.chance - others[0].chance < TOSS
    if played is None:
        return Advice(tuple(options), toss)
    why = best.reason if best.sure else reason(view, best.move, played)
    mine = option(played, why)
    mistake = not mine.sure and (best.sure or scales.least_gap(best.move, played) >= MISTAKE)
    return Advice(tuple(options), toss, mine, mistake)


def _distinct(moves: list[Move]) -> list[Move]:
    firsts: dict[object, Move] = {}
    for move in moves:
        firsts.setdefault(essence(move), move)
    return list(firsts.values())
