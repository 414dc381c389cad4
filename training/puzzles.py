"""Makes bot/learning/puzzles.jsonl: positions from self-play that have exactly one sure win."""

import json
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

import click
from tqdm import tqdm

from bot.ai import network
from bot.ai.advice import essence
from bot.ai.instinct import weigh_moves
from bot.ai.packing import seen_table, unpack_move
from bot.ai.solver import EXACT_FROM_TURN, sure_wins
from bot.engine.moves import Move
from bot.engine.notation import write_move
from bot.engine.pieces import Rules
from bot.engine.position import write_view
from bot.engine.view import View, legal_moves
from bot.learning.puzzles import DAILY, GRADES, PUZZLES
from training.arena import play_match

FEWEST_MOVES = 6
_BATCH = 1000


class Found(NamedTuple):
    difficulty: float
    rules: Rules
    line: str


def difficulty(view: View, solution: Move) -> float:
    """More for each turn to see through, each move to rule out, and each that tempts instinct."""
    net, work = network.load(), network.workspace()
    size = weigh_moves(net, work, seen_table(view))
    moves = (essence(unpack_move(move)) for move in work.moves[:size].tolist())
    worths = dict(zip(moves, work.worths.tolist(), strict=False))
    tempting = sum(worth > worths[essence(solution)] - 0.1 for worth in worths.values())
    return 3 * (tempting - 1) + size / 4 - 2 * view.turn


def found_in(seed: int, index: int) -> Found | None:
    """At most one a match. The arena plays each deal twice in a row, and this takes the first."""
    for position in play_match(("normal", "easy"), seed, 2 * index).game.positions():
        view = position.view(position.mover)
        if view.turn < EXACT_FROM_TURN or len(set(map(essence, legal_moves(view)))) < FEWEST_MOVES:
            continue
        if len(set(map(essence, sure := sure_wins(view)))) == 1:
            line = json.dumps({"view": write_view(view), "solution": write_move(sure[0])})
            return Found(difficulty(view, sure[0]), view.rules, line)
    return None


def in_weeks(found: list[Found], rng: Random) -> list[str]:
    """Each week has one of each seventh by difficulty, the easiest first."""
    found, size = sorted(found), len(found) // GRADES
    grades = [rng.sample(found[start : start + size], size) for start in range(0, len(found), size)]
    return [puzzle.line for week in zip(*grades, strict=True) for puzzle in week]


@click.command()
@click.option("--seed", default=1, show_default=True)
@click.option("--workers", default=2, show_default=True, type=click.IntRange(1))
@click.option("--out", default=PUZZLES, type=click.Path(dir_okay=False, path_type=Path))
def main(seed: int, workers: int, out: Path) -> None:
    """Find and grade the puzzles, half under each rule set."""
    found: dict[Rules, list[Found]] = {rules: [] for rules in Rules}
    with ProcessPoolExecutor(workers) as pool, tqdm(total=2 * DAILY, mininterval=10) as progress:
        played = 0
        while any(len(kept) < DAILY for kept in found.values()):
            indexes, played = range(played, played + _BATCH), played + _BATCH
            for puzzle in pool.map(partial(found_in, seed), indexes, chunksize=50):
                if puzzle and len(found[puzzle.rules]) < DAILY:
                    found[puzzle.rules].append(puzzle)
                    progress.update()
    lines = in_weeks([puzzle for kept in found.values() for puzzle in kept], Random(seed))
    out.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


if __name__ == "__main__":
    main()
