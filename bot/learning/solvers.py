"""Keeps each server's table of the daily puzzle, for those who solve it or look at it there."""

from collections.abc import Sequence

from bot.learning.attempts import Attempts, Key
from bot.players.directory import PlayerDirectory
from bot.store import preference_log, solver_log
from bot.store.database import Database
from bot.store.solver_log import Solver


class Solvers:
    def __init__(self, database: Database, directory: PlayerDirectory, attempts: Attempts) -> None:
        self._database, self._directory, self._attempts = database, directory, attempts

    async def note(self, user_id: int, guild_id: int | None) -> None:
        """Bring a player's lines up to date. With a streak, they join the table of `guild_id`."""
        progress = await self._attempts.progress(user_id)
        day = progress.today - (not progress.at(Key("day", progress.today)).solved)
        tries = len(progress.at(Key("day", day)).misses) + 1
        solver = Solver(user_id, day, tries, progress.streak)
        async with self._database.write(user_id) as connection:
            listed = (await preference_log.player(connection, user_id)).listed_as_solver
            joins = guild_id if listed and solver.streak else None
            if joins:
                await preference_log.register_server(connection, joins)
            await solver_log.save(connection, solver, joins)

    async def set_listed(self, user_id: int, listed: bool) -> None:
        """Take a player off every server's table and keep them off, or let them on again."""
        await self._directory.change_player(user_id, listed_as_solver=listed)
        if not listed:
            async with self._database.write(user_id) as connection:
                await solver_log.remove(connection, user_id)

    async def table(self, guild_id: int) -> list[Solver]:
        """Return those whose streak is alive: they solved today's puzzle, or still can."""
        async with self._database.read() as connection:
            return await solver_log.since(connection, guild_id, self._attempts.today - 1)

    async def servers_of(self, user_id: int) -> Sequence[int]:
        async with self._database.read() as connection:
            return await solver_log.servers_of(connection, user_id)
