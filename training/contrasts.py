"""Checks the coach's stakes: its contrasts against longer simulations, its tokens against play."""

import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random

import click
import numpy as np
from tqdm import tqdm

from bot.ai import coach
from bot.ai.ranking import Estimates, advise
from bot.ai.solver import refutation
from bot.ai.stakes import Contrast, Difference, Stake, Tally
from bot.engine.game import Game
from bot.engine.moves import Answer, Offer
from bot.engine.pieces import Item, Rules, Seat, shuffled
from bot.engine.view import View
from training.arena import play_match

LONGER = 1.5
"""The effort of the check: five times the coach's playouts, in other deals."""
SHARE_WITHIN, CHARM_WITHIN = 0.15, 1.5
"""How near the check must come to a figure as it is told, in tenths or in whole charm."""


def figure(difference: Difference, tally: Tally) -> float:
    """A difference's figure for one move, from that move's playouts."""
    me, item = tally.seat, difference.item or Item(0)
    figures: dict[Stake, Callable[[], float]] = {
        Stake.YOUR_TOKEN: partial(tally.holds, me, item),
        Stake.THEIR_TOKEN: partial(tally.holds, me.other, item),
        Stake.WINS_NOW: partial(tally.wins, me),
        Stake.LOSES_NOW: partial(tally.wins, me.other),
        Stake.CHARM_LEAD: tally.charm_lead,
    }
    return figures[difference.stake]()


def holds(view: View, difference: Difference, worse: Tally, better: Tally) -> bool:
    """Whether it is true as told: the direction, both figures, and any goal that it names."""
    if difference.stake is Stake.SURE_WIN:
        return not refutation(view, better.move) and bool(refutation(view, worse.move))
    if difference.stake is Stake.CARDS_HIDDEN:
        return isinstance(worse.move, Offer) and not isinstance(better.move, Offer | Answer)
    if difference.stake is Stake.ACTION_SAVED:
        return [getattr(t.move, "action", None) is difference.action for t in (worse, better)] == [
            True,
            False,
        ]
    digits, within = (
        (0, CHARM_WITHIN) if difference.stake is Stake.CHARM_LEAD else (1, SHARE_WITHIN)
    )
    told = np.round([difference.worse, difference.better], digits)
    found = np.array([figure(difference, tally) for tally in (worse, better)])
    if difference.goal and difference.item is not None:
        seat = better.seat if difference.stake is Stake.YOUR_TOKEN else better.seat.other
        often = worse if told[0] > told[1] else better
        if often.completes(seat, difference.item, difference.goal) <= 0.5:
            return False
    return bool(np.diff(told)[0] * np.diff(found)[0] > 0 and max(abs(told - found)) <= within)


def checked(view: View, contrast: Contrast) -> Counter[str]:
    scales = Estimates(view, effort=LONGER, more_worlds=4, seed=1000)
    worse, better = (scales.tally(move, thorough=True) for move in contrast[:2])
    true = [holds(view, difference, worse, better) for difference in contrast.differences]
    counts = Counter(f"told: {d.stake.name.lower()}" for d in contrast.differences)
    counts["differences told"], counts["differences that hold"] = len(true), sum(true)
    counts["contrasts that hold in every part"] = all(true)
    counts["mistakes with a contrast"] = 1
    counts["mistakes with only an action saved or cards hidden"] = all(
        d.stake in (Stake.ACTION_SAVED, Stake.CARDS_HIDDEN) for d in contrast.differences
    )
    return counts


def reviewed(seed: int, index: int) -> Counter[str]:
    game, seat = play_match(("easy", "easy"), seed, 2 * index).game, Seat(index // 2 % 2)
    views = [position.view(seat) for position in game.positions() if not position.needs_deal]
    made = [move if mover is seat else None for mover, move in game.moves]
    began = time.process_time()
    review = coach.review(list(zip(views, [*made, None], strict=True)))
    counts = Counter({"CPU ms for the reviews": round(1000 * (time.process_time() - began))})
    counts["mistakes"] = len(review.slips)
    for slip in review.slips:
        if slip.contrast:
            counts.update(checked(views[slip.ply], slip.contrast))
    return counts


def forecasts(seed: int, index: int) -> list[tuple[float, bool]]:
    """Each token's chance at each move of a match of hints, and whether the mover then held it."""
    rng, told = Random(f"{seed} {index}"), []
    game = Game.start(tuple(Rules)[index % 2], shuffled(rng))
    while game.outcome is None:
        if (mover := game.mover) is None:
            game = game.deal(shuffled(rng))
            continue
        best = advise(game.view(mover)).best
        assert best.stakes is not None
        told.append((len(game.scorings), mover, best.stakes.tokens))
        game = game.play(mover, best.move)
    return [
        (chance, holder is seat)
        for scoring, seat, tokens in told
        for chance, holder in zip(tokens, game.scorings[scoring].after, strict=True)
    ]


def hinted(seed: int, index: int) -> Counter[str]:
    """Count the hints at each choice of a match of `normal`, by the kind of reason given."""
    counts = Counter[str]()
    for position in play_match(("normal", "normal"), seed, 2 * index).game.positions():
        if position.mover is None or (view := position.view(position.mover)).forced:
            continue
        advice = advise(view)
        if advice.contrast:
            has_gain = any(one.favours_better for one in advice.contrast.differences)
            counts["a contrast" if has_gain else "a contrast with only a price"] += 1
        elif advice.best.sure:
            counts["a sure win"] += 1
        else:
            counts["moves that end alike" if advice.options[1:] else "forced"] += 1
    return counts


@click.command()
@click.argument("part", type=click.Choice(["contrasts", "hints", "tokens"]))
@click.option("--matches", default=200, show_default=True, type=click.IntRange(1))
@click.option("--seed", default=5, show_default=True)
@click.option("--workers", default=2, show_default=True, type=click.IntRange(1))
def main(part: str, matches: int, seed: int, workers: int) -> None:
    """Check the contrasts of reviews, count the reasons of hints, or check `tokens` in play."""
    progress = partial(tqdm, total=matches, unit="match", mininterval=10)
    with ProcessPoolExecutor(workers) as pool:
        if count_in := {"contrasts": reviewed, "hints": hinted}.get(part):
            found = progress(pool.map(partial(count_in, seed), range(matches)))
            for name, count in sorted(sum(found, Counter[str]()).items()):
                click.echo(f"{name}: {count}")
            return
        played = progress(pool.map(partial(forecasts, seed), range(matches)))
        rows = np.array([row for match in played for row in match])
    fifths = np.minimum(rows[:, 0] * 5, 4).astype(int)
    for fifth in np.unique(fifths):
        told, held = 100 * rows[fifths == fifth].mean(0)
        label = f"{20 * fifth} to {20 * fifth + 20}%"
        click.echo(f"{label}: {(fifths == fifth).sum()} tokens, told {told:.1f}%, held {held:.1f}%")


if __name__ == "__main__":
    main()
