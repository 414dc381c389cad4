"""The study board: any line of moves from a finished match, judged by the coach.

Nothing here is stored. Callers have already been shown the match, by a key to it.
"""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from bot.ai.advice import Advice
from bot.ai.levels import Review
from bot.ai.worker import Step
from bot.engine.game import Game
from bot.engine.moves import Move
from bot.engine.pieces import Seat
from bot.engine.view import View
from bot.learning import puzzles
from bot.learning.study import OpenPosition, require_finished, steps_of_review
from bot.matches.computer import Computer
from bot.matches.reader import MatchReader
from bot.model import refusals
from bot.model.match_state import MatchState
from bot.model.match_view import VisibleMatch

MAX_LINE = 60
_AT_ONCE = 2
"""How many students' questions may be with the worker. The rest wait here, and fill no queue."""


class Turn(NamedTuple):
    view: View
    move: Move


class Reached(NamedTuple):
    position: OpenPosition
    view: View
    """The mover's, or a spectator's if nobody can move."""
    judged: Turn | None
    """The line's last move, or with no line the move that the match went on with."""


class Verdict(NamedTuple):
    view: View
    advice: Advice
    failure: View | None
    """If a sure win was missed, the end of a round in which the move does not win."""


class Student(NamedTuple):
    name: str
    """All who have one name share one turn."""
    has_left: Callable[[], bool]


class StudyBoard:
    def __init__(self, reader: MatchReader, computer: Computer) -> None:
        self._reader, self._worker = reader, computer.worker
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._places = asyncio.Semaphore(_AT_ONCE)

    async def positions(self, match: VisibleMatch) -> list[OpenPosition]:
        _, game = await self._finished(match)
        return [OpenPosition.of(position) for position in game.positions()]

    async def reach(self, match: VisibleMatch, ply: int, line: Sequence[Move]) -> Reached:
        """Play a line from the match's position after `ply` moves, with the match's own decks."""
        _, whole = await self._finished(match)
        if len(line) > MAX_LINE:
            raise refusals.LineTooLong(MAX_LINE)
        if not 0 <= ply <= whole.ply:
            raise refusals.NoSuchPly(whole.ply)
        *_, game = (position for position in whole.positions() if position.ply == ply)
        judged = Turn(game.view(game.mover), whole.moves[ply][1]) if ply < whole.ply else None
        for move in line:
            judged = Turn(game.view(game.mover), move)
            game = game.play(game.mover or Seat.FIRST, move)  # With no mover, the engine refuses.
            if game.needs_deal and len(game.rounds) < len(whole.rounds):
                game = game.deal(whole.rounds[len(game.rounds)].deck)
        return Reached(OpenPosition.of(game), game.view(game.mover), judged)

    async def advice(self, student: Student, view: View) -> Advice:
        advice: Advice = await self._ask(student, Step("ranking:advise", (view,)))
        return advice

    async def verdict(self, student: Student, turn: Turn) -> Verdict:
        view, move = turn
        advice, failure = await self._ask(student, Step("ranking:advise", (view, move))), None
        if advice.mistake and advice.best.sure:
            line = await self._ask(student, Step("solver:reply_to", (view, move)))
            failure = puzzles.ending(view, line)
        return Verdict(view, advice, failure)

    async def review(
        self, student: Student, match: VisibleMatch, seat: Seat, luck: bool = True
    ) -> Review:
        """Review a seat one position at a time, so that other questions come between."""
        state, _ = await self._finished(match)
        steps = steps_of_review(state, state.match.player(seat), luck)
        return Review.joined([await self._ask(student, step) for step in steps])

    async def _ask(self, student: Student, step: Step) -> Any:
        answers = self._worker.answers
        if step not in answers:
            async with self._turns.setdefault(student.name, asyncio.Lock()), self._places:
                if student.has_left():
                    raise asyncio.CancelledError
                if step not in answers:
                    answers[step] = await self._worker.ask(step)
        return answers[step]

    async def _finished(self, match: VisibleMatch) -> tuple[MatchState, Game]:
        state = await self._reader.get(match.id)
        return state, require_finished(state)
