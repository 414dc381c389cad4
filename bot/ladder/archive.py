"""Finished matches: pages of history, statistics, the leaderboard and records."""

import asyncio
import gzip
import json
import math
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import UTC, datetime
from types import MappingProxyType
from typing import Any, NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.engine.pieces import Seat
from bot.engine.record import write_record
from bot.ladder import store
from bot.ladder.ratings import rating_of
from bot.model import refusals
from bot.model.limits import DAY, LISTED_WHILE_IDLE
from bot.model.match import COMPUTER, DIRECT, LADDERS_OUTSIDE_SERVERS, SHARED, Match, Status
from bot.model.match_state import MatchState
from bot.model.results import LevelRecord, Result, Rivalry, Standing
from bot.players import directory
from bot.runtime.tasks import Clock
from bot.store import match_log, places
from bot.store.database import Database
from bot.store.schema import matches
from bot.tournaments import store as tournament_store
from bot.tournaments.model import Title

PAGE = 10
CHARTED = 50
PODIUM = 3


class History(NamedTuple):
    """One page of a player's results."""

    user_id: int
    opponent_id: int | None
    results: list[Result]
    total: int
    page: int


class Stats(NamedTuple):
    """A player's statistics on one ladder."""

    standing: Standing
    rank: int | None
    players: int
    rivals: list[Rivalry]
    ratings: list[int]
    nickname: str | None = None
    titles: tuple[Title, ...] = ()
    levels: Mapping[str, LevelRecord] = MappingProxyType({})


class Leaderboard(NamedTuple):
    """One page of a current or final leaderboard."""

    standings: list[Standing]
    players: int
    page: int
    my_rank: int | None
    shared: bool = False
    season: int = 1
    ended: bool = False


def pages(total: int) -> int:
    return max(1, math.ceil(total / PAGE))


