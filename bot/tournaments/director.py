"""Runs tournaments: each change is saved first, and then matches are started or ended to fit it.

A tournament stays due until that is done, so work that a crash interrupts resumes at startup.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import structlog
from cachetools import LRUCache
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.engine.pieces import Seat
from bot.ladder.ratings import rating_of
from bot.matches.lifecycle import Terms
from bot.matches.reader import KEPT_IN_MEMORY
from bot.matches.referee import Referee
from bot.matches.turn_clock import is_due
from bot.model import refusals
from bot.model.limits import MINUTE, TIMINGS
from bot.model.match import Ending, Match, Origin, Status
from bot.model.match_state import MatchState
from bot.model.refusals import Refusal
from bot.model.shard import Shard
from bot.model.tournament import (
    CancelledFor,
    Pairing,
    Settlement,
    Stage,
    Tournament,
    TournamentState,
)
from bot.runtime.background import Background
from bot.runtime.clock import Clock
from bot.runtime.subscribers import Subscribers
from bot.store import ladder, match_log, penalties, preference_log, tournament_log
from bot.store.database import Database
from bot.store.formats import StoreError
from bot.tournaments import course, news, rulings, series
from bot.tournaments.limits import BOARDS_A_THREAD, MAX_AHEAD, MAX_OPEN, WAITS_FOR_A_CHANNEL
from bot.tournaments.rulings import Ruling, Verdict

log = structlog.get_logger()

_RETRY = 5
_AT_ONCE = 100
_LISTED = 25
_LATE_START = 10 * MINUTE
"""How late a scheduled start may still happen. If the pace's move time is longer, that applies."""
_CALLED_OFF = {Settlement.AWARDED: Ending.AWARDED, Settlement.WALKOVER: Ending.REMOVED}


OpenThread = Callable[[Tournament, int], Awaitable[int | None]]
"""Returns the id of a tournament's nth thread, opened if need be, or else of its channel.

Returns None if the channel is gone.
"""


class _PairingChanged(Exception):
    """The pairing changed while its match was being dealt."""


