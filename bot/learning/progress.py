"""A player's accuracy over their latest matches, and the kind of decision that costs them most.

It is the player's own: no use case here takes anyone's id but the caller's.
"""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from statistics import fmean, variance
from typing import NamedTuple

from bot.ai.levels import Decision, Judged, Level, accuracy
from bot.ai.worker import Busy, Positions
from bot.app.caller import Caller
from bot.ladder.archive import Archive
from bot.learning import store
from bot.learning.study import positions_of
from bot.matches.computer import Computer
from bot.matches.reader import MatchReader
from bot.model import refusals
from bot.store.database import Database
from bot.store.match_log import DamagedMatch

LATEST, _AT_ONCE = 30, 10
_LEAST_MOVES = 4
"""A match in which the player moved less often than this says too little to count."""
_LEAST_CHOICES, _STANDARD_ERRORS, _LEAST_GAP = 8, 3, 0.02
_WORTH_PRACTISING = 0.04


class Form(NamedTuple):
    matches: Judged
    """The choices in each match that has been judged, by its number, the oldest first."""
    unjudged: Sequence[int]

    @property
    def accuracies(self) -> list[float]:
        return [accuracy(choices) for choices in self.matches.values() if choices]

    @property
    def weakness(self) -> Decision | None:
        """The kind that gives away most in a choice, if it stands out from the rest by far."""
        made = [choice for choices in self.matches.values() for choice in choices]
        gaps = {}
        for kind in Decision:
            own, rest = ([c.cost for c in made if (c.kind is kind) is it] for it in (True, False))
            if min(len(own), len(rest)) >= _LEAST_CHOICES and self.mistakes(kind):
                gap = fmean(own) - fmean(rest)
                noise = (variance(own) / len(own) + variance(rest) / len(rest)) ** 0.5
                gaps[kind] = gap if gap > max(_STANDARD_ERRORS * noise, _LEAST_GAP) else 0
        return max(filter(gaps.get, gaps), key=gaps.__getitem__, default=None)

    def mistakes(self, kind: Decision) -> list[tuple[int, int]]:
        """Return the match and ply of each costly choice of a kind, the latest match first."""
        return [
            (match_id, choice.ply)
            for match_id, choices in reversed(list(self.matches.items()))
            for choice in choices
            if choice.kind is kind and choice.cost >= _WORTH_PRACTISING
        ]


class Forms:
    def __init__(
        self, database: Database, reader: MatchReader, archive: Archive, computer: Computer
    ) -> None:
        self._database, self._reader = database, reader
        self._archive, self._computer = archive, computer

    async def form(self, caller: Caller) -> Form:
        results = await self._archive.latest_of(caller.server_id, caller.user_id, LATEST)
        numbers = [result.match_id for result in reversed(results)]
        judged = await self._database.fetch(store.choices_of, caller.user_id, numbers)
        known = {number: judged[number] for number in numbers if number in judged}
        return Form(known, [number for number in numbers if number not in judged])

    async def judge(self, caller: Caller, form: Form) -> asyncio.Future[Judged] | None:
        """Judge the latest of the rest, when the computer is free. Pass the answer to `save`."""
        with suppress(refusals.Refusal, Busy):  # The next look tries again.
            self._computer.worker.require(Level.MASTER)
            asked: dict[int, Positions] = {}
            for number in reversed(form.unjudged):
                if made := await self._moves_that_count(caller, number):
                    asked[number] = made
                else:
                    await self.save(caller, {number: []})
                if len(asked) == _AT_ONCE:
                    break
            if asked:
                return self._computer.ask(caller.user_id, lambda ai: ai.choices(asked), "accuracy")
        return None

    async def _moves_that_count(self, caller: Caller, match_id: int) -> Positions:
        with suppress(refusals.Refusal, DamagedMatch):
            seen = positions_of(await self._reader.get(match_id, fresh=True), caller.user_id)
            if len(made := [(view, move) for view, move in seen if move]) >= _LEAST_MOVES:
                return made
        return []

    async def save(self, caller: Caller, judged: Judged) -> None:
        for number, choices in judged.items():
            await self._database.commit_under(
                caller.user_id, store.save_choices, caller.user_id, number, choices
            )

    async def next_mistake(
        self, caller: Caller, kind: Decision, after: tuple[int, int]
    ) -> tuple[int, int]:
        """Return the match and ply of the caller's next mistake of a kind, to try again."""
        mistakes = (await self.form(caller)).mistakes(kind)
        if not (rest := mistakes[mistakes.index(after) + 1 :] if after in mistakes else mistakes):
            raise refusals.NoMistakeLeft()
        return rest[0]

    async def exported(self, user_id: int, guild_id: int | None) -> list[dict[str, object]]:
        judged = await self._database.fetch(store.choices_of, user_id, guild_id=guild_id)
        return [
            {"match": number, "accuracy": accuracy(made), "choices": [c._asdict() for c in made]}
            for number, made in judged.items()
            if made
        ]
