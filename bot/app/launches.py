"""Remembers which match was opened in each instance of the Activity, since a launch has no data."""

from typing import NamedTuple

from sqlalchemy import desc

from bot.app.caller import Caller
from bot.app.table_keys import TableKeys
from bot.app.views import Views
from bot.matches.referee import Referee
from bot.model.limits import DAY
from bot.model.match import Match, Status
from bot.store.database import rows_as, upsert
from bot.store.schema import launches


class Launch(NamedTuple):
    instance: str
    user_id: int
    match_id: int
    beside_board: bool
    launched_at: float


class Launches:
    def __init__(self, referee: Referee, views: Views, keys: TableKeys) -> None:
        self._database, self._reader, self._clock = referee.database, referee.reader, referee.clock
        self._views, self._keys = views, keys

    async def note(self, instance: str, user_id: int, match_id: int, beside_board: bool) -> None:
        """Pass `beside_board` if everyone who can join the instance can see the match's board."""
        now = self._clock.now()
        launch = Launch(instance, user_id, match_id, beside_board, now)
        async with self._database.write() as connection:
            await connection.execute(launches.delete().where(launches.c.launched_at < now - DAY))
            await upsert(connection, launches, launch._asdict())

    async def is_known(self, instance: str) -> bool:
        return bool(await self._latest_first(instance))

    async def key_for(self, instance: str, caller: Caller) -> str | None:
        """Return the key to the table that someone has most likely come for, if there is any.

        A running match comes before an ended one, and one that was opened in the instance before
        their others. Discord's own Launch button opens an instance with no match noted.
        """
        user_id, matches = caller.user_id, list[Match]()
        launches = await self._latest_first(instance)
        for launch in sorted(launches, key=lambda launch: launch.user_id != user_id):
            match = (await self._reader.get(launch.match_id)).match
            player = None if match.seat_of(user_id) is None else user_id
            if player or launch.beside_board:
                side = match.side_of(player or launch.user_id)
                matches.append(await self._views.sequel(match.id, side, player) or match.at(side))
        own = await self._views.of_caller(caller, Status.RUNNING)
        own.sort(key=lambda seen: (seen.mover_id != user_id, seen.match.deadline or 0))
        matches += [seen.match for seen in own]
        best = min(matches, key=lambda match: not match.active, default=None)
        return await self._keys.key(best, user_id) if best else None

    async def _latest_first(self, instance: str) -> list[Launch]:
        query = launches.select().filter_by(instance=instance).order_by(desc("launched_at"))
        return await self._database.fetch(rows_as, Launch, query)