class Archive:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database, self._clock = database, clock

    async def history(
        self,
        guild_id: int | None,
        user_id: int,
        opponent_id: int | None = None,
        page: int = 1,
        before: int | None = None,
        after: int | None = None,
        own: bool = False,
    ) -> History:
        """Return a page of a player's results in one server, or with no `guild_id` everywhere.

        The shared ladder is included only in one's `own` history, and never when filtering by
        opponent, since trying a suspect's name would identify a stranger.
        """
        async with self._database.read() as connection:
            standings = await _ladders(connection, guild_id, user_id, own and opponent_id is None)
            results, total = list[Result](), 0
            for standing in standings:
                where = (connection, standing.guild_id, user_id)
                results += await store.history(
                    *where, PAGE, opponent_id=opponent_id, before=before, after=after
                )
                if opponent_id is None:
                    total += standing.played
                else:
                    total += sum(met.played for met in await store.rivals(*where, opponent_id))
        if not results and page > 1:
            return await self.history(guild_id, user_id, opponent_id, own=own)
        results.sort(key=lambda result: -result.id)
        results = await self._masked(user_id, results[:PAGE] if after is None else results[-PAGE:])
        return History(user_id, opponent_id, results, total, min(page, pages(total)))

    async def stats(self, guild_id: int, user_id: int, asker_id: int) -> Stats:
        async with self._database.read() as connection:
            standing = await store.standing(connection, guild_id, user_id)
            if guild_id == SHARED:  # Unrated play outside servers has no page of its own.
                direct = await store.standing(connection, DIRECT, user_id)
                totals = ("unrated", "computer_wins", "computer_losses")
                more = {name: getattr(standing, name) + getattr(direct, name) for name in totals}
                standing = replace(standing, **more)
            rivals = await store.rivals(connection, guild_id, user_id)
            if asker_id not in (rivalry.opponent_id for rivalry in rivals):
                rivals += await store.rivals(connection, guild_id, user_id, asker_id)
            recent = await store.history(
                connection, guild_id, user_id, CHARTED, rated_only=True, season=standing.season
            )
            titles = [
                title
                for _, title in await store.season_places_of(connection, user_id, guild_id)
                if title.place <= PODIUM
            ]
            titles += await tournament_store.titles(connection, guild_id, user_id, PODIUM)
            ladder = DIRECT if guild_id == SHARED else guild_id
            levels = await store.records_by_level(connection, ladder, user_id)
            rank = await self._rank(connection, standing)
            players = await store.rated_players(connection, guild_id, None, self._active_since)
        skills = [result.mu_before for result in recent[-1:]] + [r.mu for r in reversed(recent)]
        ratings = [rating_of(mu) for mu in skills]
        hidden = await self._masks(guild_id, {user_id, *(met.opponent_id for met in rivals)})
        rivals = [Rivalry(hidden.get(id_, id_), met, won) for id_, met, won in rivals]
        nickname = directory.name_of(hidden.get(user_id, user_id))
        return Stats(standing, rank, players, rivals, ratings, nickname, tuple(titles), levels)

    async def rating(self, guild_id: int, user_id: int) -> int:
        async with self._database.read() as connection:
            return rating_of((await store.standing(connection, guild_id, user_id)).mu)

    async def leaderboard(self, guild_id: int, asker_id: int, page: int = 1) -> Leaderboard:
        async with self._database.read() as connection:
            since = self._active_since
            players = await store.rated_players(connection, guild_id, None, since)
            page = min(max(page, 1), pages(players))
            standings = await store.leaders(connection, guild_id, (page - 1) * PAGE, PAGE, since)
            mine = await store.standing(connection, guild_id, asker_id)
            rank = await self._rank(connection, mine)
            season = await store.current_season(connection, guild_id)
        hidden = await self._masks(guild_id, {leader.user_id for leader in standings} - {asker_id})
        standings = [replace(s, user_id=hidden.get(s.user_id, s.user_id)) for s in standings]
        return Leaderboard(standings, players, page, rank, guild_id == SHARED, season)

    async def final_ladder(self, guild_id: int, season: int, page: int = 1) -> Leaderboard:
        async with self._database.read() as connection:
            _, players = await store.final_ladder(connection, guild_id, season, 0, 0)
            page = min(max(page, 1), pages(players))
            final, _ = await store.final_ladder(
                connection, guild_id, season, (page - 1) * PAGE, PAGE
            )
        return Leaderboard(final, players, page, None, season=season, ended=True)

    async def end_season(self, guild_id: int, season: int) -> None:
        """End a season. Raises `SeasonAlreadyEnded` if `season` is no longer the current one."""
        async with self._database.write(guild_id) as connection:
            if season != await store.current_season(connection, guild_id):
                raise refusals.SeasonAlreadyEnded(season)
            if await store.rerating_under_way(connection, guild_id):
                raise refusals.RatingsBeingRedone()
            if not await store.rated_players(connection, guild_id, None, self._active_since):
                raise refusals.NobodyRanked()
            await store.end_season(connection, guild_id, season, self._active_since)

    async def placings(self, user_id: int, guild_id: int | None) -> list[dict[str, Any]]:
        """Return a player's place in every season and tournament, for their data export."""
        async with self._database.read() as connection:
            ladders = await store.season_places_of(connection, user_id, guild_id)
            entries = await tournament_store.entries_of(connection, user_id, guild_id)
        return [
            *({"server": str(g), "season": t.season, "place": t.place} for g, t in ladders),
            *({"server": str(t.guild_id), "tournament": t.name, "place": p} for t, p in entries),
        ]

    async def plays_across_servers(self, user_id: int) -> bool:
        async with self._database.read() as connection:
            return (await store.standing(connection, SHARED, user_id)).played > 0

    async def latest(self, guild_id: int, status: Status, limit: int) -> list[Match]:
        async with self._database.read() as connection:
            return await match_log.in_server(connection, guild_id, status, limit)

    async def shown_in(self, guild_id: int, status: Status) -> list[Match]:
        async with self._database.read() as connection:
            return await match_log.shown_in(connection, guild_id, status)

    async def latest_of(self, guild_id: int | None, user_id: int, limit: int) -> list[Result]:
        """Return a player's latest results. They include the shared ladder, so show nobody else."""
        results = []
        async with self._database.read() as connection:
            for standing in await _ladders(connection, guild_id, user_id, shared=True):
                results += await store.history(connection, standing.guild_id, user_id, limit)
        return await self._masked(user_id, sorted(results, key=lambda result: -result.id)[:limit])

    async def cancelled_lately(self, guild_id: int | None, user_id: int) -> list[Match]:
        """Return a player's matches that were cancelled in the last week.

        No history lists them, and their board may have been deleted with its channel.
        """
        since = self._clock.now() - 7 * DAY
        async with self._database.read() as connection:
            return await match_log.active_of(
                connection, user_id, guild_id, Status.CANCELLED, since, LADDERS_OUTSIDE_SERVERS
            )

    async def numbered(self, guild_id: int, match_id: int) -> Match | None:
        async with self._database.read() as connection:
            return await match_log.numbered(connection, guild_id, match_id)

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
                hidden = await self._masks(SHARED, set(state.match.people) - {user_id})
                state = directory.masked(state, hidden)
            yield full_record(state)
            await asyncio.sleep(0)  # Replaying is CPU-bound, so let waiting moves run.

    @property
    def _active_since(self) -> float:
        return self._clock.now() - LISTED_WHILE_IDLE

    async def _masks(self, guild_id: int, user_ids: set[int]) -> directory.Masks:
        return await directory.masks(self._database, user_ids if guild_id == SHARED else ())

    async def _masked(self, user_id: int, results: list[Result]) -> list[Result]:
        hidden = await self._masks(SHARED, directory.unknown_to(user_id, results))
        return [directory.masked_result(result, hidden) for result in results]

    async def _rank(self, connection: AsyncConnection, standing: Standing) -> int | None:
        since = self._active_since
        if not standing.rated or (standing.rated_at or since) < since:
            return None
        return 1 + await store.rated_players(connection, standing.guild_id, standing, since)


async def _ladders(
    connection: AsyncConnection, guild_id: int | None, user_id: int, shared: bool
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


_COMPRESS_ABOVE = 8_000_000
_PAUSE_SECONDS = 0.003
"""The pause after each replay, or a move could wait for one in each of its many loop turns."""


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
        async with self.turn(user_id):
            return await self._make(user_id, guild_id)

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

    async def _make(self, user_id: int, guild_id: int | None) -> Export:
        damaged: list[int] = []
        lines = []
        async for record in self._archive.records(user_id, guild_id, damaged.append):
            lines.append(f"{json.dumps(record)}\n".encode())
            await asyncio.sleep(_PAUSE_SECONDS)
        name, content = "hanamikoji-matches.jsonl", b"".join(lines)
        if len(content) > _COMPRESS_ABOVE:
            name, content = f"{name}.gz", await asyncio.to_thread(gzip.compress, content, 3)
        return Export(name, content, len(lines), damaged)
