"""Remembers which match was opened in each instance of the Activity, since a launch has no data."""

from bot.app.table_keys import TableKeys
from bot.matches.reader import MatchReader
from bot.model import refusals
from bot.model.limits import DAY
from bot.runtime.clock import Clock
from bot.store import launch_log
from bot.store.database import Database
from bot.store.launch_log import Launch


class Launches:
    def __init__(
        self, database: Database, reader: MatchReader, keys: TableKeys, clock: Clock
    ) -> None:
        self._database, self._reader, self._keys, self._clock = database, reader, keys, clock

    async def note(self, instance: str, user_id: int, match_id: int, beside_board: bool) -> None:
        """Pass `beside_board` if everyone who can join the instance can see the match's board."""
        now = self._clock.now()
        async with self._database.write() as connection:
            await launch_log.remove_before(connection, now - DAY)
            await launch_log.add(connection, Launch(instance, user_id, match_id, beside_board, now))

    async def is_known(self, instance: str) -> bool:
        return bool(await self._latest_first(instance))

    async def key_for(self, instance: str, user_id: int) -> str:
        """Return the key to someone's own match in an instance, or else to watch the latest."""
        launches = await self._latest_first(instance)
        for launch in sorted(launches, key=lambda launch: launch.user_id != user_id):
            match = (await self._reader.get(launch.match_id)).match
            if match.seat_of(user_id) is not None:
                return await self._keys.key(match, user_id)
            if launch.beside_board:
                return await self._keys.key(match.at(match.side_of(launch.user_id)))
        raise refusals.DeadKey()

    async def _latest_first(self, instance: str) -> list[Launch]:
        async with self._database.read() as connection:
            return await launch_log.latest_first(connection, instance)
