"""Tries moves in the likeliest worlds, playing each round out, and keeps the best."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from random import Random

import numpy as np

from bot.ai import fast_rules as rules
from bot.ai import network
from bot.ai.belief import imagine
from bot.ai.fast_rules import LUCK, TAKE_PILE
from bot.ai.instinct import play_out, veiled_offer, weigh_moves, worth
from bot.ai.jit import Floats, Ints, compiled
from bot.ai.network import Network, Workspace
from bot.engine.view import View

WORLDS = 4000
# Playouts at full effort, by turn of the round: the later, the shorter each one is.
PLAYOUTS = (1500, 2200, 3500, 6000, 9000, 9000, 9000, 4000)
CANDIDATES = 10
HOPELESS = 0.1
"""Moves that instinct puts this far behind its favourite are not searched."""
INSTINCT_IN_PLAYOUTS = (250, 200, 120, 60, 20, 5, 1, 1)
"""How many playouts the network's own opinion counts for, by turn."""


class Search:
    """Hard's search for one move. Effort counts playouts, not time, so a seed fixes the result."""

    def __init__(self, net: Network, view: View, rng: Random, effort: float) -> None:
        self._net, self._work = net, network.workspace()
        worlds = max(1, int(WORLDS * effort))
        states, odds = imagine(net, self._work, view, rng, worlds, infer=effort > 0)
        self._turn = int(states[0, rules.TURN])
        self.budget = int(PLAYOUTS[self._turn] * effort)
        self._seat = int(view.seat or 0)
        self._any_world = states[0].copy()
        self._resample = partial(resampled, states, odds, max(1, self.budget), rng.getrandbits(64))

    @cached_property
    def _worlds(self) -> Ints:
        """Draw the worlds on first use: instinct needs none, nor the memory of numpy's dice."""
        return self._resample()

    def instincts(self) -> dict[int, float]:
        """Return each move's worth to the network. Piles are listed once, whatever is on top."""
        return worths_by_move(self._net, self._work, self._any_world)

    def chance(self, move: int, start: int, stop: int) -> float:
        """Return the viewer's mean result after a move, in some of the worlds."""
        return mean_result(self._net, self._work, self._worlds[start:stop].copy(), move, self._seat)

    def best(self, instincts: dict[int, float]) -> int:
        """Return the best of the moves that instinct finds worth searching."""
        floor = max(instincts.values()) - HOPELESS
        # Arrangements of the same piles are equal to instinct, and take up one place.
        floor = max(floor, min(sorted(set(instincts.values()))[-CANDIDATES:]))
        moves = [move for move in instincts if instincts[move] >= floor or len(instincts) <= 3]
        trust = INSTINCT_IN_PLAYOUTS[self._turn]
        return halve({m: instincts[m] * trust for m in moves}, len(self._worlds), self.chance)

    def compare(self, moves: Sequence[int], share: float) -> list[float]:
        """Return each move's chance in worlds that `best` did not use, so luck favours none."""
        size = max(1, int(self.budget * share / len(moves)))
        return [self.chance(move, -size, len(self._worlds)) for move in moves]


def halve(totals: dict[int, float], budget: int, chance: Callable[[int, int, int], float]) -> int:
    """Return the best move by successive halving, in about `budget` playouts.

    Each pass tries the survivors in the same worlds, adds to their `totals`, and drops half.
    """
    moves, passes, start = list(totals), math.ceil(math.log2(len(totals))), 0
    for _ in range(passes):
        size = max(1, budget // passes // len(moves))
        for move in moves:
            totals[move] += size * chance(move, start, start + size)
        moves = sorted(moves, key=totals.__getitem__, reverse=True)[: (len(moves) + 1) // 2]
        start = (start + size) % budget
    return moves[0]


def worths_by_move(net: Network, work: Workspace, state: Ints) -> dict[int, float]:
    size = weigh_moves(net, work, state)
    return dict(zip(work.moves[:size].tolist(), work.worths.tolist(), strict=False))


def resampled(states: Ints, odds: Floats, size: int, seed: int) -> Ints:
    dice = np.random.default_rng(seed)
    running = np.cumsum(odds, dtype=np.float64)
    marks = (np.arange(size) + dice.random()) / size * running[-1]
    worlds: Ints = states[dice.permutation(np.searchsorted(running, marks))]
    worlds[:, LUCK] = dice.integers(1 << 48, size=size)
    return worlds


@compiled
def mean_result(net: Network, work: Workspace, worlds: Ints, move: int, seat: int) -> float:
    """Play each world to its scoring in place, from a move or 0 for none, and return the mean."""
    total = 0.0
    for world in range(len(worlds)):
        state = worlds[world]
        wary = rules.roll(state, 10)
        guess = rules.roll(state, 2)
        luck = state[LUCK]
        if move:
            rules.play(state, move)
        if move and wary < 3 and veiled_offer(state):
            # Not everyone trusts the top cards: one in ten sees through them, two guess.
            answer = TAKE_PILE | guess << 3
            if wary == 0:
                second = TAKE_PILE | 1 << 3
                better = worth(net, work, state, second) > worth(net, work, state, TAKE_PILE)
                answer = second if better else TAKE_PILE
            rules.play(state, answer)
        state[LUCK] = luck
        total += play_out(net, work, state, seat)
    return total / len(worlds)
