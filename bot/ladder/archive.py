"""Finished matches: lists, records and exports of them."""

import asyncio
import gzip
import json
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from typing import Any, NamedTuple

from bot.engine.pieces import Seat
from bot.engine.record import write_record
from bot.ladder import store
from bot.model import refusals
from bot.model.limits import DAY
from bot.model.match import COMPUTER, DIRECT, LADDERS_OUTSIDE_SERVERS, SHARED, Match, Status
from bot.model.match_state import MatchState
from bot.model.results import Result, Standing
from bot.players import directory
from bot.runtime.tasks import Clock
from bot.store import match_log, places
from bot.store.database import Connection, Database
from bot.store.schema import matches
from bot.tournaments import store as tournament_store

PODIUM = 3
_COMPRESS_ABOVE = 8_000_000
_PAUSE_SECONDS = 0.003
"""The pause after each replay, or a move could wait for one in each of its many loop turns."""


class Archive:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database, self._clock = database, clock

    async def placings(self, user_id: int, guild_id: int | None) -> list[dict[str, Any]]:
        """Return a player's place in every season and tournament, for their data export."""
        async with self._database.read() as connection:
            ladders = await store.season_places_of(connection, user_id, guild_id)
            entries = await tournament_store.entries_of(connection, user_id, guild_id)
        return [
            *({"server": str(g), "season": t.season, "place": t.place} for g, t in ladders),
            *({"server": str(t.guild_id), "tournament": t.name, "place": p} for t, p in entries),
        ]

    async def latest(self, guild_id: int, status: Status, limit: int) -> list[Match]:
        return await self._database.fetch(match_log.in_server, guild_id, status, limit)

    async def latest_of(self, guild_id: int | None, user_id: int, limit: int) -> list[Result]:
        """Return a player's latest results. They include the shared ladder, so show nobody else."""
        results = []
        async with self._database.read() as connection:
            for standing in await ladders_of(connection, guild_id, user_id, shared=True):
                results += await store.history(connection, standing.guild_id, user_id, limit)
        return await masked_results(
            self._database, user_id, sorted(results, key=lambda result: -result.id)[:limit]
        )

    async def cancelled_lately(self, guild_id: int | None, user_id: int) -> list[Match]:
        """Return a player's matches that were cancelled in the last week.

        No history lists them, and their board may have been deleted with its channel.
        """
        since = self._clock.now() - 7 * DAY
        return await self._database.fetch(
            match_log.active_of, user_id, guild_id, Status.CANCELLED, since, LADDERS_OUTSIDE_SERVERS
        )

    async def numbered(self, guild_id: int, match_id: int) -> Match | None:
        return await self._database.fetch(match_log.numbered, guild_id, match_id)

    async def records(
        self,
        user_id: int | None = None,
        guild_id: int | None = None,
        skipped: Callable[[int], object] = id,
    ) -> AsyncIterator[dict[str, Any]]:
        """Yield the records of finished matches. A running match's record would reveal its deck.

        `skipped` is called with the id of each match that is too damaged to replay. With `user_id`,
        strangers are masked, and a server's records include cross-server matches played from it.
        """
        conditions = [matches.c.status == Status.FINISHED.value]
        if user_id is not None:
            conditions.append(
                (matches.c.challenger_id == user_id) | (matches.c.opponent_id == user_id)
            )
        if guild_id is not None:
            here = matches.c.guild_id == guild_id
            if user_id is not None:
                for player, host in zip(places.PLAYERS, places.HOSTS, strict=True):
                    here |= (player == user_id) & (host == guild_id)
            conditions.append(here)
        async for row, log in match_log.scan(self._database, *conditions):
            try:
                state = match_log.replayed(row, log)
            except match_log.DamagedMatch:
                skipped(row["id"])
                continue
            if user_id is not None and state.match.shared:
                hidden = await directory.masks(self._database, set(state.match.people) - {user_id})
                state = directory.masked(state, hidden)
            yield full_record(state)
            await asyncio.sleep(0)  # Replaying is CPU-bound, so let waiting moves run.


async def masked_results(database: Database, user_id: int, results: list[Result]) -> list[Result]:
    strangers = {result.opponent_id for result in results if result.guild_id == SHARED} - {user_id}
    hidden = await directory.masks(database, strangers)
    return [directory.masked_result(result, hidden) for result in results]


async def ladders_of(
    connection: Connection, guild_id: int | None, user_id: int, shared: bool
) -> list[Standing]:
    """Return a player's standings in one server or all, and if `shared` on the shared ladder."""
    return [
        standing
        for standing in await store.standings_of(connection, user_id)
        if (shared if standing.guild_id == SHARED else guild_id in (None, standing.guild_id))
    ]


def full_record(state: MatchState) -> dict[str, Any]:
    """Return a finished match's record, with who played it and when."""
    match, game = state.match, state.game
    assert game is not None and game.outcome is not None
    ids = [match.player(seat) for seat in Seat]
    names = [directory.name_of(user_id) for user_id in ids]
    tournament = {"id": match.tournament_id, "round": match.tournament_round}
    ladders = {SHARED: {"ladder": "shared"}, DIRECT: {}}
    return {
        **write_record(game),
        "match": match.id,
        **ladders.get(match.guild_id, {"server": str(match.guild_id)}),
        "players": [
            f"computer:{match.level}" if user == COMPUTER else str(user) if user > 0 else None
            for user in ids
        ],
        **({"names": names} if any(names) else {}),
        **({"tournament": tournament} if match.tournament_id else {}),
        "ended": datetime.fromtimestamp(match.moved_at, UTC).isoformat(timespec="seconds"),
    }


class Export(NamedTuple):
    """A file of match records, and the ids of the matches too damaged to include."""

    name: str
    content: bytes
    matches: int
    damaged: list[int]


class Exports:
    """Makes one export at a time. A member who is already in the queue gets `ExportUnderWay`."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._asking: set[int] = set()
        self._making = asyncio.Lock()

    async def of(self, user_id: int, guild_id: int | None) -> Export:
        damaged: list[int] = []
        lines = []
        async with self.turn(user_id):
            async for record in self._archive.records(user_id, guild_id, damaged.append):
                lines.append(f"{json.dumps(record)}\n".encode())
                await asyncio.sleep(_PAUSE_SECONDS)
            name, content = "hanamikoji-matches.jsonl", b"".join(lines)
            if len(content) > _COMPRESS_ABOVE:
                name, content = f"{name}.gz", await asyncio.to_thread(gzip.compress, content, 3)
        return Export(name, content, len(lines), damaged)

    @asynccontextmanager
    async def turn(self, user_id: int) -> AsyncIterator[None]:
        if user_id in self._asking:
            raise refusals.ExportUnderWay()
        self._asking.add(user_id)
        try:
            async with self._making:
                yield
        finally:
            self._asking.discard(user_id)
