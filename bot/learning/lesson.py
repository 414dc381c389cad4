"""The lesson's one round. Both sides follow a script, so only the learner's step is stored."""

import json
from functools import cache
from pathlib import Path

from bot.ai.advice import essence
from bot.engine.game import Game
from bot.engine.moves import Move
from bot.engine.notation import read_move
from bot.engine.pieces import Seat
from bot.engine.record import read_record
from bot.engine.view import View

_ROUND = Path(__file__).with_name("lesson.json")
GOOD_MOVES = Path(__file__).with_name("lesson_good_moves.json")
"""For each ply, the moves that the coach finds as good. `training.lesson` writes it."""
PLIES = (0, 2, 4, 5, 8, 9)
"""The plies at which the learner moves: one step each, between the welcome and the last two."""
WELCOME, FIRST_MOVE = 1, 2
SCORING = FIRST_MOVE + len(PLIES)
STEPS = SCORING + 1


def view_at(step: int) -> View:
    ply = PLIES[step - FIRST_MOVE] if step < SCORING else -1
    return list(_game().positions())[ply].view(Seat.FIRST)


def wanted(view: View) -> Move:
    return _game().moves[view.ply][1]


def good_moves(view: View) -> list[Move]:
    """Return the move that is taught, and those that are as good."""
    return [*map(read_move, json.loads(GOOD_MOVES.read_text(encoding="utf-8"))[str(view.ply)])]


def is_right(view: View, move: Move) -> bool:
    return essence(move) in map(essence, good_moves(view))


@cache
def _game() -> Game:
    return read_record(json.loads(_ROUND.read_text(encoding="utf-8")))
