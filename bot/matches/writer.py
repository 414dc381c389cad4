"""Saves each change to a match in one transaction, and then tells the subscribers."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from weakref import WeakValueDictionary

from bot.engine.moves import IllegalMove
from bot.ladder import ratings
from bot.matches import lifecycle
from bot.matches.reader import MatchReader
from bot.model import refusals
from bot.model.limits import MAX_FREE_EXITS_A_DAY
from bot.model.match import LADDERS_OUTSIDE_SERVERS, NO_SERVER, Match, Status
from bot.model.match_state import MatchState
from bot.model.match_view import MatchSummary
from bot.players import quotas
from bot.players import store as player_store
from bot.runtime import metrics
from bot.runtime.tasks import Clock, Subscribers, log
from bot.store import match_log
from bot.store.database import Connection, Database

Consequence = Callable[[Connection, MatchState], Awaitable[None]]


class Publisher:
    """Calls subscribers, which must not block. One that fails is logged, and the rest still run."""

    def __init__(self, reader: MatchReader) -> None:
        self._reader = reader
        self.changes = Subscribers[MatchState]()
        """They get each changed match with its hidden cards, so only the core may subscribe."""
        self.summaries = Subscribers[MatchSummary]()
        self.starts = Subscribers[MatchSummary]()
        """They hear only of challenges, and of matches in which nobody has moved yet."""
        self.revisions = Subscribers[int]()
        """They get a server's id whenever many of its matches change at once."""
        self.followers: list[Callable[[int], bool]] = []
        """Each says of a player whether to hear of their new matches, in any process."""

    def announce(self, state: MatchState) -> MatchState:
        self._reader.note_change(state)
        self.changes.tell(state)
        self.summaries.tell(summary := lifecycle.summary_of(state))
        if not summary.ply:
            self.starts.tell(summary)
        return state

    def announce_revision(self, guild_id: int) -> None:
        self._reader.forget_server(guild_id)
        self.revisions.tell(guild_id)

    async def announce_if_new(self, match_id: int, version: int) -> None:
        """Announce a version that another process saved, unless it was already announced here."""
        if (self._reader.announced_version(match_id) or 0) < version:
            with suppress(refusals.Refusal, match_log.DamagedMatch):
                self.announce(await self._reader.get(match_id, fresh=True))

    def may_be_shown(self, match_id: int, people: Iterable[int]) -> bool:
        """Return whether anything in this process may be showing a match, or waiting for it."""
        followed = (is_followed(user_id) for user_id in people for is_followed in self.followers)
        return self._reader.announced_version(match_id) is not None or any(followed)


class MatchWriter:
    def __init__(
        self, database: Database, clock: Clock, reader: MatchReader, publisher: Publisher
    ) -> None:
        self._database, self._clock = database, clock
        self._reader, self._publisher = reader, publisher
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self.on_start: list[Consequence] = []
        """These run last in the transaction that starts a match between two people."""
        self.on_ending: list[Consequence] = []
        """These run after rating, in the transaction that ends or voids a match."""
        self.on_change: list[Consequence] = []
        """These run in every transaction that adds or changes a match."""

    async def add(
        self, connection: Connection, state: MatchState, *then: Consequence
    ) -> MatchState:
        """Insert a new match, and return it with its id. The caller announces it."""
        await _note_activity(connection, state.match)
        state = await match_log.add(connection, state)
        await _run([*self.on_change, *then], connection, state)
        return state

    async def end_damaged(self, match_id: int, guild_id: int, finished: bool) -> bool:
        """Cancel or void a match without reading its moves. Return whether there was one."""
        async with self._database.write(guild_id) as connection:
            if not await match_log.end_damaged(connection, match_id, guild_id, finished):
                return False
            await ratings.withdraw(connection, match_id)
            if match := await match_log.numbered(connection, guild_id, match_id):
                await _run(self.on_ending + self.on_change, connection, MatchState(match))
        with suppress(match_log.DamagedMatch):
            self._publisher.announce(await self._reader.get(match_id, fresh=True))
        return True

    async def change(
        self,
        match_id: int,
        decide: Callable[[MatchState, float], MatchState],
        may_cost: bool = True,
    ) -> MatchState:
        """Apply `decide` to a match and the current time, then save and announce the result.

        It is tried on the cached copy first. If that is stale, or `decide` refuses or changes
        nothing, it is tried again on a fresh copy.
        """
        async with self._locks.setdefault(match_id, asyncio.Lock()):
            fresh = not self._reader.is_cached(match_id)
            while True:
                before = await self._reader.get(match_id, fresh=fresh)
                try:
                    after = decide(before, self._clock.now())
                except (refusals.Refusal, IllegalMove):
                    if fresh:
                        raise
                    after = before
                if after == before and fresh:
                    return before
                if after != before and (saved := await self._save(before, after, may_cost)):
                    return self._publisher.announce(saved)
                fresh = True

    async def _save(
        self, before: MatchState, after: MatchState, may_cost: bool
    ) -> MatchState | None:
        """Return the saved match, or None if someone else changed it first.

        Without `may_cost`, a player was promised that leaving would not count as a loss.
        """
        after = after._replace(match=replace(after.match, version=before.match.version + 1))
        if after.match.status is before.match.status:
            return await self._database.commit(self._write, before, after, may_cost)
        ladder = after.match.guild_id
        if saved := await self._database.commit_under(ladder, self._write, before, after, may_cost):
            log.info("match changed", match=saved.match.id, status=saved.match.status.value)
            metrics.MATCHES.labels(saved.match.status.value).inc()
        return saved

    async def _write(
        self, connection: Connection, before: MatchState, after: MatchState, may_cost: bool
    ) -> MatchState | None:
        match = after.match
        became = match.status if match.status is not before.match.status else None
        if became is Status.CANCELLED and await quotas.is_one_exit_too_many(connection, match):
            if not may_cost:
                raise refusals.NoFreeExit(MAX_FREE_EXITS_A_DAY)
            after, became = lifecycle.counted_as_loss(after), Status.FINISHED
        if not await match_log.save_if_unchanged(connection, before, after):
            return None
        if became is Status.RUNNING:
            await quotas.after_accepting(connection, match)
            await _note_activity(connection, match)
            await _run(self.on_start, connection, after)
        elif became is Status.FINISHED:
            after = after._replace(results=await ratings.record(connection, after))
        elif became is Status.VOIDED:
            await ratings.withdraw(connection, match.id)
        if became in (Status.FINISHED, Status.CANCELLED, Status.VOIDED):
            await _run(self.on_ending, connection, after)
        await _run(self.on_change, connection, after)
        return after


async def _run(hooks: list[Consequence], connection: Connection, state: MatchState) -> None:
    for hook in hooks:
        await hook(connection, state)


async def _note_activity(connection: Connection, match: Match) -> None:
    """Record that a match's players and server are active, which decides how long data is kept."""
    if match.guild_id in LADDERS_OUTSIDE_SERVERS:
        await player_store.note_active(connection, match.people, match.moved_at)
    if match.place.guild_id != NO_SERVER:
        await player_store.register_server(connection, match.place.guild_id)
