"""The shipped puzzles. Each is a position with exactly one sure win."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

from bot.ai.advice import Line
from bot.engine.moves import FaceDown, Move, Secret, VeiledPiles
from bot.engine.notation import read_move
from bot.engine.pieces import Action
from bot.engine.position import played_on, read_view
from bot.engine.view import View

PUZZLES = Path(__file__).with_name("puzzles.jsonl")
GRADES = 7
WEEKS = 105
DAILY = GRADES * WEEKS
"""The number of daily puzzles. The file has them by week, Monday first, then as many extras."""
_A_MONDAY = 4
"""In days since 1970."""


class Puzzle(NamedTuple):
    view: View
    solution: Move


def index_of_day(day: int) -> int:
    return (day - _A_MONDAY) % DAILY


def extras(grade: int) -> range:
    """Return the indexes of a grade's non-daily puzzles. Grades go from 0 (Monday's) to 6."""
    return range(DAILY + grade, 2 * DAILY, GRADES)


def puzzle(index: int) -> Puzzle:
    stored = json.loads(_lines()[index])
    view = read_view(stored["view"])
    later_round = any(holder is not None for holder in view.favor)
    return Puzzle(view._replace(round_number=1 + later_round), read_move(stored["solution"]))


def ending(view: View, line: Line) -> View:
    """Return the view after the rest of the round has been played along `line`."""
    moves = [move for _, move in view.log if not isinstance(move, VeiledPiles)] + [*line.moves]
    moves[moves.index(FaceDown(Action.SECRET))] = Secret(line.secret)
    return played_on(view, line.draws, moves).view(view.seat)


@cache
def _lines() -> list[str]:
    return PUZZLES.read_text(encoding="utf-8").splitlines()
