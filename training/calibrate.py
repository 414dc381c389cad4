"""Holds the review's chances against how often such positions are really won in self-play."""

import json
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import NamedTuple

import click
import numpy as np
from tqdm import tqdm

from bot.ai import calibration
from bot.ai.coach import playout_mean
from bot.engine.pieces import Rules, Seat
from bot.engine.view import View
from training.arena import play_match

# Apart, so that the check is never run on the matches that were fitted.
FIT_SEED, CHECK_SEED = 7, 2


class Sample(NamedTuple):
    view: View
    playouts: float
    won: bool


def samples(player: str, seed: int, index: int) -> list[Sample]:
    """Both seats' views of each position in which a move is due."""
    # The arena plays each deal twice in a row; this takes only the first of each pair.
    game = play_match((player, player), seed, 2 * index).game
    winner = game.outcome and game.outcome.winner
    views = [p.view(seat) for p in game.positions() if p.mover is not None for seat in Seat]
    return [Sample(view, playout_mean(view), view.seat is winner) for view in views]


def fitted(found: list[Sample]) -> list[float]:
    """Logistic regression, by Newton's method."""
    terms = np.array([calibration.terms(sample.playouts, sample.view) for sample in found])
    won, weights = np.array([sample.won for sample in found]), np.zeros(terms.shape[1])
    for _ in range(25):
        chances = 1 / (1 + np.exp(-terms @ weights))
        curvature = terms.T * (chances * (1 - chances)) @ terms
        weights += np.linalg.solve(curvature, terms.T @ (won - chances))
    return [round(float(weight), 3) for weight in weights]


def report(found: list[Sample]) -> None:
    rows = np.array([(calibration.calibrated(s.playouts, s.view), s.won) for s in found])
    tenths = np.minimum(rows[:, 0] * 10, 9).astype(int)
    click.echo("range     positions  estimated    won    gap")
    for tenth in np.unique(tenths):
        estimated, won = 100 * rows[tenths == tenth].mean(0)
        label = f"{10 * tenth}-{10 * tenth + 10}%"
        count = (tenths == tenth).sum()
        click.echo(f"{label:9}{count:10}{estimated:10.1f}%{won:6.1f}%{won - estimated:+7.1f}")


@click.command()
@click.option("--fit", is_flag=True, help="Make bot/ai/calibration.json again, from other deals.")
@click.option("--matches", default=2000, show_default=True, type=click.IntRange(50))
@click.option("--player", default="master:0.15", show_default=True, help="Who plays both seats.")
@click.option("--seed", type=int, help=f"By default {CHECK_SEED}, or {FIT_SEED} with --fit.")
@click.option("--workers", default=2, show_default=True, type=click.IntRange(1))
def main(fit: bool, matches: int, player: str, seed: int | None, workers: int) -> None:
    """Print, for each tenth of the range, the mean estimate and the share won."""
    if seed is None:
        seed = FIT_SEED if fit else CHECK_SEED
    with ProcessPoolExecutor(workers) as pool:
        played = pool.map(partial(samples, player, seed), range(matches))
        found = [sample for match in tqdm(played, total=matches, unit="match") for sample in match]
    if fit:
        weights = {r.value: fitted([s for s in found if s.view.rules is r]) for r in Rules}
        calibration.WEIGHTS.write_text(json.dumps(weights) + "\n", encoding="utf-8")
    report(found)


if __name__ == "__main__":
    main()