class Director:
    def __init__(
        self,
        database: Database,
        referee: Referee,
        clock: Clock,
        background: Background,
        open_room: OpenThread,
        owns: Callable[[int], bool],
        poke: Callable[[int], None],
    ) -> None:
        """Subscribe to matches. `owns` tests for this process's servers; `poke` resets a timer."""
        self._database, self._referee, self._clock = database, referee, clock
        self._background, self._open_thread = background, open_room
        self._owns, self._reschedule = owns, poke
        self._subscribers = Subscribers[int]()
        self._wanted: dict[int, bool] = {}
        """The tournaments being processed, and whether each needs another pass."""
        self._attendance_noted: LRUCache[tuple[int, int], bool] = LRUCache(2 * KEPT_IN_MEMORY)
        record_results(referee)
        referee.publisher.subscribe(self._match_changed)

    def subscribe(self, subscriber: Callable[[int], None]) -> None:
        self._subscribers.add(subscriber)

    async def state(self, number: int, guild_id: int | None = None) -> TournamentState:
        """Return a tournament's state. Raises `NoSuchTournament`, also for another server's."""
        async with self._database.read_one_moment() as connection:
            return await _loaded(connection, number, guild_id)

    async def tournament(self, number: int, guild_id: int | None = None) -> Tournament:
        """Return a tournament like `event`, but without its entrants and pairings."""
        async with self._database.read() as connection:
            found = await tournament_log.row(connection, number)
        if found is None or guild_id not in (None, found.guild_id):
            raise refusals.NoSuchTournament()
        return found

    async def in_server(self, guild_id: int) -> list[Tournament]:
        async with self._database.read() as connection:
            return await tournament_log.in_server(connection, guild_id, _LISTED)

    async def names_in(self, guild_id: int) -> list[tuple[int, str, bool]]:
        """Return every tournament's number and name, and whether it is open."""
        async with self._database.read() as connection:
            return await tournament_log.names_in(connection, guild_id)

    async def matches(self, number: int, round_: int | None = None) -> list[Match]:
        async with self._database.read() as connection:
            return await match_log.of_tournament(connection, number, round_)

    async def games(self, event: TournamentState, round_: int) -> series.Games:
        """Return the match ids of each pairing in a round. Best-of-one needs no query."""
        several = event.tournament.best_of > 1
        return series.games(
            event, await self.matches(event.tournament.id, round_) if several else ()
        )

    async def create(self, new: Tournament) -> Tournament:
        async with self._database.write(new.guild_id) as connection:
            await _require_below_limit(connection, new.guild_id)
            await preference_log.register_server(connection, new.guild_id)
            new = await tournament_log.add(connection, replace(new, wake_at=0))
        self._schedule(new.id)
        return new

    async def change(
        self, tournament: Tournament, decide: Callable[[TournamentState], TournamentState]
    ) -> TournamentState:
        async def step(_connection: AsyncConnection, event: TournamentState) -> TournamentState:
            return decide(event)

        event = await self._write(tournament, step)
        self._schedule(tournament.id)
        return event

    async def join(self, tournament: Tournament, user_id: int) -> TournamentState:
        async def step(connection: AsyncConnection, event: TournamentState) -> TournamentState:
            kind, now = penalties.Kind.REMOVED, self._clock.now()
            if await penalties.of(
                connection, tournament.guild_id, user_id, kind, now, tournament.id
            ):
                raise refusals.YouWereRemoved()
            return course.joined(event, user_id)

        event = await self._write(tournament, step)
        self._schedule(tournament.id)
        return event

    async def start(self, tournament: Tournament) -> None:
        await self._write(tournament, _started)
        self._schedule(tournament.id)

    async def preview(self, tournament: Tournament, ruling: Ruling) -> Verdict:
        """Return what a ruling would do now, and change nothing."""
        async with self._database.read_one_moment() as connection:
            return await self._ruled(connection, tournament, ruling)

    async def rule(self, tournament: Tournament, ruling: Ruling, stamp: int) -> Verdict:
        """Apply a ruling. Raises `RulingChanged` unless it does what its preview's stamp says."""
        async with self._database.write(tournament.guild_id) as connection:
            verdict = await self._ruled(connection, tournament, ruling)
            if verdict.stamp != stamp:
                raise refusals.RulingChanged()
            await self._commit(connection, verdict.before, verdict.after)
        self._schedule(tournament.id)
        return verdict

    async def note_attendance(self, match: Match, user_id: int) -> None:
        """Record that a player opened their match, since they may never get a turn in it."""
        if (
            match.tournament_id
            and match.active
            and (match.id, user_id) not in self._attendance_noted
        ):
            async with self._database.write(match.guild_id) as connection:
                await tournament_log.note_attendance(connection, match, user_id)
            self._attendance_noted[match.id, user_id] = True

    async def detach_from_channel(self, guild_id: int, channel_id: int | None = None) -> None:
        """Detach open tournaments from a lost channel, or with no `channel_id` from any."""
        for tournament in await self.in_server(guild_id):
            if tournament.open and channel_id in (None, tournament.channel_id):
                await self.move_to_channel(tournament, None)

    async def move_to_channel(self, tournament: Tournament, channel_id: int | None) -> None:
        moved = {"channel_id": channel_id, "message_id": None, "rooms": ()}
        await self.change(tournament, lambda event: course.changed(event, **moved))
        for room in set(filter(None, tournament.rooms)):  # Discord reports no lost threads.
            await self._referee.detach_from_channel(tournament.guild_id, room)

    async def run_due(self, shard: Shard) -> float | None:
        """Start processing the tournaments that are due, and return when the next one is."""
        async with self._database.read() as connection:
            waking = await tournament_log.next_to_wake(
                connection, shard, _AT_ONCE + len(self._wanted)
            )
        for number, when in waking.items():
            if not is_due(when, self._clock.now()):
                return when
            self._schedule(number)
        return None

    def _match_changed(self, table: MatchState) -> None:
        match = table.match
        if match.tournament_id is None or not self._owns(match.guild_id):
            return
        if not match.active or match.channel_id is None:
            self._schedule(match.tournament_id)
        elif table.game and table.game.ply == 0:
            self._subscribers.tell(match.tournament_id)  # Its board may be up by now, to be linked.

    def _schedule(self, number: int) -> None:
        if number not in self._wanted:
            self._background.start(self._work_on(number))
        self._wanted[number] = True

    async def _work_on(self, number: int) -> None:
        try:
            while self._wanted[number]:
                self._wanted[number] = False
                try:
                    await self._advance(number)
                except StoreError as error:
                    log.warning("a tournament waits", tournament=number, cause=str(error))
                    self._wanted[number] = True
                    await self._clock.sleep(_RETRY)
                except Refusal:
                    pass  # The tournament has been erased.
        finally:
            del self._wanted[number]

    async def _advance(self, number: int) -> None:
        """Do what is due, then cancel, move and start matches to fit the pairings."""
        event = await self._write(await self.tournament(number), self._due)
        self._subscribers.tell(number)
        tournament = event.tournament
        async with self._database.read() as connection:
            running = await match_log.in_tournament(connection, number, Status.RUNNING)
        pending = [p for p in event.current if not p.how and tournament.stage is Stage.RUNNING]
        wanted = {pairing.match_id: pairing for pairing in pending}
        lost = {
            _thread_index(wanted[m.id]) for m in running if m.id in wanted and m.channel_id is None
        }
        needed = {_thread_index(pairing) for pairing in pending if not pairing.playing}
        rooms = await self._open_threads(tournament, needed | lost)
        for match in running:
            with suppress(match_log.DamagedMatch):
                if match.id not in wanted:
                    await self._referee.call_off(match.id, *_why_called_off(event, match))
                elif match.channel_id is None and (
                    room := rooms.get(_thread_index(wanted[match.id]))
                ):
                    await self._referee.move_to_channel(match.id, room)
        for pairing in pending:
            if not pairing.playing and (room := rooms.get(_thread_index(pairing))):
                with suppress(_PairingChanged):
                    await self._deal(event, pairing, room)
        await self._set_next_wake(tournament)

    async def _due(self, connection: AsyncConnection, event: TournamentState) -> TournamentState:
        tournament, now = event.tournament, self._clock.now()
        if not tournament.open:
            return event
        if is_due(_next_wake(tournament), now):
            event = await _started_or_cancelled(connection, event, now)
        return course.advanced(event) if tournament.channel_id else event

    async def _deal(self, event: TournamentState, pairing: Pairing, room: int) -> None:
        async def claim(connection: AsyncConnection, table: MatchState) -> None:
            before = await _loaded(connection, tournament.id)
            there = {(e.seed, e.user_id) for e in before.playing} >= {
                e[:2] for e in (first, second)
            }
            if not (there and before.tournament.open and pairing in before.pairings):
                raise _PairingChanged
            await _save(connection, before, course.dealt(before, pairing, table.match.id))

        tournament, (first, second) = event.tournament, map(event.seeded, pairing.seeds)
        seat = Seat.FIRST if course.starter(event, pairing) == first.seed else Seat.SECOND
        await self._referee.start(
            tournament.guild_id,
            room,
            first.user_id,
            Terms(second.user_id, tournament.rules, tournament.pace, seat=seat),
            Origin.TOURNAMENT,
            claim=claim,
            tournament=(tournament.id, pairing.round),
        )

    async def _open_threads(self, tournament: Tournament, needed: set[int]) -> dict[int, int]:
        """Return the id of each needed thread by index, opening any that is missing.

        Each is checked again, since Discord may not have reported what happened to it.
        """
        rooms: dict[int, int] = {}
        for index in sorted(needed) if tournament.channel_id else ():
            if (opened := await self._open_thread(tournament, index)) is None:
                await self.move_to_channel(tournament, None)
                return {}
            rooms[index] = opened
            if opened != tournament.thread_id(index):
                await self.change(tournament, partial(_with_thread, index, opened))
        return rooms

    async def _set_next_wake(self, advanced: Tournament) -> None:
        """Set the next wake time or, if the tournament changed meanwhile, ask for another pass."""
        async with self._database.write(advanced.guild_id) as connection:
            now = await tournament_log.row(connection, advanced.id)
            if now is None or self._wanted[advanced.id] or now.version != advanced.version:
                self._wanted[advanced.id] = now is not None
                return
            await tournament_log.set_wake(connection, now.id, wake_at := _next_wake(now))
        if wake_at is not None:
            self._reschedule(advanced.guild_id)

    async def _write(
        self,
        tournament: Tournament,
        step: Callable[[AsyncConnection, TournamentState], Awaitable[TournamentState]],
    ) -> TournamentState:
        async with self._database.write(tournament.guild_id) as connection:
            before = await _loaded(connection, tournament.id)
            return await self._commit(connection, before, await step(connection, before))

    async def _ruled(
        self, connection: AsyncConnection, tournament: Tournament, ruling: Ruling
    ) -> Verdict:
        event = await _loaded(connection, tournament.id)
        running = await match_log.moves_in_tournament(connection, tournament.id)
        return rulings.ruled(event, ruling, running, self._clock.now())

    async def _commit(
        self, connection: AsyncConnection, before: TournamentState, after: TournamentState
    ) -> TournamentState:
        old, new = before.tournament, after.tournament
        if new.open and not old.open:
            await _require_below_limit(connection, new.guild_id)
        if (new.channel_id, new.open) != (old.channel_id, old.open):
            after = course.changed(after, changed_at=self._clock.now())
        return await _save(connection, before, after)


