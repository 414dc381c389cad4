"""Keeps the searches, and starts a match for two that fit."""

from collections.abc import Callable
from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.engine.pieces import Rules
from bot.finding import pairing
from bot.matches import quotas
from bot.matches.clock import Clock
from bot.matches.lifecycle import Terms
from bot.matches.limits import TIMINGS, Refusal
from bot.matches.ratings import points
from bot.matches.referee import Referee
from bot.matches.turn_clock import is_due
from bot.store import choices, ladder, searches
from bot.store.database import Database
from bot.store.rows import NO_SERVER, SHARED, Origin, Pace, Place, Search, Shard, Table


class Lobby(NamedTuple):
    search: Search
    others: dict[tuple[Rules, Pace], int]
    """How many it could reach are waiting, by their terms."""


class _Gone(Exception):
    """Carries the search that cannot be paired after all."""


class Finder:
    def __init__(self, database: Database, referee: Referee, clock: Clock) -> None:
        self._database, self._referee, self._clock = database, referee, clock
        self._subscribers: list[Callable[[Search], None]] = []

    def subscribe_to_expiries(self, subscriber: Callable[[Search], None]) -> None:
        self._subscribers.append(subscriber)

    async def search(
        self, user_id: int, place: Place, rules: Rules, pace: Pace, anywhere: bool
    ) -> Search:
        """Takes the place of the player's earlier search, and on the same terms keeps its wait."""
        now, ladders = self._clock.now(), (SHARED, place.guild_id)
        async with self._database.write() as connection:
            await quotas.require_room(
                connection, SHARED if anywhere else place.guild_id, user_id, now
            )
            old = await searches.of(connection, user_id)
            same = old and (old.rules, old.pace) == (rules, pace) and old.expires_at > now
            since, expiry = old.since if old and same else now, now + TIMINGS[pace].challenge
            ratings = [points((await ladder.standing(connection, g, user_id)).mu) for g in ladders]
            search = Search(user_id, place, rules, pace, anywhere, since, expiry, *ratings)
            if place.guild_id != NO_SERVER:
                await choices.enrol(connection, place.guild_id)
            await searches.save(connection, search, now + pairing.STEP)
        return search

    async def pair(self, search: Search) -> Table | None:
        """Two who search at the same moment each look after saving, so one sees the other."""
        now = self._clock.now()
        async with self._database.read() as connection:
            candidates = await searches.candidates(connection, search, now)
        for other in pairing.ranked(search, candidates, now):
            try:
                return await self._start(other, search)
            except _Gone as gone:
                if gone.args[0] is search:
                    break
            except Refusal:
                pass  # One of them is at a limit on that ladder.
        return None

    async def lobby(self, user_id: int) -> Lobby | None:
        async with self._database.read() as connection:
            search, now = await searches.of(connection, user_id), self._clock.now()
            if search is None or search.expires_at <= now:
                return None
            return Lobby(search, await searches.others(connection, search, now))

    async def cancel(self, user_id: int) -> bool:
        async with self._database.write() as connection:
            return await searches.remove(connection, user_id=user_id)

    async def unhouse(self, guild_id: int, channel_id: int | None = None) -> None:
        async with self._database.write() as connection:
            await searches.remove(connection, guild_id=guild_id, channel_id=channel_id)

    async def wake(self, shard: Shard) -> float | None:
        """The timer's source: widens searches, and ends them."""
        while True:
            async with self._database.read() as connection:
                found = await searches.next_to_wake(connection, shard)
            if found is None or not is_due(found[1], self._clock.now()):
                return found[1] if found else None
            await self._wake(found[0])

    async def _wake(self, search: Search) -> None:
        now = self._clock.now()
        if is_due(search.expires_at, now):
            async with self._database.write() as connection:
                expired = await searches.take(connection, search)
            for subscriber in self._subscribers if expired else ():
                subscriber(search)
        elif not await self.pair(search):
            async with self._database.write() as connection:
                await searches.put_off(connection, search, pairing.next_look(search, now))

    async def _start(self, first: Search, second: Search) -> Table:
        async def claim(connection: AsyncConnection, table: Table) -> None:
            # In one order for everyone, so that two processes cannot wait for each other.
            for search in sorted((first, second), key=lambda search: search.user_id):
                if not await searches.take(connection, search):
                    raise _Gone(search)
                await quotas.require_room(
                    connection, guild_id, search.user_id, table.match.moved_at, added=1
                )

        guild_id = pairing.ladder_of(first, second)
        together = first.place.channel_id == second.place.channel_id
        return await self._referee.start(
            guild_id,
            first.place.channel_id or 0,
            first.user_id,
            Terms(second.user_id, first.rules, first.pace),
            Origin.QUEUE,
            places=[first.place] if together else [first.place, second.place],
            claim=claim,
        )
