"""The one door through which a match changes: for clicks, commands, clocks and the computer."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random
from weakref import WeakValueDictionary

import structlog
from cachetools import LRUCache, TTLCache
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.engine.moves import IllegalMove, Move
from bot.engine.pieces import Seat
from bot.ladder import ratings
from bot.ladder.rerater import Rerater
from bot.matches import access, lifecycle, turn_clock
from bot.matches.lifecycle import Terms
from bot.model.limits import MINUTE, PING_AFTER, ROLE_PING_EVERY
from bot.model.match import (
    COMPUTER,
    LADDERS_OUTSIDE_SERVERS,
    NO_SERVER,
    Ending,
    Match,
    Origin,
    Place,
    Status,
)
from bot.model.match_state import MatchState
from bot.model.refusals import Refusal
from bot.players import quotas
from bot.runtime import metrics
from bot.runtime.clock import Clock
from bot.runtime.subscribers import Subscribers
from bot.store import cross_server_players, match_log, preference_log
from bot.store.database import Database

log = structlog.get_logger()
KEPT_IN_MEMORY = 2500

Consequence = Callable[[AsyncConnection, MatchState], Awaitable[None]]


class Referee:
    def __init__(self, database: Database, clock: Clock, rng: Random) -> None:
        self._database, self._clock, self._rng = database, clock, rng
        self._tables: LRUCache[int, MatchState] = LRUCache(KEPT_IN_MEMORY)
        self._touches: LRUCache[tuple[int, int], float] = LRUCache(10 * KEPT_IN_MEMORY)
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._subscribers = Subscribers[MatchState]()
        self._revision_subscribers = Subscribers[int]()
        self._on_start: list[Consequence] = []
        self._consequences: list[Consequence] = []
        self._witnesses: list[Consequence] = []
        self._announced: LRUCache[int, int] = LRUCache(10 * KEPT_IN_MEMORY)
        self._running: TTLCache[int, list[int]] = TTLCache(
            2 * KEPT_IN_MEMORY, 10 * MINUTE, clock.now
        )
        self._needs_receipts = False
        self.rerater = Rerater(database, self.revised)

    @property
    def clock(self) -> Clock:
        return self._clock

    def subscribe(self, subscriber: Callable[[MatchState], None]) -> None:
        """The subscriber hears of each change once it is durable, and must not block."""
        self._subscribers.add(subscriber)

    def subscribe_to_revisions(self, subscriber: Callable[[int], None]) -> None:
        """The subscriber hears of each server in which many matches changed at once."""
        self._revision_subscribers.add(subscriber)

    def on_start(self, consequence: Consequence) -> None:
        """It runs last in the transaction that starts a match between two people."""
        self._on_start.append(consequence)

    def on_ending(self, consequence: Consequence) -> None:
        """It runs in the transaction that finishes, cancels or voids a match, after the ratings."""
        self._consequences.append(consequence)

    def on_change(self, witness: Consequence) -> None:
        """It runs in every transaction that adds or changes a match."""
        self._witnesses.append(witness)

    def remembers(self, match_id: int) -> bool:
        """Whether anything in this process may be showing a match."""
        return match_id in self._announced

    def require_receipts(self) -> None:
        """From now on a warning counts only once `reached` has been told that it arrived."""
        self._needs_receipts = True

    def revised(self, guild_id: int) -> None:
        for match, *_ in list(self._tables.values()):
            if guild_id in (match.guild_id, *(place.guild_id for place in match.places)):
                del self._tables[match.id]
        self._revision_subscribers.tell(guild_id)

    def forget(self) -> None:
        """Drops the copies in memory, after a change made to many rows at once."""
        self._tables.clear()

    def touch(self, match_id: int, user_id: int) -> None:
        """Notes that a player is at the table, which puts off their ping."""
        self._touches[match_id, user_id] = self._clock.now()

    def is_present(self, match_id: int, user_id: int) -> bool:
        return self._clock.now() < self._touched_at(match_id, user_id) + PING_AFTER

    async def table(
        self, match_id: int, guild_id: int | None = None, fresh: bool = False
    ) -> MatchState:
        """With a server's id, a match of any other server does not exist."""
        table = None if fresh else self._tables.get(match_id)
        if table is None:
            async with self._database.read() as connection:
                table = await match_log.load(connection, match_id)
            table = table and self._remember(table)
        if table is None or guild_id not in (None, table.match.guild_id):
            raise access.no_such_match(match_id)
        return table

    async def notice(self, match_id: int, version: int) -> None:
        """Announces a version that another process has saved."""
        if self._announced.get(match_id, 0) < version:
            with suppress(Refusal, match_log.DamagedMatch):
                self._announce(await self.table(match_id, fresh=True))

    async def tables_of(
        self, user_id: int, guild_id: int | None, status: Status, also: Collection[int] = ()
    ) -> list[MatchState]:
        async with self._database.read() as connection:
            found = await match_log.active_of(connection, user_id, guild_id, status, also=also)
        tables = []
        for match in found:
            kept = self._tables.get(match.id)
            with suppress(match_log.DamagedMatch):  # It must not lock them out of the others.
                tables.append(await self.table(match.id, fresh=not kept or kept.match != match))
        return tables

    async def waiting_for(self, user_id: int, guild_id: int | None) -> list[MatchState]:
        """The matches that they can open there in which it is their turn, the most urgent first.

        Every panel asks, so one begun in another process may be missing for some minutes.
        """
        if (known := self._running.get(user_id)) is None:
            self._running[user_id] = known = []  # A match that starts meanwhile drops it.
            try:
                known += [t.match.id for t in await self.tables_of(user_id, None, Status.RUNNING)]
            except BaseException:
                self._running.pop(user_id, None)
                raise
        mine = []
        for match_id in known:
            with suppress(Refusal, match_log.DamagedMatch):
                table = await self.table(match_id)
                in_scope = guild_id is None or table.match.guild_id in (
                    guild_id,
                    *LADDERS_OUTSIDE_SERVERS,
                )
                if in_scope and lifecycle.mover_of(table) == user_id:
                    mine.append(table)
        return sorted(mine, key=lambda table: table.match.deadline or 0)

    async def rematch_is_barred(self, match: Match, user_id: int) -> bool:
        """Return whether a player's earlier offer, or their block, stands in a rematch's way."""
        async with self._database.read() as connection:
            return await quotas.rematch_is_barred(connection, match, user_id, self._clock.now())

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
        tell_first: Callable[[MatchState], None] | None = None,
        places: Sequence[Place] = (),
        role_id: int | None = None,
    ) -> MatchState:
        """`tell_first` hears of the new match before any subscriber does.

        `places` stand in for the channel, by side. An open challenge may ping a role.
        """
        now = self._clock.now()
        match = lifecycle.proposed(guild_id, channel_id, user_id, terms, rated, now, self._rng)
        table = MatchState(_placed(replace(match, wants_thread=in_thread), places))
        if match.against_computer:
            table = lifecycle.accepted(table, COMPUTER, now, self._rng)
        async with self._database.write(guild_id) as connection:
            await quotas.before_challenge(connection, table.match)
            if await quotas.has_pinged_enough(connection, table.match):
                table = MatchState(replace(table.match, pinged=True))
            calls = role_id and terms.opponent_id is None
            if calls and await preference_log.claim_role_ping(
                connection, guild_id, now - ROLE_PING_EVERY, now
            ):
                table = MatchState(replace(table.match, role_id=role_id))
            table = await self._add(connection, table)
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
        places: Sequence[Place] = (),
        claim: Consequence | None = None,
        tournament: tuple[int, int] | None = None,
    ) -> MatchState:
        """Deals at once, for two who have agreed elsewhere. The caller keeps their limits.

        `claim` runs last in the same transaction, and may raise to prevent the match. With a
        tournament and its round, the clock waits until the first player has been told.
        """
        assert terms.opponent_id is not None
        now = self._clock.now()
        match = lifecycle.proposed(guild_id, channel_id, user_id, terms, rated, now, self._rng)
        table = MatchState(_placed(replace(match, origin=origin, wants_thread=in_thread), places))
        table = lifecycle.accepted(table, terms.opponent_id, now, self._rng)
        if tournament:
            match = replace(
                table.match, tournament_id=tournament[0], tournament_round=tournament[1]
            )
            table = table._replace(match=turn_clock.paused(match, now))
        async with self._database.write(guild_id) as connection:
            table = await self._add(connection, table)
            if claim:
                await claim(connection, table)
            await self._started(connection, table)
        return self._announce(table)

    async def accept(self, match_id: int, user_id: int) -> MatchState:
        self.touch(match_id, user_id)
        return await self._change(
            match_id, lambda table, now: lifecycle.accepted(table, user_id, now, self._rng)
        )

    async def decline(self, match_id: int, user_id: int) -> MatchState:
        return await self._change(match_id, lambda t, now: lifecycle.declined(t, user_id, now))

    async def withdraw(self, match_id: int, user_id: int) -> MatchState:
        return await self._change(match_id, lambda t, now: lifecycle.withdrawn(t, user_id, now))

    async def play(self, match_id: int, user_id: int, move: Move, ply: int) -> MatchState:
        """`ply` is the position that the player saw, so a stale or doubled move is refused."""
        table = await self._change(
            match_id, lambda t, now: lifecycle.played(t, user_id, move, ply, now, self._rng)
        )
        metrics.MOVES.inc()
        return table

    async def resign(
        self, match_id: int, user_id: int, as_loss: bool = True, stamp: int | None = None
    ) -> MatchState:
        """`as_loss` and `stamp` are what the player's confirmation promised, and of which match."""

        def decide(table: MatchState, now: float) -> MatchState:
            lifecycle.require_same_match(table.match, stamp)
            return lifecycle.resigned(table, user_id, now, as_loss)

        return await self._change(match_id, decide, may_cost=as_loss)

    async def cost_of_resigning(self, match_id: int, user_id: int) -> tuple[bool, str | None]:
        """Return whether it would count as a loss, and why if not both have moved."""
        match = lifecycle.resigned(await self.table(match_id), user_id, self._clock.now()).match
        async with self._database.read() as connection:
            if await quotas.is_one_exit_too_many(connection, match):
                return True, quotas.NO_FREE_EXIT
        return match.status is Status.FINISHED, None

    async def give_time(
        self, match_id: int, user_id: int, ply: int, seen: int, more: int
    ) -> MatchState:
        return await self._change(
            match_id, lambda t, now: lifecycle.given_time(t, user_id, ply, seen, more, now)
        )

    async def cancel_or_void(
        self, match_id: int, seen_as: Status | None = None, stamp: int | None = None
    ) -> MatchState:
        """Cancels or voids a match, and returns once every rating is right again."""

        def decide(table: MatchState, now: float) -> MatchState:
            lifecycle.require_same_match(table.match, stamp)
            return lifecycle.cancelled_or_voided(table, now, seen_as)

        table = await self._change(match_id, decide)
        if table.match.status is Status.VOIDED:
            await self.rerater.finish(table.match.guild_id)
        return table

    async def call_off(
        self, match_id: int, ending: Ending = Ending.ORGANISER, loser: Seat | None = None
    ) -> MatchState:
        return await self._change(
            match_id, lambda t, now: lifecycle.called_off(t, now, ending, loser)
        )

    async def cancel_or_void_damaged(
        self, match_id: int, guild_id: int, finished: bool = False
    ) -> bool:
        """Cancels a match whose log no longer replays, and so can end in no other way.

        With `finished`, it voids one instead.
        """
        strike = match_log.void_damaged if finished else match_log.cancel_damaged
        async with self._database.write(guild_id) as connection:
            if not await strike(connection, match_id, guild_id):
                return False
            await ratings.withdraw(connection, match_id)
            if match := await match_log.numbered(connection, guild_id, match_id):
                await self._follow_up(connection, MatchState(match))
                await self._witness(connection, MatchState(match))
        with suppress(match_log.DamagedMatch):
            self._announce(await self.table(match_id, fresh=True))
        await self.rerater.finish(guild_id)
        return True

    async def run_timer(self, match_id: int) -> MatchState:
        def decide(table: MatchState, now: float) -> MatchState:
            touched_at = self._touched_at(match_id, lifecycle.mover_of(table) or COMPUTER)
            return lifecycle.after_timer(table, now, touched_at, self._needs_receipts, self._rng)

        return await self._change(match_id, decide)

    async def reached(self, seen: Match) -> None:
        """Delivery's report that the player to move has their reminder, and can move."""
        await self._reported(seen, turn_clock.reminder_arrived)

    async def not_reached(self, seen: Match) -> None:
        """Delivery's report that the player to move cannot be warned, or cannot move."""
        if seen.timed:
            await self._reported(seen, turn_clock.paused)

    async def not_watching(self, seen: Match) -> None:
        """Delivery's report that nothing shows the player to move that it is their turn."""
        await self._reported(seen, lambda match, _now: turn_clock.pinged(match))

    async def move_to_channel(
        self, match_id: int, channel_id: int | None, side: int = 0, guild_id: int | None = None
    ) -> MatchState:
        """Moves one of its places, by default within its server."""

        def decide(table: MatchState, _now: float) -> MatchState:
            place = table.match.places[side]._replace(channel_id=channel_id, wants_thread=False)
            place = place if guild_id is None else place._replace(guild_id=guild_id)
            return table._replace(match=table.match.moved(side, place))

        return await self._change(match_id, decide)

    async def detach_from_channel(self, guild_id: int, channel_id: int | None = None) -> None:
        """A channel is gone, or with none named all of a server's are."""
        async with self._database.read() as connection:
            running = await match_log.shown_in(connection, guild_id, Status.RUNNING)
            waiting = await match_log.shown_in(connection, guild_id, Status.WAITING)
        gone = [
            (match, side)
            for match in running + waiting
            for side, place in enumerate(match.places)
            if place.guild_id == guild_id and channel_id in (None, place.channel_id)
        ]
        for match, side in gone:
            try:
                await self.move_to_channel(match.id, None, side)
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

        def decide(table: MatchState, now: float) -> MatchState:
            current = table.match.version == seen.version
            return table._replace(match=step(table.match, now)) if current else table

        await self._change(seen.id, decide)

    async def _change(
        self,
        match_id: int,
        decide: Callable[[MatchState, float], MatchState],
        may_cost: bool = True,
    ) -> MatchState:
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
                if after != before and (saved := await self._save(before, after, may_cost)):
                    return self._announce(saved)
                fresh = True

    async def _save(
        self, before: MatchState, after: MatchState, may_cost: bool
    ) -> MatchState | None:
        """Without `may_cost`, a player was promised that leaving would not count as a loss."""
        match = replace(after.match, version=before.match.version + 1)
        after = after._replace(match=match)
        became = match.status if match.status is not before.match.status else None
        async with self._database.write(match.guild_id if became else None) as connection:
            if became is Status.CANCELLED and await quotas.is_one_exit_too_many(connection, match):
                if not may_cost:
                    raise lifecycle.PromiseBroken(quotas.NO_FREE_EXIT)
                after, became = lifecycle.counted_as_loss(after), Status.FINISHED
            if not await match_log.save_if_unchanged(connection, before, after):
                return None
            if became is Status.RUNNING:
                await quotas.after_accepting(connection, match)
                await _enrol(connection, match)
                await self._started(connection, after)
            elif became is Status.FINISHED:
                after = after._replace(results=await ratings.record(connection, after))
            elif became is Status.VOIDED:
                await ratings.withdraw(connection, match.id)
            if became in (Status.FINISHED, Status.CANCELLED, Status.VOIDED):
                await self._follow_up(connection, after)
            await self._witness(connection, after)
        if became:
            log.info("match changed", match=match.id, status=became.value)
            metrics.MATCHES.labels(became.value).inc()
        return after

    async def _started(self, connection: AsyncConnection, started: MatchState) -> None:
        for consequence in self._on_start:
            await consequence(connection, started)

    async def _follow_up(self, connection: AsyncConnection, ended: MatchState) -> None:
        for consequence in self._consequences:
            await consequence(connection, ended)

    async def _add(self, connection: AsyncConnection, table: MatchState) -> MatchState:
        await _enrol(connection, table.match)
        table = await match_log.add(connection, table)
        await self._witness(connection, table)
        return table

    async def _witness(self, connection: AsyncConnection, changed: MatchState) -> None:
        for witness in self._witnesses:
            await witness(connection, changed)

    def _remember(self, table: MatchState) -> MatchState:
        self._announced.setdefault(table.match.id, 0)
        kept = self._tables.get(table.match.id)
        if kept and kept.match.version > table.match.version:
            return kept
        self._tables[table.match.id] = table
        return table

    def _announce(self, table: MatchState) -> MatchState:
        self._remember(table)
        match = table.match
        self._announced[match.id] = match.version
        for user_id in match.people:
            if match.status is Status.RUNNING and match.id not in self._running.get(user_id, ()):
                self._running.pop(user_id, None)
        self._subscribers.tell(table)
        return table


def _placed(match: Match, places: Sequence[Place]) -> Match:
    for side, place in enumerate(places):
        match = match.moved(side, place)
    return match


async def _enrol(connection: AsyncConnection, match: Match) -> None:
    """Notes whatever its retention will go by."""
    if match.guild_id in LADDERS_OUTSIDE_SERVERS:
        await cross_server_players.note_active(connection, match.people, match.moved_at)
    if match.place.guild_id != NO_SERVER:
        await preference_log.register_server(connection, match.place.guild_id)