def record_results(referee: Referee) -> None:
    """Register a hook that scores each tournament match in the transaction that ends it."""

    async def record(connection: AsyncConnection, table: MatchState) -> None:
        number = table.match.tournament_id
        if number and (before := await tournament_log.load(connection, number)):
            await _save(connection, before, course.match_ended(before, table))

    referee.writer.on_ending(record)


async def _require_below_limit(connection: AsyncConnection, guild_id: int) -> None:
    """Raise `TooManyTournaments` if the server cannot have another open tournament."""
    if len(await tournament_log.in_server(connection, guild_id, MAX_OPEN, True)) >= MAX_OPEN:
        raise refusals.TooManyTournaments(MAX_OPEN)


def _why_called_off(event: TournamentState, match: Match) -> tuple[Ending, Seat | None]:
    """Return how a match that is no longer needed ends, and who has lost its pairing."""
    for pairing in event.pairings:
        if pairing.match_id == match.id and pairing.winner and pairing.how in _CALLED_OFF:
            loser = event.seeded(pairing.other(pairing.winner))
            return _CALLED_OFF[pairing.how], match.seat_of(loser.user_id)
    return Ending.ORGANISER, None


def _thread_index(pairing: Pairing) -> int:
    return pairing.board // BOARDS_A_THREAD


