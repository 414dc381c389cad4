"""One timer for each shard, set for the earliest deadline that any `Source` reports."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from sqlalchemy import case, func, select

from bot.matches.referee import Referee
from bot.model.limits import HOUR, MINUTE, TIMINGS
from bot.model.match import LADDERS_OUTSIDE_SERVERS, Pace, Shard
from bot.model.match_state import MatchState
from bot.model.refusals import Refusal
from bot.runtime.tasks import Alarm, Background, log
from bot.store.database import Connection, on_shard, soonest, upsert
from bot.store.formats import StoreError
from bot.store.match_log import DamagedMatch
from bot.store.places import OWNER, version_without_redraw
from bot.store.schema import heartbeats, matches, searches

# Heartbeat intervals. A crash gives back at most one too much. Beats stop while no match runs.
QUICK_BEAT, SLOW_BEAT, IDLE_BEAT = 30, 10 * MINUTE, HOUR
# A timer this many seconds late means that the machine slept or the database was down: downtime.
_OVERDUE = 30
_BACKWARD_JUMP = 5
"""How many seconds the system time must go backwards before deadlines are moved with it."""
_RETRY = 5
_BATCH = 100

Source = Callable[[Shard], Awaitable[float | None]]
"""Quickly does what is due on a shard, and returns when it is next due, if ever."""
# After a restart, a deadline that moved by at most this many seconds is not worth a redraw.
_REDRAW_THRESHOLD = {Pace.LIVE.value: 10, Pace.RELAXED.value: 3600, Pace.QUICK.value: 5}


class Timekeeper:
    def __init__(
        self,
        shard: Shard,
        referee: Referee,
        background: Background,
        recovered: Callable[[Shard], Awaitable[None]],
        sources: Sequence[Source],
    ) -> None:
        """Set up a stopped timer. `recovered` is called after each downtime is given back."""
        self._shard, self._database, self._referee = shard, referee.database, referee
        self._clock, self._recovered = referee.clock, recovered
        self._alarm = Alarm(referee.clock, background, self._sweep)
        self._sweeping = asyncio.Lock()
        self._damaged: set[int] = set()
        self._sources = list(sources)
        self._expected = self._latest = self._recovered_at = 0.0
        self.running = False

    def add_source(self, source: Source) -> None:
        """Add a front end's source. It runs before the chores, so that they cannot hold it up."""
        self._sources.insert(0, source)

    def resume(self) -> None:
        self.running = True
        self.reschedule()

    def reschedule(self) -> None:
        if self.running:
            self._alarm.set(self._clock.now())

    async def pause(self) -> None:
        """Stop the clocks, because nobody can move while the bot is disconnected from Discord."""
        was_up = self.running and self._clock.now() <= self._expected + _OVERDUE
        self.running, self._expected = False, 0
        self._alarm.cancel()
        if was_up:
            with suppress(StoreError):
                await self._database.commit(save_heartbeat, self._shard, self._clock.now())

    def match_changed(self, state: MatchState) -> None:
        match, now = state.match, self._clock.now()
        self._latest = max(self._latest, now)
        if now < self._latest - _BACKWARD_JUMP:
            self.reschedule()
        elif self.running and match.wake_at is not None and self._shard.owns(state.owner_id):
            self._arm(min(match.wake_at, self._next_beat(match.wake_at)))

    def _arm(self, when: float) -> None:
        self._expected = min(self._expected, when)
        self._alarm.set(when)

    def _next_beat(self, earliest: float) -> float:
        now = self._clock.now()
        if earliest - now <= TIMINGS[Pace.LIVE].move:
            return now + QUICK_BEAT
        # Apparent downtime may be a wrong system clock, so beat sooner to notice its correction.
        return now + (SLOW_BEAT if now - self._recovered_at < HOUR else IDLE_BEAT)

    async def _sweep(self) -> None:
        async with self._sweeping:
            if not self.running:
                return
            try:
                await self._beat()
                times = [await self._wake_matches()]
                times += [await self._run(source) for source in self._sources]
            except Exception as error:
                # Whatever went wrong, the clocks must be tried again.
                known = isinstance(error, StoreError)
                log.warning("the clocks wait", cause=str(error), exc_info=not known)
                self._expected = min(self._expected, self._clock.now())
                self._alarm.set(self._clock.now() + _RETRY)
                return
            for when in times:
                if when is not None and self.running:
                    self._arm(when)

    async def _run(self, source: Source) -> float | None:
        """Run a source. Its failure holds up no other, unless the database is what failed."""
        try:
            return await source(self._shard)
        except StoreError:
            raise
        except Exception:
            log.warning("a timed job waits", job=source.__qualname__, exc_info=True)
            return self._clock.now() + _RETRY

    async def _beat(self) -> None:
        now = self._clock.now()
        was_down = not self._latest - _BACKWARD_JUMP <= now <= self._expected + _OVERDUE
        step = give_back_downtime if was_down else save_heartbeat
        await self._database.commit(step, self._shard, now)
        self._latest = now
        if was_down:
            self._recovered_at = now
            self._referee.reader.forget()
            await self._recovered(self._shard)
        if self.running:
            self._expected = float("inf")

    async def _wake_matches(self) -> float | None:
        while self.running:
            ours = on_shard(OWNER, self._shard) & matches.c.id.not_in(self._damaged)
            upcoming = await self._database.fetch(soonest, matches.c.id, ours, _BATCH)
            if not upcoming:
                break
            now, earliest = self._clock.now(), min(upcoming.values())
            if earliest > now:
                return min(earliest, self._next_beat(earliest))
            for match_id in (match_id for match_id, when in upcoming.items() if when <= now):
                try:
                    await self._referee.run_timer(match_id)
                except (DamagedMatch, Refusal) as error:
                    log.error("a match is left out of the clocks", cause=str(error))
                    self._damaged.add(match_id)
                    for ladder in LADDERS_OUTSIDE_SERVERS:  # No admin there could cancel it.
                        await self._referee.cancel_or_void_damaged(match_id, ladder)
        return None


