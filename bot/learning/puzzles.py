"""The shipped puzzles. Each is a position with exactly one sure win."""

import json
import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from bot.ai.advice import Line
from bot.engine import notation
from bot.engine.moves import FaceDown, Move, Secret, VeiledPiles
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
_SHORT_VERBS = {
    "secret": "S",
    "trade-off": "D",
    "gift": "G",
    "competition": "C",
    "take": "T",
    "pile": "P",
}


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
    return Puzzle(
        view._replace(round_number=1 + later_round), notation.read_move(stored["solution"])
    )


def ending(view: View, line: Line) -> View:
    """Return the view after a line is played from it, to the round's end or part of the way."""
    moves = [move for _, move in view.log[: _moves_kept(view)]] + [*line.moves]
    if line.secret is not None:
        moves[moves.index(FaceDown(Action.SECRET))] = Secret(line.secret)
    after = played_on(view, line.draws, moves).view(view.seat)
    scorings = tuple(replace(end, number=view.round_number) for end in after.scorings)
    ply = view.ply - len(view.log) + len(moves)
    return after._replace(ply=ply, round_number=view.round_number, scorings=scorings)


def steps(view: View, line: Line) -> list[tuple[View, Move | None]]:
    """Return each of the viewer's positions in a whole line with its move, and then the end."""
    end, start, found = ending(view, line), _moves_kept(view), list[tuple[View, Move | None]]()
    for count, (seat, move) in enumerate(end.log[start:]):
        if seat is view.seat:
            assert isinstance(move, Move)
            found.append((ending(view, Line(line.moves[:count], line.draws, None)), move))
    return [*found, (end, None)]


def write_path(start: View, now: View) -> str:
    """Return what happened between two positions of a round, short enough for a control's id."""
    if now.ply == start.ply:
        return ""
    moves = (notation.write_move(move).split() for _, move in now.log[_moves_kept(start) :])
    short = "".join(_SHORT_VERBS[verb] + cards for verb, cards in moves)
    return f"~{notation.write_cards(now.own.received[len(start.own.received) :])}{short}"


def read_path(start: View, path: str) -> View:
    """Return the position that `write_path` wrote. Raises `Unreadable` or `IllegalMove`."""
    if not path:
        return start
    draws, *parts = re.split("([A-Z])", path.removeprefix("~"))
    verbs = {short: verb for verb, short in _SHORT_VERBS.items()}
    written = (f"{verbs.get(v)} {cards}" for v, cards in zip(parts[::2], parts[1::2], strict=True))
    now = ending(
        start, Line(tuple(map(notation.read_seen_move, written)), notation.read_cards(draws), None)
    )
    if not now.my_move:
        raise notation.Unreadable(path)
    return now


def _moves_kept(view: View) -> int:
    """Return how many moves of the log a line leaves alone. It gives veiled piles anew, in full."""
    return len(view.log) - isinstance(view.offer, VeiledPiles)


@cache
def _lines() -> list[str]:
    return PUZZLES.read_text(encoding="utf-8").splitlines()
