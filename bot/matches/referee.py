"""The one door through which a match changes: for clicks, commands, clocks and the computer."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import NamedTuple
from weakref import WeakValueDictionary

import structlog
from cachetools import LRUCache

from bot import metrics
from bot.engine.moves import IllegalMove, Move
from bot.engine.pieces import SEATS, Rules, Seat
from bot.matches import lifecycle, quotas, ratings
from bot.matches.clock import Clock
from bot.matches.limits import TIMINGS, Refusal
from bot.store import choices, match_log
from bot.store.database import Database
from bot.store.rows import COMPUTER, Match, Pace, Status, Table

log = structlog.get_logger()
KEPT_IN_MEMORY = 1000


class Terms(NamedTuple):
    """What a challenge proposes."""

    opponent_id: int | None
    rules: Rules
    pace: Pace
    level: str | None = None
    seat: Seat | None = None
    """The challenger's; drawn at random unless this is a rematch."""
    rematch_of: int | None = None


class Referee:
    def __init__(self, database: Database, clock: Clock, rng: Random) -> None:
        self._database, self._clock, self._rng = database, clock, rng
        self._tables: LRUCache[int, Table] = LRUCache(KEPT_IN_MEMORY)
        self._touches: LRUCache[tuple[int, int], float] = LRUCache(10 * KEPT_IN_MEMORY)
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._subscribers: list[Callable[[Table], None]] = []

    def subscribe(self, subscriber: Callable[[Table], None]) -> None:
        """The subscriber hears of each change once it is durable, and must not block."""
        self._subscribers.append(subscriber)

    def forget(self) -> None:
        """Drops the copies in memory, after a change made to many rows at once."""
        self._tables.clear()

    def touch(self, match_id: int, user_id: int) -> None:
        """Notes that a player is at the table, which puts off their ping."""
        self._touches[match_id, user_id] = self._clock.now()

    async def table(self, match_id: int, guild_id: int | None = None, fresh: bool = False) -> Table:
        """With a server's id, a match of any other server does not exist."""
        table = None if fresh else self._tables.get(match_id)
        if table is None:
            async with self._database.read() as connection:
                table = await match_log.load(connection, match_id)
            table = table and self._remember(table)
        if table is None or guild_id not in (None, table.match.guild_id):
            raise Refusal(f"There is no match #{match_id} in this server. `/history` lists yours.")
        return table

    async def tables_of(self, user_id: int, guild_id: int | None, status: Status) -> list[Table]:
        async with self._database.read() as connection:
            found = await match_log.active_of(connection, user_id, guild_id, status)
        tables = []
        for match in found:
            kept = self._tables.get(match.id)
            with suppress(match_log.DamagedMatch):  # It must not lock them out of the others.
                tables.append(await self.table(match.id, fresh=not kept or kept.match != match))
        return tables

    async def challenge(
        self, guild_id: int, channel_id: int, user_id: int, terms: Terms, in_thread: bool = False
    ) -> Table:
        if terms.opponent_id == user_id:
            raise Refusal(
                "You cannot challenge yourself. Pick another member, leave the opponent out to "
                "challenge anyone, or pick me to play the computer."
            )
        now = self._clock.now()
        expiry = now + TIMINGS[terms.pace].challenge
        match = Match(
            id=0,
            guild_id=guild_id,
            channel_id=channel_id,
            challenger_id=user_id,
            opponent_id=terms.opponent_id,
            challenger_seat=self._rng.choice(SEATS) if terms.seat is None else terms.seat,
            rules=terms.rules,
            pace=terms.pace,
            level=terms.level,
            rematch_of=terms.rematch_of,
            wants_thread=in_thread,
            created_at=now,
            moved_at=now,
            deadline=expiry,
            wake_at=expiry,
        )
        table = Table(match)
        if terms.opponent_id == COMPUTER:
            table = lifecycle.accepted(table, COMPUTER, now, self._rng)
        async with self._database.write(guild_id) as connection:
            await quotas.before_challenge(connection, table.match)
            await choices.enrol(connection, guild_id)
            table = await match_log.add(connection, table)
        return self._announce(table)

    async def accept(self, match_id: int, user_id: int) -> Table:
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

    async def resign(self, match_id: int, user_id: int) -> Table:
        return await self._change(match_id, lambda t, now: lifecycle.resigned(t, user_id, now))

    async def strike_out(self, match_id: int) -> Table:
        table = await self._change(match_id, lifecycle.struck_out)
        self.forget()  # Later matches' rating changes are different now.
        return table

    async def abandon(self, match_id: int, guild_id: int) -> bool:
        """Cancels a running match whose log no longer replays, and so can end in no other way."""
        async with self._database.write(guild_id) as connection:
            return await match_log.cancel_unread(connection, match_id, guild_id)

    async def wake(self, match_id: int) -> Table:
        def decide(table: Table, now: float) -> Table:
            mover = table.game.mover if table.game else None
            user_id = COMPUTER if mover is None else table.match.player(mover)
            return lifecycle.woken(table, now, self._touches.get((match_id, user_id), 0))

        return await self._change(match_id, decide)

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
            if channel_id in (None, match.channel_id):
                await self.relocate(match.id, None)
                if match.status is Status.WAITING:
                    with suppress(Refusal):
                        await self.withdraw(match.id, match.challenger_id)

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
                await ratings.strike(connection, match.id)
        if became:
            log.info("match changed", match=match.id, status=became.value)
            metrics.MATCHES.labels(became.value).inc()
        return after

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
