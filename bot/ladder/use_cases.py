"""Use cases of results: history, statistics, leaderboards, seasons, and who is playing."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.app.caller import Caller
from bot.app.views import Views
from bot.engine.pieces import Seat
from bot.ladder import store
from bot.ladder.archive import PODIUM, ladders_of, masked_results
from bot.ladder.ratings import rating_of
from bot.model import refusals
from bot.model.limits import LISTED_WHILE_IDLE
from bot.model.match import COMPUTER, DIRECT, SHARED, Status
from bot.model.match_view import MatchView, VisibleMatch
from bot.model.results import LevelRecord, Result, Rivalry, Standing, Title
from bot.players import directory
from bot.runtime.tasks import Clock
from bot.store import match_log
from bot.store.database import Connection, Database
from bot.tournaments import store as tournament_store

PAGE = 10
CHARTED = 50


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
    nickname: str | None
    titles: tuple[Title, ...]
    levels: Mapping[str, LevelRecord]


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


class Results:
    """A member's results on the shared ladder are their own: anyone else sees only the server's."""

    def __init__(self, database: Database, views: Views, clock: Clock) -> None:
        self._database, self._views, self._clock = database, views, clock

    async def history(
        self,
        caller: Caller,
        user_id: int,
        opponent_id: int | None = None,
        page: int = 1,
        before: int | None = None,
        after: int | None = None,
    ) -> History:
        """Return a page of a player's results in the caller's server, or outside one everywhere.

        The shared ladder is never included when filtering by opponent, since trying a suspect's
        name would identify a stranger.
        """
        own = _is_own(caller, user_id)
        guild_id = caller.server_id if own else caller.require_server()
        async with self._database.read() as connection:
            standings = await ladders_of(connection, guild_id, user_id, own and opponent_id is None)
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
            return await self.history(caller, user_id, opponent_id)
        results.sort(key=lambda result: -result.id)
        shown = results[:PAGE] if after is None else results[-PAGE:]
        results = await masked_results(self._database, user_id, shown)
        return History(user_id, opponent_id, results, total, min(page, pages(total)))

    async def stats(self, caller: Caller, user_id: int, shared: bool = False) -> Stats:
        own = _is_own(caller, user_id)
        guild_id = _ladder(caller, shared) if own else caller.require_server()
        async with self._database.read() as connection:
            standing = await store.standing(connection, guild_id, user_id)
            if guild_id == SHARED:  # Unrated play outside servers has no page of its own.
                direct = await store.standing(connection, DIRECT, user_id)
                totals = ("unrated", "computer_wins", "computer_losses")
                more = {name: getattr(standing, name) + getattr(direct, name) for name in totals}
                standing = replace(standing, **more)
            rivals = await store.rivals(connection, guild_id, user_id)
            if caller.user_id not in (rivalry.opponent_id for rivalry in rivals):
                rivals += await store.rivals(connection, guild_id, user_id, caller.user_id)
            recent = await store.history(
                connection, guild_id, user_id, CHARTED, rated_in_season=standing.season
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
            players = await store.rated_players(connection, guild_id, self._active_since)
        skills = [result.mu_before for result in recent[-1:]] + [r.mu for r in reversed(recent)]
        ratings = [rating_of(mu) for mu in skills]
        hidden = await _masks(
            self._database, guild_id, {user_id, *(met.opponent_id for met in rivals)}
        )
        rivals = [Rivalry(hidden.get(id_, id_), met, won) for id_, met, won in rivals]
        nickname = directory.name_of(hidden.get(user_id, user_id))
        return Stats(standing, rank, players, rivals, ratings, nickname, tuple(titles), levels)

    async def ratings_in(self, seen: MatchView) -> Sequence[int | None]:
        """Return a rated match's ratings by seat: as its result left them, or else as they are."""
        if not (match := seen.match).rated:
            return [None, None]
        if after := [rating_of(result.mu) for result in seen.results if result.rated]:
            return after
        whole = (await self._views.summary(match.id)).match
        players = [whole.player(seat) for seat in Seat]
        skills = await self._database.fetch(store.skills, match.guild_id, players)
        return [rating_of(skills.get(user_id)) for user_id in players]

    async def leaderboard(self, caller: Caller, page: int = 1, shared: bool = False) -> Leaderboard:
        guild_id, asker_id = _ladder(caller, shared), caller.user_id
        async with self._database.read() as connection:
            since = self._active_since
            players = await store.rated_players(connection, guild_id, since)
            page = min(max(page, 1), pages(players))
            standings = await store.leaders(connection, guild_id, (page - 1) * PAGE, PAGE, since)
            mine = await store.standing(connection, guild_id, asker_id)
            rank = await self._rank(connection, mine)
            season = await store.current_season(connection, guild_id)
        hidden = await _masks(self._database, guild_id, {s.user_id for s in standings} - {asker_id})
        standings = [replace(s, user_id=hidden.get(s.user_id, s.user_id)) for s in standings]
        return Leaderboard(standings, players, page, rank, guild_id == SHARED, season)

    async def past_season(self, caller: Caller, season: int, page: int = 1) -> Leaderboard:
        guild_id = caller.require_server()
        async with self._database.read() as connection:
            _, players = await store.final_ladder(connection, guild_id, season, 0, 0)
            page = min(max(page, 1), pages(players))
            final, _ = await store.final_ladder(
                connection, guild_id, season, (page - 1) * PAGE, PAGE
            )
        return Leaderboard(final, players, page, None, season=season, ended=True)

    async def end_season(self, caller: Caller, season: int) -> None:
        """End a season. Raises `SeasonAlreadyEnded` if `season` is no longer the current one."""
        guild_id = caller.require_admin()
        async with self._database.write(guild_id) as connection:
            if season != await store.current_season(connection, guild_id):
                raise refusals.SeasonAlreadyEnded(season)
            if await store.rerating_under_way(connection, guild_id):
                raise refusals.RatingsBeingRedone()
            if not await store.rated_players(connection, guild_id, self._active_since):
                raise refusals.NobodyRanked()
            await store.end_season(connection, guild_id, season, self._active_since)

    async def is_on_both_ladders(self, caller: Caller) -> bool:
        """Return whether the caller is in a server, and has also played across servers."""
        if not caller.server_id:
            return False
        return (await self._database.fetch(store.standing, SHARED, caller.user_id)).played > 0

    async def running(self, caller: Caller) -> list[VisibleMatch]:
        """Return each board of a running match in the caller's server, the latest move first."""
        guild_id = caller.require_server()
        running = await self._database.fetch(match_log.shown_in, guild_id, Status.RUNNING)
        return [
            await self._views.masked(match, side)
            for match in sorted(running, key=lambda match: -match.moved_at)
            for side, place in enumerate(match.places)
            if place.guild_id == guild_id
        ]

    @property
    def _active_since(self) -> float:
        return self._clock.now() - LISTED_WHILE_IDLE

    async def _rank(self, connection: Connection, standing: Standing) -> int | None:
        since = self._active_since
        if not standing.rated or (standing.rated_at or since) < since:
            return None
        return 1 + await store.rated_players(connection, standing.guild_id, since, standing)


async def _masks(database: Database, guild_id: int, user_ids: set[int]) -> directory.Masks:
    """Return the generated names that players go by on a ladder. Only the shared one has any."""
    return await directory.masks(database, user_ids if guild_id == SHARED else ())


def _is_own(caller: Caller, user_id: int) -> bool:
    if user_id == COMPUTER:
        raise refusals.ComputerHasNoRecord()
    return user_id == caller.user_id


def _ladder(caller: Caller, shared: bool) -> int:
    return SHARED if shared else caller.server_id or SHARED
