"""Measures the review: how often it faults a hint, what it catches, and the CPU that it takes."""

import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random

import click
import numpy as np
from tqdm import tqdm

from bot.ai import coach, player
from bot.ai.advice import essence
from bot.ai.calibration import calibrated
from bot.ai.levels import Level
from bot.ai.master import networks
from bot.ai.master.search import Search
from bot.ai.packing import pack_move
from bot.ai.ranking import advise
from bot.ai.solver import sure_wins
from bot.engine.game import Game
from bot.engine.moves import Move
from bot.engine.pieces import Rules, Seat, shuffled
from bot.engine.view import View, legal_moves

PLANTED = 0.15
Seconds = dict[str, list[float]]


def hinted_match(rng: Random, rules: Rules, seat: Seat) -> Game:
    game = Game.start(rules, shuffled(rng))
    while game.outcome is None:
        if (mover := game.mover) is None:
            game = game.deal(shuffled(rng))
        elif mover is seat:
            game = game.play(mover, advise(game.view(mover)).best.move)
        else:
            seed = rng.getrandbits(32)
            game = game.play(mover, player.choose(game.view(mover), Level.NORMAL, seed))
    return game


def true_cost(view: View, better: Move, worse: Move, rng: Random) -> float:
    """By playouts alone, in other deals than the review's and over six times as many."""
    search = Search(networks.load(), view, rng, 1)
    start = search.budget - int(search.budget * 0.6)
    high, low = (search.chance(pack_move(move), start, search.budget) for move in (better, worse))
    return calibrated(high, view) - calibrated(low, view)


def measured(seed: int, index: int) -> tuple[Counter[str], Seconds]:
    rng, seat = Random(f"{seed} {index}"), Seat(index % 2)
    game = hinted_match(rng, tuple(Rules)[index // 2 % 2], seat)
    views = [position.view(seat) for position in game.positions() if not position.needs_deal]
    made = [move if mover is seat else None for mover, move in game.moves]
    positions = list(zip(views, [*made, None], strict=True))
    began = time.process_time()
    review = coach.review(positions)
    coach.review_of_luck([position.view(position.mover) for position in game.positions()], seat)
    seconds: Seconds = {f"a review of {len(game.rounds)} rounds": [time.process_time() - began]}
    counts = Counter({"reviews": 1, "reviews that name a mistake": int(bool(review.slips))})
    choices = [(view, move) for view, move in positions if move and len(legal_moves(view)) > 1]
    for view, _ in choices:
        sure = set(map(essence, sure_wins(view)))
        if sure and (misses := [m for m in legal_moves(view) if essence(m) not in sure]):
            counts["missed sure wins"] += 1
            counts["missed sure wins named"] += len(
                coach.review([(view, rng.choice(misses))]).slips
            )
    for view, hint in rng.sample(choices, 3):
        if true_cost(view, hint, error := rng.choice(legal_moves(view)), rng) >= PLANTED:
            counts["planted errors"] += 1
            counts["planted errors named"] += len(coach.review([(view, error)]).slips)
    began = time.process_time()
    advise(rng.choice(choices)[0], infer=False)
    return counts, seconds | {"an analysis": [time.process_time() - began]}


@click.command()
@click.option("--matches", default=200, show_default=True, type=click.IntRange(1))
@click.option("--seed", default=1, show_default=True)
@click.option("--workers", default=2, show_default=True, type=click.IntRange(1))
def main(matches: int, seed: int, workers: int) -> None:
    """Review matches that Hint played against `normal`, as they are and with errors planted."""
    measured(seed, -1)  # Compiles before anything is timed.
    counts, seconds = Counter[str](), Seconds()
    with ProcessPoolExecutor(workers) as pool:
        results = pool.map(partial(measured, seed), range(matches))
        for counted, timed in tqdm(results, total=matches, unit="match", mininterval=10):
            counts.update(counted)
            for name, times in timed.items():
                seconds.setdefault(name, []).extend(times)
    for name, count in counts.items():
        click.echo(f"{name}: {count}")
    for name, times in sorted(seconds.items()):
        spread = f"median {np.median(times):.2f} s, at most {max(times):.2f} s"
        click.echo(f"CPU for {name} ({len(times)} times): {spread}")


if __name__ == "__main__":
    main()