def _with_thread(index: int, room: int, event: TournamentState) -> TournamentState:
    rooms = dict(enumerate(event.tournament.rooms)) | {index: room}
    return course.changed(event, rooms=tuple(rooms.get(n, 0) for n in range(max(rooms) + 1)))


def _next_wake(tournament: Tournament) -> float | None:
    if not tournament.open:
        return None
    if tournament.channel_id is None:
        return tournament.changed_at + WAITS_FOR_A_CHANNEL
    if tournament.stage is Stage.SIGN_UP:
        return tournament.starts_at or tournament.changed_at + MAX_AHEAD
    return None


async def _started_or_cancelled(
    connection: AsyncConnection, event: TournamentState, now: float
) -> TournamentState:
    """Start or cancel a tournament whose time has come.

    If the start is long overdue the players will have gone, so clear the start time and wait.
    """
    tournament = event.tournament
    if tournament.channel_id is None:
        return course.cancelled(event, CancelledFor.NO_CHANNEL)
    if tournament.starts_at is None:
        return course.cancelled(event, CancelledFor.NEVER_STARTED)
    if now - tournament.starts_at > max(_LATE_START, TIMINGS[tournament.pace].move):
        return course.changed(event, starts_at=None, changed_at=now)
    if len(event.playing) < 2:
        return course.cancelled(event, CancelledFor.TOO_FEW)
    return await _started(connection, event)


async def _started(connection: AsyncConnection, event: TournamentState) -> TournamentState:
    users = [entrant.user_id for entrant in event.playing]
    skills = await ladder.skills(connection, event.tournament.guild_id, users)
    return course.started(event, {user: rating_of(skills.get(user)) for user in users})


async def _loaded(
    connection: AsyncConnection, number: int, guild_id: int | None = None
) -> TournamentState:
    event = await tournament_log.load(connection, number)
    if event is None or guild_id not in (None, event.tournament.guild_id):
        raise refusals.NoSuchTournament()
    return event


async def _save(
    connection: AsyncConnection, before: TournamentState, after: TournamentState
) -> TournamentState:
    if after != before:
        after = course.changed(after, version=before.tournament.version + 1, wake_at=0)
        await tournament_log.save(connection, before, after)
        await tournament_log.add_news(connection, after.tournament, news.between(before, after))
    return after
