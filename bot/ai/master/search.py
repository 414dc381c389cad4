"""Improves on the policy at one decision, by trying its likelier moves in the likeliest worlds.

The policy plays each world out, and hard's instinct gives a second opinion.
"""

from collections.abc import Sequence
from random import Random

import numpy as np

from bot.ai import network, search
from bot.ai.fast_rules import COMPETITION, OFFER, turned
from bot.ai.jit import Ints
from bot.ai.master import history, networks, policy
from bot.ai.master.belief import as_listed, imagine
from bot.ai.master.opponent import SECOND_OPINION, Opponent
from bot.ai.master.playout import SAMPLES, Playouts, mean_result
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
    """Master's search for a move. Effort counts playouts, not time, so a seed fixes the result."""

    def __init__(
        self,
        mind: networks.Mind,
        view: View,
        rng: Random,
        effort: float,
        opponent: Opponent | None = None,
        infer: bool = True,
        more_worlds: float = 1,
    ) -> None:
        opponent = opponent or Opponent(mind.policy)
        work, memo = networks.workspace(), np.zeros((_MEMO, SAMPLES + 1), np.int64)
        self._playouts = Playouts(mind, opponent, int(view.seat or 0), work, memo)
        self._judge = network.load()._replace(openings=mind.openings), network.workspace()
        self._turn = view.turn
        worlds = max(1, int(WORLDS[view.turn] * effort * more_worlds))
        self.budget = max(1, int(PLAYOUTS[view.turn] * effort))
        states, odds = imagine(opponent, self._judge, work, view, rng, worlds, infer)
        self.effective_worlds = float(
            odds.sum(dtype=np.float64) ** 2 / np.square(odds, dtype=np.float64).sum()
        )
        """How many equally likely worlds they are worth: after odd moves, very few."""
        self._worlds = search.resampled(states, odds, self.budget, rng.getrandbits(64))

    def policy_worths(self) -> dict[int, float]:
        """Return every move's worth to the policy alone, against the others."""
        net, work = self._playouts.mind.policy, self._playouts.work
        size = policy.weigh(net, work, self._worlds[0], policy.TEMPERATURE)
        return dict(zip(work.moves[:size].tolist(), work.worths[:size].tolist(), strict=True))

    def instincts(self) -> dict[int, float]:
        """Return every move's worth against the others, before any playout."""
        worths = self.policy_worths()
        for move, worth in search.worths_by_move(*self._judge, self._worlds[0].copy()).items():
            for way in self.arrangements(move):
                worths[way] += SECOND_OPINION * (worth - worths[way])
        return worths

    def arrangements(self, move: int) -> list[int]:
        """Return the listed moves that differ from this one at most in what a veil hides."""
        if history.kind_of(move) != COMPETITION:
            return [move]
        return sorted({as_listed(self._worlds[0], turned(move, flips)) for flips in range(4)})

    def chance(self, move: int | None, start: int, stop: int) -> float:
        """Return the viewer's mean result after a move, or with none as things stand."""
        return self.play_out(move or 0, start, stop)[0]

    def play_out(self, move: int, start: int, stop: int) -> tuple[float, Ints]:
        """Return the viewer's mean result after a move, and the state at each playout's end."""
        # Instinct has the smaller share of the estimate, so it gets half of the worlds.
        worlds = self._worlds[start:stop].copy()
        half = self._worlds[start : (start + stop + 1) // 2].copy()
        second = search.mean_result(*self._judge, half, move, self._playouts.seat)
        own = mean_result(self._playouts, worlds, move)
        return (1 - SECOND_OPINION) * own + SECOND_OPINION * second, np.concatenate((worlds, half))

    def _own_chance(self, move: int, start: int, stop: int) -> float:
        return mean_result(self._playouts, self._worlds[start:stop].copy(), move)

    def best(self, instincts: dict[int, float]) -> int:
        """Return the best of the moves that the networks find worth searching."""
        moves = sorted(instincts, key=instincts.__getitem__, reverse=True)[:CANDIDATES]
        if len(moves) > 3:
            moves = [move for move in moves if instincts[move] > instincts[moves[0]] - HOPELESS]
        totals = {move: instincts[move] * TRUST[self._turn] for move in moves}
        return search.halve(totals, self.budget, self.chance)

    def under_a_veil(self, moves: Sequence[int]) -> list[float]:
        """Return the chances of rival guesses, or of rival bluffs, which instinct cannot judge."""
        chance = self.chance if self._worlds[0, OFFER] else self._own_chance
        return [chance(move, 0, max(1, self.budget // 2 // len(moves))) for move in moves]
