"""Finished matches: pages of history, statistics, the leaderboard and records."""

import asyncio
import math
from collections.abc import AsyncIterator, Callable
from datetime import UTC, datetime
from typing import Any, NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.engine.pieces import Seat
from bot.engine.record import write_record
from bot.matches.clock import Clock
from bot.matches.limits import DAY, LISTED_WHILE_IDLE
from bot.matches.ratings import points
from bot.store import ladder, match_log
from bot.store.database import Database
from bot.store.rows import COMPUTER, Match, Result, Rivalry, Standing, Status, Table
from bot.store.schema import matches

PAGE = 10
CHARTED = 50


class History(NamedTuple):
    user_id: int
    opponent_id: int | None
    results: list[Result]
    total: int
    page: int


class Stats(NamedTuple):
    standing: Standing
    rank: int | None
    players: int
    rivals: list[Rivalry]
    ratings: list[int]


class Leaderboard(NamedTuple):
    standings: list[Standing]
    players: int
    page: int
    my_rank: int | None


def pages(total: int) -> int:
    return max(1, math.ceil(total / PAGE))


class Archive:
    def __init__(self, database: Database, clock: Clock | None = None) -> None:
        """Without a clock, nobody leaves the leaderboard for being idle."""
        self._database, self._clock = database, clock

    async def history(
        self,
        guild_id: int,
        user_id: int,
        opponent_id: int | None = None,
        page: int = 1,
        before: int | None = None,
        after: int | None = None,
    ) -> History:
        async with self._database.read() as connection:
            results = await ladder.history(
                connection,
                guild_id,
                user_id,
                PAGE,
                opponent_id=opponent_id,
                before=before,
                after=after,
            )
            if opponent_id is None:
                total = (await ladder.standing(connection, guild_id, user_id)).played
            else:
                met = await ladder.rivals(connection, guild_id, user_id, opponent_id)
                total = sum(rivalry.played for rivalry in met)
        if not results and page > 1:
            return await self.history(guild_id, user_id, opponent_id)
        return History(user_id, opponent_id, results, total, min(page, pages(total)))

    async def stats(self, guild_id: int, user_id: int, asker_id: int) -> Stats:
        async with self._database.read() as connection:
            standing = await ladder.standing(connection, guild_id, user_id)
            rivals = await ladder.rivals(connection, guild_id, user_id)
            if asker_id not in (rivalry.opponent_id for rivalry in rivals):
                rivals += await ladder.rivals(connection, guild_id, user_id, asker_id)
            if not standing.rated:
                return Stats(standing, None, 0, rivals, [])
            recent = await ladder.history(connection, guild_id, user_id, CHARTED, rated_only=True)
            rank = await self._rank(connection, standing)
            players = await ladder.rated_players(connection, guild_id, None, self._active_since)
        skills = [result.mu_before for result in recent[-1:]] + [r.mu for r in reversed(recent)]
        ratings = [points(mu) for mu in skills]
        return Stats(standing, rank, players, rivals, ratings)

    async def leaderboard(self, guild_id: int, asker_id: int, page: int = 1) -> Leaderboard:
        async with self._database.read() as connection:
            since = self._active_since
            players = await ladder.rated_players(connection, guild_id, None, since)
            page = min(max(page, 1), pages(players))
            standings = await ladder.leaders(connection, guild_id, (page - 1) * PAGE, PAGE, since)
            mine = await ladder.standing(connection, guild_id, asker_id)
            rank = await self._rank(connection, mine)
        return Leaderboard(standings, players, page, rank)

    async def running(self, guild_id: int, limit: int) -> list[int]:
        return [match.id for match in await self.latest(guild_id, Status.RUNNING, limit)]

    async def latest(self, guild_id: int, status: Status, limit: int) -> list[Match]:
        async with self._database.read() as connection:
            return await match_log.in_server(connection, guild_id, status, limit)

    async def latest_of(self, guild_id: int, user_id: int, limit: int) -> list[Result]:
        async with self._database.read() as connection:
            return await ladder.history(connection, guild_id, user_id, limit)

    async def cancelled_lately(self, guild_id: int, user_id: int) -> list[Match]:
        """They are in no history, and their board may have gone with its channel."""
        since = self._clock.now() - 7 * DAY if self._clock else None
        async with self._database.read() as connection:
            return await match_log.active_of(connection, user_id, guild_id, Status.CANCELLED, since)

    async def numbered(self, guild_id: int, match_id: int) -> Match | None:
        async with self._database.read() as connection:
            return await match_log.numbered(connection, guild_id, match_id)

    async def records(
        self,
        user_id: int | None = None,
        guild_id: int | None = None,
        skipped: Callable[[int], object] = id,
    ) -> AsyncIterator[dict[str, Any]]:
        """Finished matches only: a running one's record would give its deck away.

        `skipped` is told the number of each that is too damaged to replay.
        """
        conditions = [matches.c.status == Status.FINISHED.value]
        if user_id is not None:
            conditions.append(
                (matches.c.challenger_id == user_id) | (matches.c.opponent_id == user_id)
            )
        if guild_id is not None:
            conditions.append(matches.c.guild_id == guild_id)
        async for row, log in match_log.scan(self._database, *conditions):
            try:
                yield full_record(match_log.replayed(row, log))
            except match_log.DamagedMatch:
                skipped(row["id"])
            await asyncio.sleep(0)  # Replaying is all processor, and moves must not wait for it.

    @property
    def _active_since(self) -> float:
        return self._clock.now() - LISTED_WHILE_IDLE if self._clock else 0

    async def _rank(self, connection: AsyncConnection, standing: Standing) -> int | None:
        since = self._active_since
        if not standing.rated or (standing.rated_at or since) < since:
            return None
        return 1 + await ladder.rated_players(connection, standing.guild_id, standing, since)


def full_record(table: Table) -> dict[str, Any]:
    """A finished match's record, with who played it and when."""
    match, game = table.match, table.game
    assert game is not None and game.outcome is not None
    ids = [match.player(seat) for seat in Seat]
    return {
        **write_record(game),
        "match": match.id,
        "server": str(match.guild_id),
        "players": [
            f"computer:{match.level}" if user == COMPUTER else str(user) if user > 0 else None
            for user in ids
        ],
        "ended": datetime.fromtimestamp(match.moved_at, UTC).isoformat(timespec="seconds"),
    }
