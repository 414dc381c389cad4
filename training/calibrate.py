"""Checks the review's chances against how often such positions are really won in self-play."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial

import click
import numpy as np
from tqdm import tqdm

from bot.ai.coach import winning_chance
from bot.engine.pieces import Seat
from training.arena import play_match


def estimates(player: str, seed: int, index: int) -> list[tuple[float, bool]]:
    """One seat's chance at each position before the last, and whether that seat won."""
    # The arena plays each deal twice in a row; this takes only the first of each pair.
    game = play_match((player, player), seed, 2 * index).game
    seat = Seat(index // 2 % 2)
    won = game.outcome is not None and game.outcome.winner is seat
    return [(winning_chance(p.view(seat)), won) for p in game.positions() if p.mover is not None]


@click.command()
@click.option("--matches", default=2000, show_default=True, type=click.IntRange(1))
@click.option("--player", default="hard:0.15", show_default=True, help="Who plays both seats.")
@click.option("--seed", default=2, show_default=True)
@click.option("--workers", default=2, show_default=True, type=click.IntRange(1))
def main(matches: int, player: str, seed: int, workers: int) -> None:
    """Print, for each tenth of the range, the mean estimate and the share won."""
    with ProcessPoolExecutor(workers) as pool:
        played = pool.map(partial(estimates, player, seed), range(matches))
        rows = np.array(
            [row for match in tqdm(played, total=matches, unit="match") for row in match]
        )
    tenths = np.minimum(rows[:, 0] * 10, 9).astype(int)
    click.echo("range     positions  estimated    won    gap")
    for tenth in np.unique(tenths):
        estimated, won = 100 * rows[tenths == tenth].mean(0)
        label = f"{10 * tenth}-{10 * tenth + 10}%"
        count = (tenths == tenth).sum()
        click.echo(f"{label:9}{count:10}{estimated:10.1f}%{won:6.1f}%{won - estimated:+7.1f}")


if __name__ == "__main__":
    main()
