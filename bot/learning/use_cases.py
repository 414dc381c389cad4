"""Use cases of practising: the lesson and puzzles."""

import asyncio
from dataclasses import dataclass
from typing import NamedTuple

from bot.ai.advice import Line
from bot.app.caller import Caller
from bot.engine.moves import Move
from bot.engine.pieces import Rules
from bot.engine.view import View
from bot.learning import lesson, puzzles
from bot.learning.attempts import Attempts, Key, Progress, Solvers, is_over
from bot.learning.study import Study
from bot.matches.computer import Computer
from bot.model import refusals
from bot.players.directory import PlayerDirectory
from bot.runtime.tasks import Clock

WARM_UPS = 3


class Reply(NamedTuple):
    """What came of a move in a puzzle."""

    position: View
    """The player's next choice, or else the round's end."""
    line: Line
    progress: Progress

    @property
    def refuted(self) -> bool:
        return bool(self.position.scorings) and not self.won

    @property
    def won(self) -> bool:
        outcome = self.position.outcome
        return outcome is not None and outcome.winner is self.position.seat


@dataclass
class Practice:
    """What the computer may have to think about is returned as a future, as in `Study`."""

    _directory: PlayerDirectory
    _attempts: Attempts
    _solvers: Solvers
    _computer: Computer
    _study: Study
    _clock: Clock

    async def lesson_under_way(self, caller: Caller, within: float = float("inf")) -> int | None:
        """Return the step of the caller's unfinished lesson, if reached `within` these seconds."""
        player = await self._directory.player(caller.user_id)
        lately = self._clock.now() - (player.lesson_at or 0) < within
        under_way = lesson.WELCOME < player.lesson_step < lesson.STEPS
        return player.lesson_step if lately and under_way else None

    async def reach_lesson_step(self, caller: Caller, step: int) -> int:
        """Note that the caller has come to a step, and return the step to show.

        An old message cannot take them back. Only a finished lesson can begin again.
        """
        step, now = min(max(step, lesson.WELCOME), lesson.STEPS), self._clock.now()
        reached = (await self._directory.player(caller.user_id)).lesson_step
        if (reached, step) != (lesson.STEPS, lesson.FIRST_MOVE):
            step = max(step, reached)
        await self._directory.change_player(caller.user_id, lesson_step=step, lesson_at=now)
        return step

    async def warm_up(self, caller: Caller) -> Key | None:
        """Return an easy puzzle under the lesson's rules, for a learner who has tried few."""
        progress = await self._attempts.progress(caller.user_id)
        tried = sum(map(is_over, progress.attempts.values()))
        if tried >= WARM_UPS or not (await self._directory.player(caller.user_id)).lesson_step:
            return None
        easy = (
            index for index in puzzles.extras(0) if puzzles.puzzle(index).view.rules is Rules.VEILED
        )
        return next(key for n in easy if not is_over(progress.at(key := Key("extra", n))))

    async def puzzle(self, caller: Caller, key: Key) -> View:
        """Return a puzzle's position. A later day's puzzle is refused."""
        if key.match_id:
            return (await self._study.own_position(caller, key.match_id, key.number))[0]
        if key.kind == "day" and key.number > self._attempts.today:
            raise refusals.NoSuchPosition()
        return puzzles.puzzle(key.place).view

    async def play(self, caller: Caller, key: Key, view: View, move: Move) -> asyncio.Future[Reply]:
        """Make a move at a position of a puzzle. A wrong one costs a try, and the win solves it."""
        user_id, moves_in = caller.user_id, view.ply - (await self.puzzle(caller, key)).ply
        thought = self._computer.ask(user_id, lambda ai: ai.reply_to(view, move))

        async def judge() -> Reply:
            line = await thought
            reply = Reply(puzzles.ending(view, line), line, await self._attempts.progress(user_id))
            if not (reply.won or reply.refuted):
                return reply
            progress = await self._attempts.note(user_id, key, move, reply.won, moves_in)
            if key.kind == "day" and is_over(progress.at(key)):
                await self._solvers.note(user_id, caller.server_id)
            return reply._replace(progress=progress)

        return asyncio.ensure_future(judge())

    async def winning_line(self, caller: Caller, key: Key) -> asyncio.Future[Line | None]:
        """Return how a puzzle is won, once the caller has solved it or has no try left."""
        if not is_over((await self._attempts.progress(caller.user_id)).at(key)):
            raise refusals.NoSuchPosition()
        return await self._study.winning_line(caller, await self.puzzle(caller, key))

    async def solution(self, caller: Caller, key: Key) -> asyncio.Future[Move]:
        view, user_id = await self.puzzle(caller, key), caller.user_id
        thought = (
            self._computer.ask(user_id, lambda ai: ai.sure_wins(view)) if key.match_id else None
        )

        async def solve() -> Move:
            wins = await thought if thought else [puzzles.puzzle(key.place).solution]
            if not wins:
                raise refusals.NoSuchPosition()
            return wins[0]

        return asyncio.ensure_future(solve())
