"""Use cases of practising: the lesson and puzzles."""

import asyncio
from typing import NamedTuple

from bot.ai.advice import Line, essence
from bot.app.caller import Caller
from bot.app.study import Study
from bot.engine.moves import Move
from bot.engine.view import View
from bot.learning import lesson, puzzles
from bot.learning.attempts import Attempts, Key, Progress
from bot.matches.computer import Computer
from bot.model import refusals
from bot.players.directory import PlayerDirectory
from bot.runtime.clock import Clock


class Judgement(NamedTuple):
    progress: Progress
    refutation: Line | None
    """How the answer can fail, or None if it is a sure win."""


class Practice:
    """What the computer may have to think about is returned as a future, as in `Study`."""

    def __init__(
        self,
        directory: PlayerDirectory,
        attempts: Attempts,
        computer: Computer,
        study: Study,
        clock: Clock,
    ) -> None:
        self._directory, self._attempts, self._computer = directory, attempts, computer
        self._study, self._clock = study, clock

    async def lesson_under_way(self, caller: Caller, within: float = float("inf")) -> int | None:
        """Return the step of the caller's unfinished lesson, if reached `within` these seconds."""
        player = await self._directory.player(caller.user_id)
        lately = self._clock.now() - (player.lesson_at or 0) < within
        return player.lesson_step if lately and lesson.under_way(player.lesson_step) else None

    async def reach_lesson_step(self, caller: Caller, step: int) -> int:
        """Note that the caller has come to a step, and return the step to show."""
        step, now = min(max(step, lesson.WELCOME), lesson.STEPS), self._clock.now()
        await self._directory.change_player(caller.user_id, lesson_step=step, lesson_at=now)
        return step

    async def puzzle(self, caller: Caller, key: Key) -> View:
        """Return a puzzle's position. A later day's puzzle is refused."""
        if key.match_id:
            return (await self._study.own_position(caller, key.match_id, key.number))[0]
        if key.kind == "day" and key.number > self._attempts.today:
            raise refusals.NoSuchPosition()
        return puzzles.puzzle(key.place).view

    async def answer(self, caller: Caller, key: Key, move: Move) -> asyncio.Future[Judgement]:
        """Judge an answer to a puzzle, and record the attempt."""
        view, user_id = await self.puzzle(caller, key), caller.user_id
        right = not key.match_id and essence(move) == essence(puzzles.puzzle(key.place).solution)
        thought = None if right else self._computer.ask(user_id, lambda ai: ai.refute(view, move))

        async def judge() -> Judgement:
            line = await thought if thought else None
            return Judgement(await self._attempts.note(user_id, key, move, line is None), line)

        return asyncio.ensure_future(judge())

    async def solution(self, caller: Caller, key: Key) -> asyncio.Future[Move]:
        view, user_id = await self.puzzle(caller, key), caller.user_id
        thought = self._computer.ask(user_id, lambda ai: ai.advise(view)) if key.match_id else None

        async def solve() -> Move:
            return (await thought).best.move if thought else puzzles.puzzle(key.place).solution

        return asyncio.ensure_future(solve())
