"""How the other seat is taken to play: as master would without search, only less carefully."""

import math
from typing import NamedTuple

from bot.ai import instinct, network
from bot.ai.fast_rules import TURN
from bot.ai.jit import Ints, compiled
from bot.ai.master import policy
from bot.ai.master.networks import Network, Workspace

SECOND_OPINION = 0.4
"""Hard's share in an estimate. It was trained apart from the policy, so they seldom err alike."""
# More hangs on a late move, and the networks foresee it less well.
SPREAD = (0.55, 0.6, 0.8, 1.1, 1.5, 1.7, 2.0, 2.0)
_OUT_OF_THE_QUESTION = 6
"""A move that the policy puts this many temperatures behind is not put to instinct."""

Judge = tuple[network.Network, network.Workspace]


class Opponent(NamedTuple):
    policy: Network
    temperature: float = 0.015
    whim: float = 0.05
    """The share of their moves that say nothing about their cards."""
    instinct: float = SECOND_OPINION
    """The share of hard's instinct in what a move seems worth to them."""
    spread: tuple[float, ...] = SPREAD
    """What the temperature is multiplied by, turn by turn."""


@compiled
def temperature(opponent: Opponent, state: Ints) -> float:
    return float(opponent.temperature * opponent.spread[state[TURN]])


@compiled
def chance_of(opponent: Opponent, judge: Judge, work: Workspace, state: Ints, move: int) -> float:
    """Return the chance that the mover makes a move, which must be as the rules list it."""
    slack, worths = temperature(opponent, state), work.worths
    size = policy.weigh(opponent.policy, work, state, slack)
    best, made = -1e9, 0
    for index in range(size):
        best = max(best, worths[index])
        if work.moves[index] == move:
            made = index
    reasoned, floor = float(work.odds[made]), best - _OUT_OF_THE_QUESTION * slack
    # Instinct is not asked about veiled piles, under which it would see.
    if opponent.instinct and size > 1 and worths[made] > floor and not instinct.veiled_offer(state):
        scale = 0.0
        for index in range(size):
            if worths[index] > floor:
                by_policy = worths[index] - best
                by_instinct = instinct.worth(judge[0], judge[1], state, work.moves[index])
                worth = (1 - opponent.instinct) * by_policy + opponent.instinct * by_instinct
                odds = math.exp(worth / slack)
                scale += odds
                if index == made:
                    reasoned = odds
        reasoned /= scale
    return (1 - opponent.whim) * reasoned + opponent.whim / size
