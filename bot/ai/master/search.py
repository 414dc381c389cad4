"""Improves on the policy at one decision, by trying its likelier moves in the likeliest worlds.

Hard's search gives a second opinion. It was trained apart, so the two seldom err alike.
"""

import math
from collections.abc import Sequence
from random import Random

import numpy as np

from bot.ai import network, search
from bot.ai.fast_rules import COMPETITION, TURN, turned
from bot.ai.master import history, networks, policy
from bot.ai.master.belief import Opponent, imagine, listed
from bot.ai.master.networks import Mind
from bot.ai.master.playout import SAMPLES, Sparring, mean_result
from bot.engine.moves import VeiledPiles
from bot.engine.view import View

WORLDS = 4000
CANDIDATES = 8
HOPELESS = 0.08
"""Moves that the policy puts this far behind its favourite are not searched."""
# By turn of the round: playouts at full effort, and how many the policy's opinion counts for.
PLAYOUTS = (600, 700, 1000, 1600, 3000, 3000, 2000, 1500)
TRUST = (120, 100, 60, 40, 20, 10, 1, 1)
SECOND_OPINION, SECOND_EFFORT = 0.4, 0.3
"""Hard's share in each estimate, and its effort."""
# An unknown opponent is taken to play like the policy, only less carefully.
LOOSENESS, WHIM = 0.015, 0.05
_MEMO = 1 << 13


class Search:
    """One decision. Effort is counted in playouts, not time, so a seed fixes the result."""

    def __init__(
        self, mind: Mind, view: View, rng: Random, effort: float, opponent: Opponent | None = None
    ) -> None:
        opponent = opponent or Opponent(mind.policy, LOOSENESS, WHIM)
        work, memo = networks.workspace(), np.zeros((_MEMO, SAMPLES + 1), np.int64)
        self._sparring = Sparring(mind, opponent, int(view.seat or 0), work, memo)
        states, odds = imagine(opponent, work, view, rng, max(1, int(WORLDS * effort)))
        self._turn = int(states[0, TURN])
        self.budget = max(1, int(PLAYOUTS[self._turn] * effort))
        self._worlds = search.resampled(states, odds, self.budget, rng)
        self._second = None
        # Hard reads nothing into which cards are on top.
        if not isinstance(view.offer, VeiledPiles):
            self._second = search.Search(network.load(), view, rng, SECOND_EFFORT * effort)

    def policy_worths(self) -> dict[int, float]:
        """Every move's worth to the policy alone, against the others."""
        net, work = self._sparring.mind.policy, self._sparring.work
        size = policy.weigh(net, work, self._worlds[0], policy.TEMPERATURE)
        return dict(zip(work.moves[:size].tolist(), work.worths[:size].tolist(), strict=True))

    def instincts(self) -> dict[int, float]:
        """Every move's worth against the others, before any playout."""
        worths = self.policy_worths()
        for move, worth in (self._second.instincts() if self._second else {}).items():
            for way in self.arrangements(move):
                worths[way] += SECOND_OPINION * (worth - worths[way])
        return worths

    def arrangements(self, move: int) -> list[int]:
        """This move and those that differ only in what a veil hides, as `instincts` has them."""
        if history.kind_of(move) != COMPETITION:
            return [move]
        return sorted({listed(self._worlds[0], turned(move, flips)) for flips in range(4)})

    def chance(self, move: int | None, start: int, stop: int) -> float:
        """The viewer's mean result after a move, or with none as things stand."""
        result = self._own_chance(move, start, stop)
        if self._second:
            start, stop = (mark * self._second.budget // self.budget for mark in (start, stop))
            second = self._second.chance(move, start, max(start + 1, stop))
            result += SECOND_OPINION * (second - result)
        return result

    def _own_chance(self, move: int | None, start: int, stop: int) -> float:
        trial = np.zeros(history.STATE_SIZE, np.int64)
        return mean_result(self._sparring, self._worlds[start:stop], trial, move or 0)

    def best(self, instincts: dict[int, float]) -> int:
        """Successive halving: each pass tries the survivors in the same worlds, and drops half."""
        moves = sorted(instincts, key=instincts.__getitem__, reverse=True)[:CANDIDATES]
        if len(moves) > 3:
            moves = [move for move in moves if instincts[move] > instincts[moves[0]] - HOPELESS]
        totals = {move: instincts[move] * TRUST[self._turn] for move in moves}
        passes, start = math.ceil(math.log2(len(moves))), 0
        for _ in range(passes):
            size = max(1, self.budget // passes // len(moves))
            for move in moves:
                totals[move] += size * self.chance(move, start, start + size)
            moves = sorted(moves, key=totals.__getitem__, reverse=True)[: (len(moves) + 1) // 2]
            start = (start + size) % self.budget
        return moves[0]

    def compare(self, moves: Sequence[int], share: float) -> list[float]:
        """Each move's chance in the same worlds: the last ones, which `best` comes to last."""
        start = self.budget - max(1, int(self.budget * min(1, share / len(moves))))
        return [self.chance(move, start, self.budget) for move in moves]

    def under_a_veil(self, moves: Sequence[int]) -> list[float]:
        """The chances of rival bluffs or guesses, against an opponent who reads top cards."""
        return [self._own_chance(move, 0, max(1, self.budget // 6)) for move in moves]
