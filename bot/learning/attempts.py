"""Each player's progress with puzzles, and each server's table of the daily one."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.ai.advice import essence
from bot.engine.moves import Move
from bot.engine.notation import Unreadable, read_move, write_move
from bot.learning import puzzles, store
from bot.model.limits import DAY
from bot.players import store as player_store
from bot.players.directory import PlayerDirectory
from bot.runtime.tasks import Clock
from bot.store.database import Database

TRIES = 3
_FIRST_LEVEL = 1


class Key(NamedTuple):
    """Identifies a puzzle: a daily one by day, an extra by index, or one's own by match and ply."""

    kind: str
    number: int
    match_id: int | None = None

    @classmethod
    def read(cls, text: str) -> "Key":
        if not (found := re.fullmatch("(day|extra|own([1-9][0-9]{0,17})-)([0-9]{1,9})", text)):
            raise Unreadable(text)
        key = cls("own" if found[2] else found[1], int(found[3]), int(found[2] or 0) or None)
        if key.kind == "extra" and not puzzles.DAILY <= key.number < 2 * puzzles.DAILY:
            raise Unreadable(text)
        return key

    def __str__(self) -> str:
        return f"own{self.match_id}-{self.number}" if self.match_id else f"{self.kind}{self.number}"

    @property
    def place(self) -> int:
        return puzzles.index_of_day(self.number) if self.kind == "day" else self.number

    @property
    def grade(self) -> int:
        return self.place % puzzles.GRADES


class Progress(NamedTuple):
    attempts: Mapping[str, store.Attempt]
    today: int

    def at(self, key: Key) -> store.Attempt:
        return self.attempts.get(str(key), store.Attempt(str(key), match_id=key.match_id))

    @property
    def streak(self) -> int:
        """Daily puzzles solved in a row. Each may be solved a day late, to suit every time zone."""

        def counts(day: int) -> bool:
            attempt = self.at(Key("day", day))
            return attempt.solved and attempt.tried_at < (day + 2) * DAY

        if is_over(self.at(Key("day", self.today))) and not counts(self.today):
            return 0
        day = last = next((day for day in (self.today, self.today - 1) if counts(day)), self.today)
        while counts(day):
            day -= 1
        return last - day

    @property
    def level(self) -> int:
        """The player's grade: up for a first-try solve at or above it, down for a failure."""
        level = _FIRST_LEVEL
        for attempt in self.attempts.values():
            if attempt.match_id is None and is_over(attempt):
                level += not attempt.misses and Key.read(attempt.puzzle).grade >= level
                level = min(max(level - (not attempt.solved), 0), puzzles.GRADES - 1)
        return level

    @property
    def wants_own(self) -> bool:
        """Whether a puzzle from their own matches is next. These alternate with shipped ones."""
        latest = next(reversed(list(self.attempts.values())), None)
        return latest is None or latest.match_id is None

    def next_extra(self) -> Key | None:
        level = self.level
        for grade in sorted(range(puzzles.GRADES), key=lambda grade: abs(grade - level)):
            for index in puzzles.extras(grade):
                if not is_over(self.at(key := Key("extra", index))):
                    return key
        return None


def is_over(attempt: store.Attempt) -> bool:
    return attempt.solved or len(attempt.misses) >= TRIES


class Attempts:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database, self._clock = database, clock

    @property
    def today(self) -> int:
        """The current day, in days since 1970 (UTC)."""
        return int(self._clock.now() // DAY)

    async def progress(self, user_id: int) -> Progress:
        return Progress(await self._database.fetch(store.attempts_of, user_id), self.today)

    async def note(
        self, user_id: int, key: Key, move: Move, right: bool, moves_in: int = 0
    ) -> Progress:
        """Record a win or a wrong move, made `moves_in` moves after the puzzle's start.

        Returns the progress. Repeating a wrong move at the same point costs no try.
        """
        written = write_move(move) + (f"@{moves_in}" if moves_in else "")
        async with self._database.write(user_id) as connection:
            found = await store.attempts_of(connection, user_id)
            attempt = Progress(found, self.today).at(key)
            repeated = _miss(written) in map(_miss, attempt.misses)
            if not is_over(attempt) and (right or not repeated):
                misses = attempt.misses if right else (*attempt.misses, written)
                attempt = attempt._replace(misses=misses, solved=right, tried_at=self._clock.now())
                await store.save_attempt(connection, user_id, attempt)
        return Progress(found | {attempt.puzzle: attempt}, self.today)


def _miss(written: str) -> tuple[object, str]:
    move, _, moves_in = written.partition("@")
    return essence(read_move(move)), moves_in


class Solvers:
    def __init__(self, database: Database, directory: PlayerDirectory, attempts: Attempts) -> None:
        self._database, self._directory, self._attempts = database, directory, attempts

    async def note(self, user_id: int, guild_id: int | None) -> None:
        """Bring a player's lines up to date. With a streak, they join the table of `guild_id`."""
        progress = await self._attempts.progress(user_id)
        day = progress.today - (not progress.at(Key("day", progress.today)).solved)
        tries = len(progress.at(Key("day", day)).misses) + 1
        solver = store.Solver(user_id, day, tries, progress.streak)
        async with self._database.write(user_id) as connection:
            listed = (await player_store.player(connection, user_id)).listed_as_solver
            joins = guild_id if listed and solver.streak else None
            if joins:
                await player_store.register_server(connection, joins)
            await store.save_solver(connection, solver, joins)

    async def set_listed(self, user_id: int, listed: bool) -> None:
        """Take a player off every server's table and keep them off, or let them on again."""
        await self._directory.change_player(user_id, listed_as_solver=listed)
        if not listed:
            await self._database.commit_under(user_id, store.remove_solver, user_id)

    async def table(self, guild_id: int) -> list[store.Solver]:
        """Return those whose streak is alive: they solved today's puzzle, or still can."""
        return await self._database.fetch(store.solvers_since, guild_id, self._attempts.today - 1)

    async def servers_of(self, user_id: int) -> Sequence[int]:
        return await self._database.fetch(store.servers_of, user_id)
