"""The best moves for a view, with their chances. The same view always gets the same advice."""

import math
from random import Random

import numpy as np

from bot.ai.advice import Advice, Option, essence
from bot.ai.calibration import calibrated
from bot.ai.master import networks
from bot.ai.master.player import MIX
from bot.ai.master.search import TRUST, Search
from bot.ai.packing import pack_move, unpack_move
from bot.ai.reasons import Reason, Why, reason
from bot.ai.solver import sure_wins
from bot.engine.moves import Move
from bot.engine.view import View

EFFORT = 0.3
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
        self._search = search = Search(networks.load(), view, Random(view.ply), EFFORT, infer=infer)
        self._instincts = worths = search.instincts()
        ranked = sorted(worths, key=worths.__getitem__, reverse=True)
        self.by_instinct = _distinct([unpack_move(move) for move in ranked])
        self._listed = {essence(move): pack_move(move) for move in self.by_instinct}
        self._size = search.budget // LISTED // _BATCHES
        self._played_out: dict[int, list[float]] = {}
        # Instinct only compares moves. The playouts of its first choice make chances of them.
        self._level = float(np.mean(self._means(ranked[0]))) - worths[ranked[0]]

    def favourite(self) -> Move:
        return unpack_move(self._search.best(self._instincts))

    def chance(self, move: Move) -> float:
        chance = calibrated(float(np.mean(self._batches(move))), self._view)
        return min(max(chance, 1 - NOT_SURE), NOT_SURE)

    def least_gap(self, better: Move, worse: Move) -> float:
        gaps = np.subtract(self._batches(better), self._batches(worse))
        share_of_noise = 2 * gaps.std(ddof=1) / _BATCHES**0.5 / max(gaps.mean(), 1e-9)
        return float((self.chance(better) - self.chance(worse)) * max(0, 1 - share_of_noise))

    def _batches(self, move: Move) -> list[float]:
        listed, prior = self._listed[essence(move)], TRUST[self._view.turn]
        trust = prior / (prior + self._size * _BATCHES)
        instinct = self._level + self._instincts[listed]
        return [trust * instinct + (1 - trust) * mean for mean in self._means(listed)]

    def _means(self, move: int) -> list[float]:
        """Veiled piles count with a mix of tops: a bluff that is always made is none."""
        if move not in self._played_out:
            search, size, ways = self._search, self._size, self._search.arrangements(move)
            odds = [math.exp((self._instincts[way] - self._instincts[move]) / MIX) for way in ways]
            # The last worlds, which the search for its favourite comes to last.
            starts = range(search.budget - size * _BATCHES, search.budget, size)
            trials = zip(Random(move).choices(ways, odds, k=_BATCHES), starts, strict=True)
            self._played_out[move] = [search.chance(way, at, at + size) for way, at in trials]
        return self._played_out[move]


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
