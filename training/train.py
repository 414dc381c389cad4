"""Makes bot/ai/weights.npz from nothing, by temporal-difference learning in self-play."""

from pathlib import Path

import click
import numpy as np
from tqdm import trange

from bot.ai.fast_rules import LUCK, STATE_SIZE
from bot.ai.jit import Floats, Ints, compiled
from bot.ai.network import (
    FEATURES,
    NARROW,
    ROW_COUNT,
    WEIGHTS,
    WIDE,
    Network,
    input_major,
    workspace,
)
from bot.engine.pieces import TURNS
from training.selfplay import TOKEN_POSITIONS, fill_openings, play_rounds

STAGES = 2 * (TURNS + 1)
BATCH = 256
LEARNING_RATE = 3e-3


def untrained(rng: np.random.Generator) -> Network:
    def normal(scale: float, *shape: int) -> Floats:
        return (scale * rng.standard_normal(shape)).astype(np.float32)

    def layer(*shape: int) -> Floats:
        # Every stage starts alike, so that all pull the shared table the same way.
        return np.repeat(normal((2 / shape[-1]) ** 0.5, 1, *shape), STAGES, axis=0)

    return Network(
        normal(0.1, ROW_COUNT, WIDE),
        layer(NARROW, WIDE),
        normal(0, STAGES, NARROW),
        layer(NARROW, NARROW),
        normal(0, STAGES, NARROW),
        layer(NARROW),
        normal(0, STAGES),
        np.full((2, TOKEN_POSITIONS), 0.5, np.float32),
    )


@compiled
def _add_rows(table: Floats, rows: Ints, sums: Floats, backwards: bool) -> None:
    for example in range(len(rows)):
        for row in rows[example]:
            source, target = table[row], sums[example]
            if backwards:
                source, target = target, source
            for i in range(len(target)):
                target[i] += source[i]


def gradients(net: Network, rows: Ints, targets: Floats) -> list[Floats]:
    """Of the cross-entropy, in the order of the network's fields."""
    flat = rows.reshape(-1, FEATURES)
    wide = np.zeros((STAGES, BATCH, WIDE), np.float32)
    _add_rows(net.table, flat, wide.reshape(-1, WIDE), False)
    np.maximum(wide, 0, out=wide)
    one = np.maximum(wide @ net.first.mT + net.first_bias[:, None], 0)
    two = np.maximum(one @ net.second.mT + net.second_bias[:, None], 0)
    logit = (two @ net.last[..., None])[..., 0] + net.last_bias[:, None]
    error = (1 / (1 + np.exp(-logit)) - targets) / BATCH
    d_two = error[..., None] * net.last[:, None] * (two > 0)
    d_one = d_two @ net.second * (one > 0)
    d_wide = d_one @ net.first * (wide > 0)
    d_table = np.zeros_like(net.table)
    _add_rows(d_table, flat, d_wide.reshape(-1, WIDE), True)
    return [
        d_table,
        d_one.mT @ wide,
        d_one.sum(1),
        d_two.mT @ one,
        d_two.sum(1),
        (error[:, None] @ two)[:, 0],
        error.sum(1),
    ]


@compiled
def _adam(weights: Floats, slope: Floats, mean: Floats, square: Floats, rate: float) -> None:
    for i in range(len(weights)):
        # The floor keeps both averages out of the slow, denormal range.
        gradient = slope[i] + 1e-12
        mean[i] = 0.9 * mean[i] + 0.1 * gradient
        square[i] = 0.998 * square[i] + 0.002 * gradient * gradient
        weights[i] -= rate * mean[i] / (np.sqrt(square[i]) + 1e-7)


@click.command()
@click.option("--steps", default=20_000, show_default=True, help=f"Batches of {BATCH} rounds.")
@click.option("--seed", default=1, show_default=True)
@click.option("--out", default=WEIGHTS, type=click.Path(dir_okay=False, path_type=Path))
def main(steps: int, seed: int, out: Path) -> None:
    """Train the computer opponent's network."""
    net, work = untrained(np.random.default_rng(seed)), workspace()
    state = np.zeros(STATE_SIZE, np.int64)
    state[LUCK] = seed
    rows = np.zeros((STAGES, BATCH, FEATURES), np.int64)
    targets = np.zeros((STAGES, BATCH), np.float32)
    moments = [np.zeros((2, weights.size), np.float32) for weights in net]
    for step in trange(steps, unit="batch", mininterval=5):
        play_rounds(input_major(net), work, state, rows, targets)
        rate = LEARNING_RATE * min(1, (step + 1) / 300) * (1.005 - step / steps)
        for weights, slope, moment in zip(
            net, gradients(net, rows, targets), moments, strict=False
        ):
            _adam(weights.reshape(-1), slope.reshape(-1), moment[0], moment[1], rate)
        if step % 200 == 0:
            fill_openings(input_major(net), work, state, 20)
    fill_openings(input_major(net), work, state, 1000)
    halves = {name: weights.astype(np.float16) for name, weights in net._asdict().items()}
    np.savez_compressed(out, allow_pickle=False, **halves)


if __name__ == "__main__":
    main()
