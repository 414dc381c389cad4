"""The best moves for a view, with their chances. The same view always gets the same advice."""

import math
from collections import Counter
from functools import cache, partial
from random import Random
from typing import Literal

import numpy as np

from bot.ai.advice import Advice, Option, essence
from bot.ai.calibration import calibrated
from bot.ai.fast_rules import FAVOR
from bot.ai.jit import Ints
from bot.ai.master import networks
from bot.ai.master.player import MIX
from bot.ai.master.search import TRUST, Search
from bot.ai.packing import pack_move, unpack_favor, unpack_move
from bot.ai.solver import end_of_win, sure_wins
from bot.ai.stakes import Tally, contrast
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
_TEMPTING = 10
"""So many of instinct's favourites are searched for one that is worse in a way that shows."""
_STEADY_WORLDS, _MOST_WORLDS = 250, 8
Explain = Literal["all", "mistakes", "none"]
Batch = tuple[float, Ints]
"""Some playouts' mean result, and the state in which each one ends."""


class Estimates:
    """Estimates each move's chance by playing it out in the same imagined deals.

    The playouts are made in batches, whose spread shows how much of a difference is noise.
    """

    def __init__(
        self,
        view: View,
        infer: bool = True,
        effort: float = EFFORT,
        more_worlds: float = 1,
        seed: int = 0,
    ) -> None:
        self._view, rng = view, Random(view.ply + seed)
        self._search = search = Search(networks.load(), view, rng, effort, None, infer, more_worlds)
        self._again = partial(Estimates, view, infer, effort, seed=seed)
        self._instincts = worths = search.instincts()
        ranked = sorted(worths, key=worths.__getitem__, reverse=True)
        self.by_instinct = _distinct([unpack_move(move) for move in ranked])
        self._listed = {essence(move): pack_move(move) for move in self.by_instinct}
        self._size = search.budget // LISTED // _BATCHES
        self._played_out: dict[int, list[Batch]] = {}
        # Instinct only compares moves. The playouts of its first choice make chances of them.
        self._level = float(np.mean(self._means(ranked[0]))) - worths[ranked[0]]

    def steadied(self) -> "Estimates":
        """Return these estimates, or broader ones if they rest on too few deals to quote."""
        shortfall = _STEADY_WORLDS / self._search.effective_worlds
        return self if shortfall < 2 else self._again(min(shortfall, _MOST_WORLDS))

    def favourite(self) -> Move:
        return unpack_move(self._search.best(self._instincts))

    def chance(self, move: Move) -> float:
        chance = calibrated(float(np.mean(self._batches(move))), self._view)
        return min(max(chance, 1 - NOT_SURE), NOT_SURE)

    def least_gap(self, better: Move, worse: Move) -> float:
        gaps = np.subtract(self._batches(better), self._batches(worse))
        share_of_noise = 2 * gaps.std(ddof=1) / _BATCHES**0.5 / max(gaps.mean(), 1e-9)
        return float((self.chance(better) - self.chance(worse)) * max(0, 1 - share_of_noise))

    def tops_matter(self, move: Move) -> bool | None:
        """Return whether instinct prefers some tops for the piles, or None with no choice."""
        worths = [self._instincts[way] for way in self._search.arrangements(pack_move(move))]
        return max(worths) - min(worths) >= TOSS if len(worths) > 1 else None

    def tally(self, move: Move, thorough: bool = False) -> Tally:
        """Count the ends of the playouts that judged a move, and if `thorough` of the others."""
        listed, view = self._listed[essence(move)], self._view
        batches = self._judged(listed)
        if thorough:
            rest = self._search.budget - self._size * _BATCHES
            batches = batches + self._play_out(listed, 0, rest // _BATCHES)
        tokens = (pair for _, ends in batches for pair in ends[:, FAVOR : FAVOR + 2].tolist())
        return Tally(move, Counter(unpack_favor(*pair) for pair in tokens), view.me, view.rules)

    def _batches(self, move: Move) -> list[float]:
        listed, prior = self._listed[essence(move)], TRUST[self._view.turn]
        trust = prior / (prior + self._size * _BATCHES)
        instinct = self._level + self._instincts[listed]
        return [trust * instinct + (1 - trust) * mean for mean in self._means(listed)]

    def _means(self, move: int) -> list[float]:
        return [mean for mean, _ in self._judged(move)]

    def _judged(self, move: int) -> list[Batch]:
        """Return a move's playouts, in the deals that the search for a favourite used least."""
        if move not in self._played_out:
            first = self._search.budget - self._size * _BATCHES
            self._played_out[move] = self._play_out(move, first, self._size)
        return self._played_out[move]

    def _play_out(self, move: int, first: int, size: int) -> list[Batch]:
        """Play a move out in batches. Veiled piles vary their tops, since a fixed bluff is none."""
        ways = self._search.arrangements(move)
        odds = [math.exp((self._instincts[way] - self._instincts[move]) / MIX) for way in ways]
        starts = range(first, first + size * _BATCHES, size)
        trials = zip(Random(move).choices(ways, odds, k=_BATCHES), starts, strict=True)
        return [self._search.play_out(way, at, at + size) for way, at in trials]


def advise(
    view: View, played: Move | None = None, infer: bool = True, explain: Explain = "all"
) -> Advice:
    """Rank the moves, and contrast the best with `played`, or else with the most tempting other.

    Without `infer`, the view's log is taken to say nothing about the opponent's cards. A contrast
    takes more playouts, so `explain` says which played moves get one.
    """
    estimates, sure = Estimates(view, infer), _distinct(list(sure_wins(view)))

    def is_sure(move: Move) -> bool:
        return essence(move) in map(essence, sure)

    def option(move: Move) -> Option:
        if is_sure(move):
            stakes = estimates.tally(move).only_wins().stakes()._replace(wins_now=1, loses_now=0)
            return Option(move, 1.0, True, stakes)
        return Option(move, estimates.chance(move), False, estimates.tally(move).stakes())

    shortlist = _distinct([*(sure or [estimates.favourite()]), *estimates.by_instinct])
    listed = [option(move) for move in shortlist[: max(LISTED, len(sure))]]
    best, *others = options = sorted(listed, key=lambda option: -option.chance)
    toss = bool(others) and not best.sure and best.chance - others[0].chance < TOSS
    advice = Advice(tuple(options), toss, tops_matter=estimates.tops_matter(best.move))
    steady = cache(estimates.steadied)

    @cache
    def of_best() -> Tally:
        """For a sure win, count the line that is shown for it, which playouts need not take."""
        if best.sure:
            return estimates.tally(best.move)._replace(
                endings=Counter([end_of_win(view, best.move)])
            )
        return steady().tally(best.move, thorough=True)

    def against(move: Move, base: Advice = advice) -> Advice:
        found = contrast(steady().tally(move, thorough=True), of_best(), best.sure)
        told = found if found.differences else None
        return base._replace(contrast=told, rival_chance=estimates.chance(move))

    def is_worse(move: Move) -> bool:
        return not is_sure(move) and (best.sure or estimates.chance(move) <= best.chance - TOSS)

    def speaks_for_best(one: Advice) -> bool:
        return bool(one.contrast and any(d.favours_better for d in one.contrast.differences))

    if played is None:
        tempting = map(against, filter(is_worse, shortlist[: len(sure) + _TEMPTING]))
        if found := next(filter(speaks_for_best, tempting), None):
            return found
        return against(others[0].move) if others and not best.sure else advice
    mine = option(played)
    mistake = not mine.sure and (best.sure or estimates.least_gap(best.move, played) >= MISTAKE)
    advice = advice._replace(played=mine, mistake=mistake)
    explained = {"all": mistake or is_worse(played), "mistakes": mistake, "none": False}[explain]
    return told if explained and speaks_for_best(told := against(played, advice)) else advice


def _distinct(moves: list[Move]) -> list[Move]:
    firsts: dict[object, Move] = {}
    for move in moves:
        firsts.setdefault(essence(move), move)
    return list(firsts.values())
