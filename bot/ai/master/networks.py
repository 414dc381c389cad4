"""What the policy and the critic share: their shape, their file and their first layers.

A geisha is the product of her three rows. The geishas are summed, and go through dense layers,
of which each stage of a round has its own.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bot.ai import lanes
from bot.ai.fast_rules import MAX_MOVES
from bot.ai.jit import Floats, Ints, aligned, compiled, inlined
from bot.ai.master.features import FEATURES, PHASE

WEIGHTS = Path(__file__).with_name("weights.npz")
WIDTH, OUTPUTS, DEPTH = 128, 32, 3


class Network(NamedTuple):
    """A network's weights. A layer has a row for each input, and then a row of biases."""

    table: Floats
    layers: Floats
    head: Floats


class Mind(NamedTuple):
    policy: Network
    critic: Network
    openings: Floats
    """The starter's chance before a deal, by rule set and token position."""


class Workspace(NamedTuple):
    """Room for one pass through a network. Sums are kept as they are before the rectifier."""

    rows: Ints
    sums: Floats
    geishas: Floats
    outputs: Floats
    moves: Ints
    worths: Floats
    odds: Floats


def workspace() -> Workspace:
    def floats(*shape: int) -> Floats:
        return aligned(np.zeros(shape, np.float32))

    rows, moves = np.zeros(FEATURES, np.int64), np.zeros(MAX_MOVES, np.int64)
    return Workspace(
        rows, floats(DEPTH + 1, WIDTH), floats(7, WIDTH), floats(7, OUTPUTS),
        moves, floats(MAX_MOVES), floats(MAX_MOVES),
    )  # fmt: skip


@cache
def load(path: Path = WEIGHTS) -> Mind:
    with np.load(path, allow_pickle=False) as stored:
        arrays = [aligned(stored[name]) for name in stored.files]
    return Mind(Network(*arrays[:3]), Network(*arrays[3:6]), arrays[6])


@inlined
def layer(weights: Floats, inputs: Floats, outputs: Floats, size: int) -> None:
    """Apply one layer to the rectified inputs."""
    total = lanes.load(weights[WIDTH], size)
    for start in range(0, WIDTH, 64):
        total = lanes.add_rows(total, weights[start:], inputs[start:], 64, size)
    lanes.store(outputs, total)


@inlined
def geisha(table: Floats, rows: Ints, item: int, start: int) -> "lanes.Lanes":
    one, two = table[rows[3 * item], start:], table[rows[3 * item + 1], start:]
    three = table[rows[3 * item + 2], start:]
    return lanes.load(one, WIDTH) * lanes.load(two, WIDTH) * lanes.load(three, WIDTH)


@compiled
def run_layers(net: Network, work: Workspace, stage: int) -> None:
    """Take the workspace's rows through the dense layers."""
    pooled = lanes.load(net.table[work.rows[PHASE]], WIDTH)
    for item in range(7):
        pooled = pooled + geisha(net.table, work.rows, item, 0)
    lanes.store(work.sums[0], pooled)
    for depth in range(DEPTH):
        layer(net.layers[stage, depth], work.sums[depth], work.sums[depth + 1], WIDTH)
