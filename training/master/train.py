"""Makes bot/ai/master/weights.npz by actor-critic self-play, on two cores."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import click
import numpy as np
from tqdm import tqdm

from bot.ai import network
from bot.ai.jit import Floats, aligned
from bot.ai.master import history, networks
from bot.ai.master.features import FIRST_PHASE_ROW, FIRST_STANDING_ROW, ROW_COUNT
from bot.ai.master.networks import DEPTH, OUTPUTS, WIDTH, Mind, Network
from bot.ai.master.policy import TEMPERATURE
from training.master import selfplay
from training.master.gradients import Adam

STAGES = 8
THREADS, BATCH = 2, 192
TABLE_RATE, LAYER_RATE = 6e-3, 7e-4
FIRST_SLACK, COOLING_STEPS = 0.015, 8000
"""Play starts this much looser than it ends, so that every kind of move gets its trial."""
LATER_PACE = 0.5
"""A later course starts from a trained mind, which the full rates would shake too much."""


def untrained(rng: np.random.Generator) -> Mind:
    def layers(scale: float, *shape: int) -> Floats:
        # Every stage starts alike, so that all pull the shared table the same way.
        weights = rng.normal(0, scale * (2 / WIDTH) ** 0.5, (1, *shape)).astype(np.float32)
        weights[..., WIDTH, :] = 0
        return np.repeat(weights, STAGES, axis=0)

    def net(row_width: int, outputs: int) -> Network:
        table = rng.normal(0, 0.05, (ROW_COUNT, row_width)).astype(np.float32)
        table[:FIRST_PHASE_ROW], table[FIRST_PHASE_ROW:FIRST_STANDING_ROW] = 1, 0
        dense = layers(1, DEPTH, WIDTH + 1, WIDTH), layers(0.3, WIDTH + 1, outputs)
        return Network(*map(aligned, (table, *dense)))

    return Mind(net(2 * WIDTH, OUTPUTS), net(WIDTH, OUTPUTS), network.load().openings.copy())


def save(mind: Mind, path: Path) -> None:
    arrays = (*mind.policy, *mind.critic, mind.openings)
    np.savez_compressed(path, *(array.astype(np.float16) for array in arrays))


def learn(
    mind: Mind, steps: int, rng: np.random.Generator, trained: bool = False
) -> Iterator[None]:
    """Improves the mind in place, and yields after each step."""
    batches = [selfplay.batch(mind, BATCH, rng) for _ in range(THREADS)]
    policy, critic = Adam(mind.policy), Adam(mind.critic)
    dealt = np.zeros(history.STATE_SIZE, np.int64)
    with ThreadPoolExecutor(THREADS) as pool:
        for step in range(steps):
            cooled = 1 if trained else min(1, step / COOLING_STEPS)
            temperature = TEMPERATURE + FIRST_SLACK * (1 - cooled) ** 2
            list(pool.map(partial(selfplay.play_round, mind, temperature=temperature), batches))
            left = 1 - step / steps
            pace = min((step + 1) / 100, LATER_PACE * left if trained else min(1, left / 0.6))
            for adam, slopes in (
                (policy, [batch.policy_slopes for batch in batches]),
                (critic, [batch.critic_slopes for batch in batches]),
            ):
                adam.step(gathered(slopes), TABLE_RATE * pace, LAYER_RATE * pace)
            # The token table starts as hard's, and stays so until the critic knows better.
            if cooled > 0.5 and step % 200 == 0:
                selfplay.refresh_openings(mind, batches[0].work, dealt, 40, 0.1)
            yield


def gathered(slopes: list[Network]) -> Network:
    for other in slopes[1:]:
        for total, part in zip(slopes[0], other, strict=True):
            total += part
            part.fill(0)
    return slopes[0]


@click.command()
@click.option(
    "--steps",
    multiple=True,
    default=(16_000, 12_000),
    show_default=True,
    help=f"A course of so many steps, each of {THREADS * BATCH} rounds. Repeat it for another.",
)
@click.option("--seed", default=1, show_default=True)
@click.option("--out", default=networks.WEIGHTS, type=click.Path(dir_okay=False, path_type=Path))
def main(steps: tuple[int, ...], seed: int, out: Path) -> None:
    """Train master's policy and critic."""
    mind = untrained(rng := np.random.default_rng(seed))
    for course, size in enumerate(steps):
        progress = tqdm(learn(mind, size, rng, trained=course > 0), total=size, mininterval=5)
        for step, _ in enumerate(progress, 1):
            if step % 1000 == 0 or step == size:
                save(mind, out)


if __name__ == "__main__":
    main()
