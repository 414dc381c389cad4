"""Improves on the policy at one decision, by trying its likelier moves in the likeliest worlds."""

import math
from collections.abc import Sequence
from random import Random

import numpy as np

from bot.ai.fast_rules import TURN
from bot.ai.master import history, networks, policy
from bot.ai.master.belief import Opponent, imagine, listed
from bot.ai.master.networks import Mind
from bot.ai.master.playout import SAMPLES, Sparring, mean_result
from bot.ai.search import resampled
from bot.engine.view import View

WORLDS = 6000
CANDIDATES = 8
HOPELESS = 0.08
"""Moves that the policy puts this far behind its favourite are not searched."""
# By turn of the round: playouts at full effort, and how many the policy's opinion counts for.
PLAYOUTS = (1000, 1200, 1600, 2400, 4000, 4000, 3000, 2000, 1)
TRUST = (100, 100, 60, 40, 20, 10, 1, 1)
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
        self._worlds = resampled(states, odds, self.budget, rng)

    def instincts(self) -> dict[int, float]:
        """Every move's worth to the policy alone, against the others."""
        net, work = self._sparring.mind.policy, self._sparring.work
        size = policy.weigh(net, work, self._worlds[0], policy.TEMPERATURE)
        return dict(zip(work.moves[:size].tolist(), work.worths[:size].tolist(), strict=True))

    def listed(self, move: int) -> int:
        """A move as `instincts` names it, whatever the order of its piles."""
        return listed(self._worlds[0], move)

    def chance(self, move: int | None, start: int, stop: int) -> float:
        """The viewer's mean result after a move, or with none as things stand."""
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
        size = max(1, int(self.budget * share / len(moves)))
        return [self.chance(move, -size, self.budget) for move in moves]
