"""Backpropagation through master's networks, from the pass that a workspace holds."""

import math

import numpy as np

from bot.ai import lanes
from bot.ai.fast_rules import VEILED, count
from bot.ai.jit import Floats, Ints, aligned, compiled, inlined
from bot.ai.master.features import PHASE
from bot.ai.master.history import kind_of
from bot.ai.master.networks import DEPTH, OUTPUTS, WIDTH, Network, Workspace
from bot.ai.master.policy import (
    APPEALS,
    WORTHS,
    answers_to,
    at_stake,
    effect,
    split,
    stage_of,
    total,
)

# Throughout, `slopes` gathers the gradient of each weight, and `back` holds that of each
# number in `work`.


def zeros_like(net: Network) -> Network:
    return Network(*(aligned(np.zeros_like(weights)) for weights in net))


@inlined
def _add(row: Floats, amount: "lanes.Lanes", size: int) -> None:
    lanes.store(row, lanes.load(row, size) + amount)


@inlined
def _layer(
    weights: Floats, slopes: Floats, inputs: Floats, above: Floats, below: Floats, size: int
) -> None:
    _add(slopes[WIDTH], lanes.load(above, size), size)
    below[:] = 0
    for start in range(0, WIDTH, 64):
        active = lanes.positives(lanes.load(inputs[start:], 64))
        while active:
            i = start + lanes.lowest_bit(active)
            below[i] = lanes.summed(lanes.load(above, size) * lanes.load(weights[i], size))
            _add(slopes[i], lanes.load(above, size) * inputs[i], size)
            active &= active - 1


@compiled
def _geisha(table: Floats, slopes: Floats, rows: Ints, start: int, above: Floats) -> None:
    for factor in range(3):
        one = lanes.load(table[rows[(factor + 1) % 3], start:], WIDTH)
        two = lanes.load(table[rows[(factor + 2) % 3], start:], WIDTH)
        _add(slopes[rows[factor], start:], lanes.load(above, WIDTH) * one * two, WIDTH)


@compiled
def _digest(net: Network, slopes: Network, work: Workspace, back: Workspace, stage: int) -> None:
    for depth in range(DEPTH - 1, -1, -1):
        weights, slope = net.layers[stage, depth], slopes.layers[stage, depth]
        _layer(weights, slope, work.sums[depth], back.sums[depth + 1], back.sums[depth], WIDTH)
    _add(slopes.table[work.rows[PHASE]], lanes.load(back.sums[0], WIDTH), WIDTH)
    for item in range(7):
        _geisha(net.table, slopes.table, work.rows[3 * item :], 0, back.sums[0])


@compiled
def through_critic(
    net: Network, slopes: Network, work: Workspace, back: Workspace, turn: int, error: float
) -> None:
    above = back.outputs[0]
    above[:] = 0
    above[0] = error
    _layer(net.head[turn], slopes.head[turn], work.sums[DEPTH], above, back.sums[DEPTH], OUTPUTS)
    _digest(net, slopes, work, back, turn)


@compiled
def _total(outputs: Floats, start: int, effects: int, error: float) -> None:
    for item in range(7):
        if count(effects, item):
            outputs[item, start + count(effects, item)] += error


@compiled
def _worth(outputs: Floats, below: Floats, state: Ints, move: int, error: float) -> None:
    kind = kind_of(move)
    if not APPEALS[kind]:
        _total(below, WORTHS[kind], effect(state, move), error)
        return
    weighted = appeals = 0.0
    for summed in (False, True):
        for choice in range(answers_to(move)):
            seen, real = split(move, choice, state[VEILED]), split(move, choice, False)
            appeal = math.exp(total(outputs, APPEALS[kind], seen))
            worth = total(outputs, WORTHS[kind], real)
            if summed:
                part = error * appeal / appeals
                _total(below, WORTHS[kind], real, part)
                _total(below, APPEALS[kind], seen, part * (worth - weighted / appeals))
            else:
                weighted += appeal * worth
                appeals += appeal


@compiled
def through_policy(
    net: Network, slopes: Network, work: Workspace, back: Workspace, state: Ints, size: int
) -> None:
    """From the errors in `back.worths` of the moves in `back.moves`."""
    stage, cards = stage_of(state), at_stake(state)
    back.outputs[:] = 0
    back.sums[DEPTH] = 0
    for index in range(size):
        _worth(work.outputs, back.outputs, state, back.moves[index], back.worths[index])
    for item in range(7):
        if count(cards, item):
            below = back.geishas[item]
            head, slope = net.head[stage], slopes.head[stage]
            _layer(head, slope, work.geishas[item], back.outputs[item], below, OUTPUTS)
            _geisha(net.table, slopes.table, work.rows[3 * item :], WIDTH, below)
            _add(back.sums[DEPTH], lanes.load(below, WIDTH), WIDTH)
    _digest(net, slopes, work, back, stage)


@compiled
def _adam(weights: Floats, slopes: Floats, mean: Floats, square: Floats, rate: float) -> None:
    single = np.float32
    for i in range(len(weights)):
        # The floor keeps both averages out of the slow, denormal range.
        slope, slopes[i] = slopes[i] + single(1e-12), 0
        mean[i] += single(0.1) * (slope - mean[i])
        square[i] += single(0.004) * (slope * slope - square[i])
        weights[i] -= single(rate) * mean[i] / (np.sqrt(square[i]) + single(1e-3))


class Adam:
    def __init__(self, net: Network) -> None:
        self._state = net, zeros_like(net), zeros_like(net)

    def step(self, slopes: Network, table_rate: float, layer_rate: float) -> None:
        """Follows the slopes, and clears them."""
        rates = table_rate, layer_rate, layer_rate
        for rate, slope, weights, mean, square in zip(rates, slopes, *self._state, strict=True):
            _adam(weights.ravel(), slope.ravel(), mean.ravel(), square.ravel(), rate)
