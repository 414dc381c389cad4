"""A mixed strategy from the mover's knowledge alone, with one pass of a network for all moves.

The network says of each geisha what it is worth to gain or to give up her cards. A move's worth
is the sum of those. An offer's is the mean over its answers, each weighted by its appeal to the
chooser, which is another such sum, of the cards that the chooser sees.
"""

import math

from bot.ai import fast_rules as rules
from bot.ai import lanes
from bot.ai.fast_rules import GIFT, HAND, OFFER, TAKE, TURN, VEILED, count
from bot.ai.jit import Floats, Ints, compiled, inlined
from bot.ai.master.features import describe
from bot.ai.master.history import kind_of, share, showing
from bot.ai.master.networks import (
    DEPTH,
    OUTPUTS,
    WIDTH,
    Network,
    Workspace,
    geisha,
    layer,
    run_layers,
)

TEMPERATURE = 0.01
"""A move that is worth this much less is played e times less often."""
UNIT = 0.1
"""The chance to win that one unit of the network's output stands for."""
# By a move's kind: where its outputs start. An answer has layers of its own.
WORTHS, APPEALS = (0, 0, 1, 3, 13, 3, 13), (0, 0, 0, 8, 21, 0, 0)


@compiled
def stage_of(state: Ints) -> int:
    return int(state[TURN] // 2 + 4 * (state[OFFER] != 0))


@compiled
def at_stake(state: Ints) -> int:
    """Return the cards that the mover's choice is about."""
    if state[OFFER]:
        return showing(state[OFFER], state[VEILED])
    return int(state[HAND + rules.mover(state)])


@compiled
def split(offer: int, choice: int, veiled: bool) -> int:
    """Return, for each geisha, the cards that the giver keeps plus three times those lost."""
    return showing(offer, veiled) + 2 * share(offer, choice, veiled)


@compiled
def effect(state: Ints, move: int) -> int:
    """Return what a move that needs no answer does to each geisha."""
    if kind_of(move) < TAKE:
        return rules.cards_of(move)
    choice = rules.card_at(move, 0)
    if kind_of(move) == TAKE:
        return rules.cards_of(state[OFFER]) + 2 * rules.one(choice)
    return split(state[OFFER], choice, state[VEILED])


@inlined
def total(outputs: Floats, start: int, effects: int) -> float:
    result = 0.0
    while effects:
        item = lanes.lowest_bit(effects) >> 2
        result += outputs[item, start + count(effects, item)]
        effects &= ~(15 * rules.one(item))
    return result


@compiled
def answers_to(offer: int) -> int:
    return 3 if kind_of(offer) == GIFT else 2


@compiled
def _worth(outputs: Floats, state: Ints, move: int) -> float:
    kind = kind_of(move)
    if not APPEALS[kind]:
        return UNIT * total(outputs, WORTHS[kind], effect(state, move))
    first = total(outputs, APPEALS[kind], split(move, 0, state[VEILED]))
    result, appeals = total(outputs, WORTHS[kind], split(move, 0, False)), 1.0
    for choice in range(1, answers_to(move)):
        seen = split(move, choice, state[VEILED])
        appeal = math.exp(total(outputs, APPEALS[kind], seen) - first)
        result += appeal * total(outputs, WORTHS[kind], split(move, choice, False))
        appeals += appeal
    return UNIT * result / appeals


@compiled
def _consult(net: Network, work: Workspace, state: Ints) -> None:
    stage, cards = stage_of(state), at_stake(state)
    describe(state, work.rows, False)
    run_layers(net, work, stage)
    for item in range(7):
        if count(cards, item):
            context = lanes.load(work.sums[DEPTH], WIDTH)
            lanes.store(work.geishas[item], context + geisha(net.table, work.rows, item, WIDTH))
            layer(net.head[stage], work.geishas[item], work.outputs[item], OUTPUTS)


@compiled
def weigh(net: Network, work: Workspace, state: Ints, temperature: float) -> int:
    """Fill in the workspace's moves, their worths against each other and their odds."""
    moves, worths, odds = work.moves, work.worths, work.odds
    size = rules.list_moves(state, moves, state[VEILED] != 0)
    if size == 1:
        worths[0], odds[0] = 0, 1
        return 1
    _consult(net, work, state)
    best, scale = -1e9, 0.0
    for index in range(size):
        worths[index] = _worth(work.outputs, state, moves[index])
        best = max(best, worths[index])
    for index in range(size):
        behind = (best - worths[index]) / temperature
        odds[index] = math.exp(-behind) if behind < 14 else 8e-7
        scale += odds[index]
    for index in range(size):
        odds[index] /= scale
    return size
