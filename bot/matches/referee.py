"""The one door through which a match changes: for clicks, commands, clocks and the computer."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from random import Random
from weakref import WeakValueDictionary

import structlog
from cachetools import LRUCache
from sqlalchemy.ext.asyncio import AsyncConnection

from bot import metrics
from bot.engine.moves import IllegalMove, Move
from bot.matches import lifecycle, quotas, ratings, turn_clock
from bot.matches.clock import Clock
from bot.matches.lifecycle import Terms as Terms
from bot.matches.limits import PING_AFTER, Refusal
from bot.matches.rerater import Rerater
from bot.store import choices, match_log
from bot.store.database import Database
from bot.store.rows import COMPUTER, Match, Origin, Status, Table
from bot.words import later

log = structlog.get_logger()
KEPT_IN_MEMORY = 1000

Consequence = Callable[[AsyncConnection, Table], Awaitable[None]]


class Referee:
    def __init__(self, database: Database, clock: Clock, rng: Random) -> None:
        self._database, self._clock, self._rng = database, clock, rng
        self._tables: LRUCache[int, Table] = LRUCache(KEPT_IN_MEMORY)
        self._touches: LRUCache[tuple[int, int], float] = LRUCache(10 * KEPT_IN_MEMORY)
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._subscribers: list[Callable[[Table], None]] = []
        self._revision_subscribers: list[Callable[[int], None]] = []
        self._consequences: list[Consequence] = []
        self._needs_receipts = False
        self.rerater = Rerater(database, self.revised)

    def subscribe(self, subscriber: Callable[[Table], None]) -> None:
        """The subscriber hears of each change once it is durable, and must not block."""
        self._subscribers.append(subscriber)

    def subscribe_to_revisions(self, subscriber: Callable[[int], None]) -> None:
        """The subscriber hears of each server in which many matches changed at once."""
        self._revision_subscribers.append(subscriber)

    def on_ending(self, consequence: Consequence) -> None:
        """It runs in the transaction that finishes, cancels or voids a match, after the ratings."""
        self._consequences.append(consequence)

    def require_receipts(self) -> None:
        """From now on a warning counts only once `reached` has been told that it arrived."""
        self._needs_receipts = True

    def revised(self, guild_id: int) -> None:
        for match_id in [n for n, kept in self._tables.items() if kept.match.guild_id == guild_id]:
            del self._tables[match_id]
        for subscriber in self._revision_subscribers:
            subscriber(guild_id)

    def forget(self) -> None:
        """Drops the copies in memory, after a change made to many rows at once."""
        self._tables.clear()

    def touch(self, match_id: int, user_id: int) -> None:
        """Notes that a player is at the table, which puts off their ping."""
        self._touches[match_id, user_id] = self._clock.now()

    def is_present(self, match_id: int, user_id: int) -> bool:
        return self._clock.now() < self._touched_at(match_id, user_id) + PING_AFTER

    async def table(self, match_id: int, guild_id: int | None = None, fresh: bool = False) -> Table:
        """With a server's id, a match of any other server does not exist."""
        table = None if fresh else self._tables.get(match_id)
        if table is None:
            async with self._database.read() as connection:
                table = await match_log.load(connection, match_id)
            table = table and self._remember(table)
        if table is None or guild_id not in (None, table.match.guild_id):
            raise Refusal(
                later(
                    "There is no match #{match} in this server. `/history` lists yours.",
                    match=match_id,
                )
            )
        return table

    async def notice(self, match_id: int, version: int) -> None:
        """Announces a version that another process has saved."""
        kept = self._tables.get(match_id)
        if kept is None or kept.match.version < version:
            with suppress(Refusal, match_log.DamagedMatch):
                self._announce(await self.table(match_id, fresh=True))

    async def tables_of(self, user_id: int, guild_id: int | None, status: Status) -> list[Table]:
        async with self._database.read() as connection:
            found = await match_log.active_of(connection, user_id, guild_id, status)
        tables = []
        for match in found:
            kept = self._tables.get(match.id)
            with suppress(match_log.DamagedMatch):  # It must not lock them out of the others.
                tables.append(await self.table(match.id, fresh=not kept or kept.match != match))
        return tables

    async def waiting_for(self, user_id: int, guild_id: int) -> list[Table]:
        """The matches in which it is their turn, the most urgent first."""
        running = await self.tables_of(user_id, guild_id, Status.RUNNING)
        mine = [table for table in running if lifecycle.mover_of(table) == user_id]
        return sorted(mine, key=lambda table: table.match.deadline or 0)

    async def rematch_of(self, match: Match) -> Match | None:
        if match.active:
            return None
        async with self._database.read() as connection:
            return await match_log.rematch_of(connection, match.id)

    async def challenge(
        self,
        guild_id: int,
        channel_id: int,
        user_id: int,
        terms: Terms,
        in_thread: bool = False,
        *,
        rated: bool = True,
        tell_first: Callable[[Table], None] | None = None,
    ) -> Table:
        """`tell_first` hears of the new match before any subscriber does."""
        now = self._clock.now()
        match = lifecycle.proposed(guild_id, channel_id, user_id, terms, rated, now, self._rng)
        table = Table(replace(match, wants_thread=in_thread))
        if match.against_computer:
            table = lifecycle.accepted(table, COMPUTER, now, self._rng)
        async with self._database.write(guild_id) as connection:
            await quotas.before_challenge(connection, table.match)
            if await quotas.has_pinged_enough(connection, table.match):
                table = Table(replace(table.match, pinged=True))
            table = await _added(connection, table)
        self.touch(table.match.id, user_id)
        if tell_first:
            tell_first(table)
        return self._announce(table)

    async def start(
        self,
        guild_id: int,
        channel_id: int,
        user_id: int,
        terms: Terms,
        origin: Origin,
        *,
        in_thread: bool = False,
        rated: bool = True,
    ) -> Table:
        """Deals at once, for two who have agreed elsewhere. The caller keeps their limits."""
        assert terms.opponent_id is not None
        now = self._clock.now()
        match = lifecycle.proposed(guild_id, channel_id, user_id, terms, rated, now, self._rng)
        table = Table(replace(match, origin=origin, wants_thread=in_thread))
        table = lifecycle.accepted(table, terms.opponent_id, now, self._rng)
        async with self._database.write(guild_id) as connection:
            table = await _added(connection, table)
        return self._announce(table)

    async def accept(self, match_id: int, user_id: int) -> Table:
        self.touch(match_id, user_id)
        return await self._change(
            match_id, lambda table, now: lifecycle.accepted(table, user_id, now, self._rng)
        )

    async def decline(self, match_id: int, user_id: int) -> Table:
        return await self._change(match_id, lambda t, now: lifecycle.declined(t, user_id, now))

    async def withdraw(self, match_id: int, user_id: int) -> Table:
        return await self._change(match_id, lambda t, now: lifecycle.withdrawn(t, user_id, now))

    async def play(self, match_id: int, user_id: int, move: Move, ply: int) -> Table:
        """`ply` is the position that the player saw, so a stale or doubled move is refused."""
        table = await self._change(
            match_id, lambda t, now: lifecycle.played(t, user_id, move, ply, now, self._rng)
        )
        metrics.MOVES.inc()
        return table

    async def resign(
        self, match_id: int, user_id: int, as_loss: bool = True, stamp: int | None = None
    ) -> Table:
        """`as_loss` and `stamp` are what the player's confirmation promised, and of which match."""

        def decide(table: Table, now: float) -> Table:
            lifecycle.require_same(table.match, stamp)
            return lifecycle.resigned(table, user_id, now, as_loss)

        return await self._change(match_id, decide)

    async def give_time(self, match_id: int, user_id: int, ply: int, seen: int, more: int) -> Table:
        return await self._change(
            match_id, lambda t, now: lifecycle.given_time(t, user_id, ply, seen, more, now)
        )

    async def strike_out(
        self, match_id: int, seen_as: Status | None = None, stamp: int | None = None
    ) -> Table:
        """Cancels or voids a match, and returns once every rating is right again."""

        def decide(table: Table, now: float) -> Table:
            lifecycle.require_same(table.match, stamp)
            return lifecycle.struck_out(table, now, seen_as)

        table = await self._change(match_id, decide)
        if table.match.status is Status.VOIDED:
            await self.rerater.finish(table.match.guild_id)
        return table

    async def abandon(self, match_id: int, guild_id: int, finished: bool = False) -> bool:
        """Cancels a match whose log no longer replays, and so can end in no other way.

        With `finished`, it voids one instead.
        """
        strike = match_log.void_unread if finished else match_log.cancel_unread
        async with self._database.write(guild_id) as connection:
            if not await strike(connection, match_id, guild_id):
                return False
            await ratings.withdraw(connection, match_id)
            if match := await match_log.numbered(connection, guild_id, match_id):
                await self._follow_up(connection, Table(match))
        with suppress(match_log.DamagedMatch):
            self._announce(await self.table(match_id, fresh=True))
        await self.rerater.finish(guild_id)
        return True

    async def wake(self, match_id: int) -> Table:
        def decide(table: Table, now: float) -> Table:
            touched_at = self._touched_at(match_id, lifecycle.mover_of(table) or COMPUTER)
            return lifecycle.woken(table, now, touched_at, self._needs_receipts, self._rng)

        return await self._change(match_id, decide)

    async def reached(self, seen: Match) -> None:
        """Delivery's report that the player to move has their reminder, and can move."""
        await self._reported(seen, turn_clock.reached)

    async def not_reached(self, seen: Match) -> None:
        """Delivery's report that the player to move cannot be warned, or cannot move."""
        await self._reported(seen, turn_clock.held)

    async def not_watching(self, seen: Match) -> None:
        """Delivery's report that nothing shows the player to move that it is their turn."""
        await self._reported(seen, lambda match, _now: turn_clock.pinged(match))

    async def relocate(self, match_id: int, channel_id: int | None) -> Table:
        def decide(table: Table, _now: float) -> Table:
            match = replace(table.match, channel_id=channel_id, wants_thread=False)
            return table._replace(match=match)

        return await self._change(match_id, decide)

    async def unhouse(self, guild_id: int, channel_id: int | None = None) -> None:
        """A channel is gone, or with none named all of a server's are."""
        async with self._database.read() as connection:
            running = await match_log.in_server(connection, guild_id, Status.RUNNING)
            waiting = await match_log.in_server(connection, guild_id, Status.WAITING)
        for match in running + waiting:
            if channel_id not in (None, match.channel_id):
                continue
            try:
                await self.relocate(match.id, None)
            except match_log.DamagedMatch as error:
                log.warning("a damaged match is skipped", cause=str(error))
            if match.status is Status.WAITING:
                with suppress(Refusal, match_log.DamagedMatch):
                    await self.withdraw(match.id, match.challenger_id)

    def _touched_at(self, match_id: int, user_id: int) -> float:
        when = self._touches.get((match_id, user_id), 0)
        return when if when <= self._clock.now() else 0  # Stamped by a clock that was wrong.

    async def _reported(self, seen: Match, step: Callable[[Match, float], Match]) -> None:
        """A report on an older version is dropped: the change since then brings a new one."""

        def decide(table: Table, now: float) -> Table:
            current = table.match.version == seen.version
            return table._replace(match=step(table.match, now)) if current else table

        await self._change(seen.id, decide)

    async def _change(self, match_id: int, decide: Callable[[Table, float], Table]) -> Table:
        """Decides on the copy in memory; the row's version proves it current, or we retry."""
        async with self._locks.setdefault(match_id, asyncio.Lock()):
            fresh = match_id not in self._tables
            while True:
                before = await self.table(match_id, fresh=fresh)
                try:
                    after = decide(before, self._clock.now())
                except (Refusal, IllegalMove):
                    if fresh:
                        raise
                    after = before
                if after == before and fresh:
                    return before
                if after != before and (saved := await self._save(before, after)):
                    return self._announce(saved)
                fresh = True

    async def _save(self, before: Table, after: Table) -> Table | None:
        match = replace(after.match, version=before.match.version + 1)
        after = after._replace(match=match)
        became = match.status if match.status is not before.match.status else None
        async with self._database.write(match.guild_id if became else None) as connection:
            if not await match_log.swap(connection, before, after):
                return None
            if became is Status.RUNNING:
                await quotas.after_accepting(connection, match)
            elif became is Status.FINISHED:
                after = after._replace(results=await ratings.record(connection, after))
            elif became is Status.VOIDED:
                await ratings.withdraw(connection, match.id)
            if became in (Status.FINISHED, Status.CANCELLED, Status.VOIDED):
                await self._follow_up(connection, after)
        if became:
            log.info("match changed", match=match.id, status=became.value)
            metrics.MATCHES.labels(became.value).inc()
        return after

    async def _follow_up(self, connection: AsyncConnection, ended: Table) -> None:
        for consequence in self._consequences:
            await consequence(connection, ended)

    def _remember(self, table: Table) -> Table:
        kept = self._tables.get(table.match.id)
        if kept and kept.match.version > table.match.version:
            return kept
        self._tables[table.match.id] = table
        return table

    def _announce(self, table: Table) -> Table:
        self._remember(table)
        for subscriber in self._subscribers:
            subscriber(table)
        return table


async def _added(connection: AsyncConnection, table: Table) -> Table:
    await choices.enrol(connection, table.match.guild_id)
    return await match_log.add(connection, table)