async def save_heartbeat(connection: Connection, shard: Shard, now: float) -> None:
    row = {"shard_count": shard.total, "shard_id": shard.id, "alive_at": now}
    await upsert(connection, heartbeats, row)


async def give_back_downtime(connection: Connection, shard: Shard, now: float) -> None:
    """Postpone every running clock and search by the time since the last heartbeat.

    That time is negative if the system clock has been set back.
    """
    # After a change in the number of shards, only the old layout's rows exist.
    relevant = (heartbeats.c.shard_id == shard.id) | (heartbeats.c.shard_count != shard.total)
    alive_at = (
        await connection.scalar(select(func.max(heartbeats.c.alive_at)).where(relevant)) or 0.0
    )
    lost = now - case((matches.c.moved_at > alive_at, matches.c.moved_at), else_=alive_at)
    unnoticed = lost.between(0, case(_REDRAW_THRESHOLD, value=matches.c.pace))
    wrong = (lost > 0) | (matches.c.moved_at > now)
    await connection.execute(
        matches.update()
        .where(matches.c.wake_at.is_not(None), on_shard(OWNER, shard), wrong)
        .values(
            deadline=matches.c.deadline + lost,
            wake_at=matches.c.wake_at + lost,
            moved_at=matches.c.moved_at + lost,
            held_at=matches.c.held_at + lost,
            **version_without_redraw(case((unnoticed, 1), else_=0)),
        )
    )
    missed = now - case((searches.c.since > alive_at, searches.c.since), else_=alive_at)
    await connection.execute(
        searches.update()
        .where(on_shard(searches.c.guild_id, shard), (missed > 0) | (searches.c.since > now))
        .values({name: searches.c[name] + missed for name in ("since", "expires_at", "wake_at")})
    )
    await save_heartbeat(connection, shard, now)
