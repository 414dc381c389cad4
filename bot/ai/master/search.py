"""Improves on the policy at one decision, by trying its likelier moves in the likeliest worlds.

The policy plays each world out, and hard's instinct gives a second opinion.
"""

import math
from collections.abc import Sequence
from random import Random

import numpy as np

from bot.ai import network, search
from bot.ai.fast_rules import COMPETITION, OFFER, turned
from bot.ai.master import endings, history, networks, policy
from bot.ai.master.belief import imagine, listed
from bot.ai.master.networks import Mind
from bot.ai.master.opponent import SECOND_OPINION, Opponent
from bot.ai.master.playout import SAMPLES, Sparring, mean_result
from bot.engine.pieces import Favor
from bot.engine.view import View

CANDIDATES = 8
HOPELESS = 0.08
"""Moves that the policy puts this far behind its favourite are not searched."""
# By turn of the round: worlds imagined and playouts at full effort, and how many playouts the
# networks' own opinion counts for. The later the turn, the fewer worlds explain the moves so far.
WORLDS = (2000, 2000, 3000, 6000, 9000, 9000, 9000, 9000)
PLAYOUTS = (1000, 1200, 2000, 3200, 5000, 5000, 4000, 2500)
TRUST = (160, 140, 80, 50, 20, 10, 1, 1)
_MEMO = 1 << 13


class Search:
    """One decision. Effort is counted in playouts, not time, so a seed fixes the result."""

    def __init__(
        self,
        mind: Mind,
        view: View,
        rng: Random,
        effort: float,
        opponent: Opponent | None = None,
        infer: bool = True,
        more_worlds: float = 1,
    ) -> None:
        opponent = opponent or Opponent(mind.policy)
        work, memo = networks.workspace(), np.zeros((_MEMO, SAMPLES + 1), np.int64)
        self._sparring = Sparring(mind, opponent, int(view.seat or 0), work, memo)
        self._judge = network.load()._replace(openings=mind.openings), network.workspace()
        self._turn = view.turn
        worlds = max(1, int(WORLDS[view.turn] * effort * more_worlds))
        self.budget = max(1, int(PLAYOUTS[view.turn] * effort))
        states, odds = imagine(opponent, self._judge, work, view, rng, worlds, infer)
        self.effective_worlds = float(
            odds.sum(dtype=np.float64) ** 2 / np.square(odds, dtype=np.float64).sum()
        )
        """How many equally likely worlds they are worth: after odd moves, very few."""
        self._worlds = search.resampled(states, odds, self.budget, rng)

    def policy_worths(self) -> dict[int, float]:
        """Every move's worth to the policy alone, against the others."""
        net, work = self._sparring.mind.policy, self._sparring.work
        size = policy.weigh(net, work, self._worlds[0], policy.TEMPERATURE)
        return dict(zip(work.moves[:size].tolist(), work.worths[:size].tolist(), strict=True))

    def instincts(self) -> dict[int, float]:
        """Every move's worth against the others, before any playout."""
        worths = self.policy_worths()
        for move, worth in search.worths_by_move(*self._judge, self._worlds[0].copy()).items():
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
        # Instinct has the smaller share of the estimate, so it gets half of the worlds.
        half = self._worlds[start : (start + stop + 1) // 2]
        trial, seat = np.zeros(history.STATE_SIZE, np.int64), self._sparring.seat
        second = search.mean_result(*self._judge, half, trial, move or 0, seat)
        return (1 - SECOND_OPINION) * self._own_chance(move, start, stop) + SECOND_OPINION * second

    def played_out(self, move: int, start: int, stop: int) -> tuple[float, list[Favor]]:
        """What `chance` gives, and where each of its playouts leaves the tokens."""
        worlds, half = self._worlds[start:stop], self._worlds[start : (start + stop + 1) // 2]
        trial, seat = np.zeros(history.STATE_SIZE, np.int64), self._sparring.seat
        ends = np.zeros(len(worlds) + len(half), np.int64)
        second = endings.by_instinct(*self._judge, half, trial, move, seat, ends[len(worlds) :])
        own = endings.by_policy(self._sparring, worlds, trial, move, ends)
        chance = (1 - SECOND_OPINION) * own + SECOND_OPINION * second
        return chance, list(map(endings.favor_of, ends.tolist()))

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
        """The chances of rival guesses, or of rival bluffs, into which instinct reads nothing."""
        chance = self.chance if self._worlds[0, OFFER] else self._own_chance
        return [chance(move, 0, max(1, self.budget // 2 // len(moves))) for move in moves]
