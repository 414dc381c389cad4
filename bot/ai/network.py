"""The learned judge: one seat's chance to win the match, from what it knows between two turns.

Each geisha's situation picks one row of a table. The rows are summed, and two small layers,
one pair for each turn of the round and each seat, turn the sum into a chance.
"""

import math
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bot.ai.fast_rules import FAVOR, HAND, HIDDEN, SHOWN, STARTER, TRADED, TURN, USED, VEILED, count
from bot.ai.jit import COMPILING, Floats, Ints, aligned, compiled, inlined
from bot.engine.pieces import CHARM

if COMPILING:
    from bot.ai import lanes

WEIGHTS = Path(__file__).with_name("weights.npz")
WIDE, NARROW = 128, 32
FEATURES = 8
_PHASES = 2 * 16 * 16


def _number_rows() -> tuple[Ints, int]:
    """Number the table's rows. Geishas of equal charm share them, as the rules treat them alike."""
    rows = np.zeros((7, 6, 6, 6, 3, 2, 3), np.int64)
    numbers: dict[tuple[int, ...], int] = {}
    for item, *cards, token in product(*map(range, rows.shape)):
        if sum(cards) <= CHARM[item]:
            key = (CHARM[item], *cards, token)
            rows[(item, *cards, token)] = _PHASES + numbers.setdefault(key, len(numbers))
    return rows, _PHASES + len(numbers)


_ROWS, ROW_COUNT = _number_rows()


class Network(NamedTuple):
    """The judge's weights. A layer has a row of them for each output."""

    table: Floats
    first: Floats
    first_bias: Floats
    second: Floats
    second_bias: Floats
    last: Floats
    last_bias: Floats
    openings: Floats
    """The starter's chance before a deal, by rule set and token position."""


class Workspace(NamedTuple):
    """Room for the compiled code to work in, allocated once."""

    rows: Ints
    wide: Floats
    narrow: Floats
    moves: Ints
    worths: Floats
    trial: Ints
    memo: Ints
    memo_totals: Floats


def workspace() -> Workspace:
    def ints(*shape: int) -> Ints:
        return np.zeros(shape, np.int64)

    def floats(*shape: int) -> Floats:
        return aligned(np.zeros(shape, np.float32))

    memo = 1 << 16
    return Workspace(
        ints(FEATURES), floats(WIDE), floats(2, NARROW), ints(512), floats(512), ints(2, 18),
        ints(memo, 2), floats(memo),
    )  # fmt: skip


@cache
def load() -> Network:
    with np.load(WEIGHTS, allow_pickle=False) as stored:
        return input_major(Network(*(aligned(stored[name]) for name in Network._fields)))


def input_major(net: Network) -> Network:
    """Return the same weights with each input's side by side in memory, as `chance` needs them."""
    return net._replace(first=aligned(net.first.mT).mT, second=aligned(net.second.mT).mT)


@compiled
def describe(state: Ints, seat: int, rows: Ints) -> int:
    """Fill in the rows for what a seat knows, and return the stage of the round."""
    other = 1 - seat
    for item in range(7):
        rows[item] = _ROWS[
            item,
            count(state[SHOWN + seat], item),
            count(state[SHOWN + other], item),
            count(state[HAND + seat], item),
            count(state[TRADED + seat], item),
            count(state[HIDDEN + seat], item),
            count(state[FAVOR + seat] + 2 * state[FAVOR + other], item),
        ]
    rows[7] = state[VEILED] << 8 | state[USED + seat] << 4 | state[USED + other]
    return int(2 * state[TURN] + (state[STARTER] != seat))


@inlined
def _layer(weights: Floats, bias: Floats, inputs: Floats, outputs: Floats) -> None:
    """Apply one layer to the rectified inputs. The weights must be laid out by `input_major`."""
    rows = weights.T
    total = lanes.load(bias, NARROW)
    for start in range(0, len(inputs), NARROW):
        total = lanes.add_rows(total, rows[start:], inputs[start:], NARROW, NARROW)
    lanes.store(outputs, total)


@compiled
def chance(net: Network, work: Workspace, state: Ints, seat: int) -> float:
    stage = describe(state, seat, work.rows)
    wide = lanes.load(net.table[work.rows[0]], WIDE)
    for feature in range(1, FEATURES):
        wide = wide + lanes.load(net.table[work.rows[feature]], WIDE)
    lanes.store(work.wide, wide)
    _layer(net.first[stage], net.first_bias[stage], work.wide, work.narrow[0])
    _layer(net.second[stage], net.second_bias[stage], work.narrow[0], work.narrow[1])
    two = lanes.rectified(lanes.load(work.narrow[1], NARROW))
    logit = net.last_bias[stage] + lanes.summed(two * lanes.load(net.last[stage], NARROW))
    return 1 / (1 + math.exp(-logit))


def chance_by_numpy(net: Network, work: Workspace, state: Ints, seat: int) -> float:
    """Work out the same sums as `chance`, for a process that compiles nothing."""
    stage = describe(state, seat, work.rows)
    values = net.table[work.rows].sum(0)
    for weights, bias in (
        (net.first, net.first_bias),
        (net.second, net.second_bias),
        (net.last, net.last_bias),
    ):
        values = weights[stage] @ np.maximum(values, 0) + bias[stage]
    return 1 / (1 + math.exp(-values))


if not COMPILING:
    chance = chance_by_numpy


@compiled
def token_position(state: Ints, seat: int) -> int:
    position = 0
    for item in range(7):
        position = 3 * position + count(state[FAVOR + seat] + 2 * state[FAVOR + 1 - seat], item)
    return position
