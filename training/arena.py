"""Plays two computer players against each other, refereed by the real engine."""

import json
import math
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random

import click
import numpy as np
from tqdm import tqdm

from bot.ai import player
from bot.ai.levels import Level
from bot.engine.game import Game
from bot.engine.moves import Move
from bot.engine.pieces import Rules, Seat, shuffled
from bot.engine.record import read_record, write_record
from bot.engine.view import View, legal_moves
from training import baseline
from training.exploiter import player as exploiter

Player = Callable[[View, int], Move]
NAMES = (
    "easy, normal, hard, master, hard:EFFORT, master:EFFORT, baseline, baseline:ITERATIONS, "
    "exploiter:MODEL, habit or random"
)


@dataclass(frozen=True)
class Played:
    game: Game
    seat: Seat
    """Where the first-named player sat."""
    seconds: list[float]

    @property
    def won(self) -> bool:
        return self.game.outcome is not None and self.game.outcome.winner is self.seat


def named_player(name: str) -> Player:
    kind, _, amount = name.partition(":")
    if kind == "random":
        return lambda view, seed: Random(seed).choice(legal_moves(view))
    if kind == "baseline":
        iterations = max(1, int(amount or 10_000))
        return lambda view, seed: baseline.choose(view, iterations, seed)
    if kind == "habit":
        return exploiter.with_a_habit
    if kind == "exploiter" and Path(amount).is_file():
        return partial(exploiter.choose, model=Path(amount))
    level, effort = Level(kind), float(amount or 1)
    return lambda view, seed: player.choose(view, level, seed, effort)


def play_match(names: tuple[str, str], seed: int, index: int) -> Played:
    return play_between((named_player(names[0]), named_player(names[1])), seed, index)


def play_between(both: tuple[Player, Player], seed: int, index: int) -> Played:
    """Each deal is played twice, seats swapped, and the rule sets take turns."""
    seat, rule_set = Seat(index % 2), tuple(Rules)[index // 2 % 2]
    decks, dice = Random(f"{seed} deal {index // 2}"), Random(f"{seed} play {index}")
    players = {seat: both[0], seat.other: both[1]}
    game, seconds = Game.start(rule_set, shuffled(decks)), []
    while game.outcome is None:
        mover = game.mover
        if mover is None:
            game = game.deal(shuffled(decks))
            continue
        view, began = game.view(mover), time.process_time()
        game = game.play(mover, players[mover](view, dice.getrandbits(32)))
        if mover is seat and len(legal_moves(view)) > 1:
            seconds.append(time.process_time() - began)
    return Played(game, seat, seconds)


def recorded(record: Path) -> list[tuple[tuple[str, str], Played]]:
    """The matches in a file of JSON lines, each with the names of its players."""
    return [
        (tuple(line["names"]), Played(read_record(line), Seat(line["seat"]), line["seconds"]))
        for line in map(json.loads, record.read_text().splitlines())
    ]


def _record(record: Path, names: tuple[str, str], match: Played) -> None:
    seconds = [round(seconds, 4) for seconds in match.seconds]
    line = {"names": names, "seat": match.seat, "seconds": seconds, **write_record(match.game)}
    with record.open("a") as file:
        print(json.dumps(line), file=file)


def wilson(wins: int, matches: int) -> tuple[float, float]:
    """The 95% interval of a win rate."""
    z = 1.96
    centre = (wins + z * z / 2) / (matches + z * z)
    spread = z * math.sqrt(wins * (matches - wins) / matches + z * z / 4) / (matches + z * z)
    return centre - spread, centre + spread


def _check_name(_context: click.Context, _parameter: click.Parameter, name: str) -> str:
    try:
        named_player(name)
    except ValueError:
        raise click.BadParameter(f"a player is {NAMES}") from None
    return name


@click.command(help=f"Play FIRST against SECOND. A player is {NAMES}.")
@click.argument("first", default="hard", callback=_check_name)
@click.argument("second", default="baseline", callback=_check_name)
@click.option("--matches", default=1000, show_default=True, type=click.IntRange(4))
@click.option("--seed", default=1, show_default=True)
@click.option("--workers", default=2, show_default=True, type=click.IntRange(1))
@click.option(
    "--record",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Add each match to this file, and go on from those of these players that it holds.",
)
def main(
    first: str, second: str, matches: int, seed: int, workers: int, record: Path | None
) -> None:
    names = first, second
    play = partial(play_match, names, seed)
    play(-1)  # Compiles before anything is timed.
    earlier = recorded(record) if record and record.exists() else []
    results = [match for players, match in earlier if players == names][:matches]
    progress = tqdm(total=matches, initial=len(results), unit="match")
    with ProcessPoolExecutor(workers) as pool, progress:
        for result in pool.map(play, range(len(results), matches)):
            results.append(result)
            if record:
                _record(record, names, result)
            progress.set_postfix(won=sum(r.won for r in results), refresh=False)
            progress.update()
    click.echo(f"{first} against {second}")
    groups = {rules.value: [r for r in results if r.game.rules is rules] for rules in Rules}
    for label, group in {**groups, "both": results}.items():
        wins = sum(result.won for result in group)
        low, high = wilson(wins, len(group))
        rate = f"{wins / len(group):.1%} (95%: {low:.1%} to {high:.1%})"
        click.echo(f"{label:8} {wins}/{len(group)}  {rate}")
    median, slow = np.percentile([s for r in results for s in r.seconds], [50, 99]) * 1000
    click.echo(
        f"CPU for a move with a choice: median {median:.0f} ms, 99th percentile {slow:.0f} ms"
    )


if __name__ == "__main__":
    main()
