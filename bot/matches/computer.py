"""The computer opponent: it thinks in a worker process, and moves through the referee."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from random import Random
from typing import TypeVar

from bot.ai.levels import Level
from bot.ai.worker import Busy, Worker, WorkerLost
from bot.engine.moves import Move
from bot.matches import lifecycle
from bot.matches.referee import Referee
from bot.model import refusals
from bot.model.match import COMPUTER, Shard
from bot.model.match_state import MatchState
from bot.runtime.tasks import Background, log
from bot.store import match_log
from bot.store.formats import StoreError

T = TypeVar("T")


class Computer:
    def __init__(
        self, referee: Referee, background: Background, rng: Random, owns: Callable[[int], bool]
    ) -> None:
        """`owns` says whether this process serves a server."""
        self._database, self._referee, self._background = referee.database, referee, background
        self._rng, self._owns = rng, owns
        self.worker = Worker()
        self.thinking: set[int] = set()
        self._queues: dict[int, deque[MatchState]] = {}
        """Each member's matches that wait for the computer. Only the first is with the worker."""
        self._asked: set[tuple[int, str]] = set()

    async def catch_up(self, shard: Shard) -> None:
        for match_id in await self._database.fetch(match_log.against_computer, shard):
            with suppress(match_log.DamagedMatch):
                self.queue_if_its_turn(await self._referee.reader.get(match_id))

    def ask(
        self, user_id: int, question: Callable[[Worker], asyncio.Future[T]], kind: str = "question"
    ) -> asyncio.Future[T]:
        """Submit a request. Raises `StillThinking` if the member has one of this kind pending."""
        if (user_id, kind) in self._asked:
            raise refusals.StillThinking(kind)
        thought = question(self.worker)
        self._asked.add((user_id, kind))
        thought.add_done_callback(lambda _: self._asked.discard((user_id, kind)))
        return thought

    def queue_if_its_turn(self, state: MatchState) -> None:
        """Queue a match if it is the computer's turn. If no move results, its timer retries."""
        match, game = state.match, state.game
        if not game or lifecycle.mover_of(state) != COMPUTER or match.id in self.thinking:
            return
        if not self._owns(state.owner_id):
            return
        self.thinking.add(match.id)
        line = self._queues.setdefault(match.challenger_id, deque())
        line.append(state)
        if len(line) == 1:
            self._think(match.challenger_id)

    def _think(self, user_id: int) -> None:
        """Send the first of a member's queued matches to the back of the worker's queue.

        Each member has one move there at a time, so they take turns and none can fill or jump it.
        """
        line = self._queues[user_id]
        while line:
            match, game, _ = line[0]
            assert game is not None
            try:
                level, seed = Level(match.level or Level.NORMAL), self._rng.getrandbits(64)
                thought = self.worker.choose(game.view(game.mover), level, seed)
            except Exception as error:  # Left queued, it would block the member's other matches.
                if not isinstance(error, Busy):
                    log.exception("the computer could not be asked", match=match.id)
                self.thinking.discard(line.popleft().match.id)
            else:
                thought.add_done_callback(
                    lambda done: self._background.start(self._play(user_id, done))
                )
                return
        del self._queues[user_id]

    async def _play(self, user_id: int, thought: asyncio.Future[Move]) -> None:
        match, game, _ = self._queues[user_id].popleft()
        assert game is not None
        self._think(user_id)
        try:
            state = await self._referee.play(match.id, COMPUTER, thought.result(), game.ply)
        except (refusals.Refusal, WorkerLost, StoreError) as error:
            log.info("the computer's move was not played", match=match.id, cause=str(error))
            return
        finally:
            self.thinking.discard(match.id)
        self.queue_if_its_turn(state)
