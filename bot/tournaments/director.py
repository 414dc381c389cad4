"""Runs tournaments: each change is saved first, and then matches are started or ended to fit it.

A tournament stays due until that is done, so work that a crash interrupts resumes at startup.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from cachetools import LRUCache, TTLCache

from bot.engine.pieces import Seat
from bot.ladder import store as ladder_store
from bot.ladder.ratings import rating_of
from bot.matches.lifecycle import Terms
from bot.matches.reader import KEPT_IN_MEMORY
from bot.matches.referee import Referee
from bot.matches.turn_clock import is_due
from bot.model import refusals
from bot.model.match import Ending, Match, Origin, Place, RoundFacts, Shard, Status
from bot.model.match_state import MatchState
from bot.players import store as player_store
from bot.runtime.tasks import Background, Subscribers, log
from bot.store import match_log
from bot.store.database import Connection
from bot.store.formats import StoreError
from bot.tournaments import arena, course, news, repeats, rulings, store, timetable
from bot.tournaments.limits import ARENA_BOARDS_A_THREAD, BOARDS_A_THREAD, MAX_OPEN, MAX_SERIES
from bot.tournaments.model import (
    NO_HISTORY,
    CancelledFor,
    Games,
    Pairing,
    Series,
    SeriesLine,
    Settlement,
    Stage,
    Tournament,
    TournamentState,
)
from bot.tournaments.rulings import Action, Ruling, Verdict

_RETRY = 5
_AT_ONCE = 100
_LISTED = 25
_LONG_ARENA, _PAST_KEPT = 200, 60
"""An arena of more pairings than this is paired by standings that are up to so many seconds old."""
_CALLED_OFF = {Settlement.AWARDED: Ending.AWARDED, Settlement.WALKOVER: Ending.REMOVED}


OpenThread = Callable[[Tournament, int], Awaitable[int | None]]
"""Returns the id of a tournament's nth thread, opened if need be, or else of its channel.

Returns None if the channel is gone.
"""


Step = Callable[[Connection, TournamentState], Awaitable[TournamentState]]


class TournamentChange(NamedTuple):
    number: int
    guild_id: int


class _PairingChanged(Exception):
    """The pairing changed while its match was being dealt."""


class Director:
    def __init__(
        self,
        referee: Referee,
        background: Background,
        open_thread: OpenThread,
        owns: Callable[[int], bool],
        reschedule: Callable[[int], None],
    ) -> None:
        """`owns` tests for this process's servers, and `reschedule` resets a server's timer."""
        self._database, self._referee, self._clock = referee.database, referee, referee.clock
        self._background, self._open_thread = background, open_thread
        self._owns, self._reschedule = owns, reschedule
        self.changes = Subscribers[TournamentChange]()
        self._wanted: dict[int, bool] = {}
        """The tournaments being processed, and whether each needs another pass."""
        self._pasts: TTLCache[int, arena.Past] = TTLCache(_AT_ONCE, _PAST_KEPT, self._clock.now)
        self._attendance_noted: LRUCache[tuple[int, int], bool] = LRUCache(2 * KEPT_IN_MEMORY)

    async def state(
        self, number: int, guild_id: int | None = None, since: int = 0
    ) -> TournamentState:
        """Return a tournament's state. Raises `NoSuchTournament`, also for another server's."""
        async with self._database.read_one_moment() as connection:
            return await _loaded(connection, number, guild_id, since)

    async def tournament(self, number: int, guild_id: int | None = None) -> Tournament:
        """Return a tournament like `state`, but without its entrants and pairings."""
        found = await self._database.fetch(store.row, number)
        if found is None or guild_id not in (None, found.guild_id):
            raise refusals.NoSuchTournament()
        return found

    async def in_server(self, guild_id: int) -> list[Tournament]:
        return await self._database.fetch(store.in_server, guild_id, _LISTED)

    async def names_in(self, guild_id: int) -> list[tuple[int, str, bool]]:
        """Return every tournament's number and name, and whether it is open."""
        return await self._database.fetch(store.names_in, guild_id)

    async def matches(self, number: int, round_: int | None = None) -> list[Match]:
        return await self._database.fetch(match_log.of_tournament, number, round_)

    async def games(self, event: TournamentState, round_: int) -> Games:
        """Return the match ids of each pairing in a round. Best-of-one needs no query."""
        several = event.tournament.best_of > 1
        played = await self.matches(event.tournament.id, round_) if several else ()
        return course.games(event, played)

    async def next_start(self, after: Tournament) -> float | None:
        """Return when the next event in a tournament's channel starts, if one is planned."""
        return await self._database.fetch(store.next_start_of_series, after, self._clock.now())

    async def series_table(self, series: Series) -> list[SeriesLine]:
        return repeats.points_table(await self._database.fetch(store.places_in_series, series.id))

    async def create(self, new: Tournament) -> Tournament:
        async with self._database.write(new.guild_id) as connection:
            await require_room(connection, new.guild_id)
            if new.series:
                await _require_room_for_series(connection, new.guild_id)
            await player_store.register_server(connection, new.guild_id)
            new = await store.add(connection, replace(new, wake_at=0))
        self._schedule(new.id)
        return new

    async def change(
        self, tournament: Tournament, decide: Callable[[TournamentState], TournamentState]
    ) -> TournamentState:
        async def step(_connection: Connection, event: TournamentState) -> TournamentState:
            return decide(event)

        return await self.change_in_transaction(tournament, step)

    async def change_in_transaction(self, tournament: Tournament, step: Step) -> TournamentState:
        async with self._database.write(tournament.guild_id) as connection:
            before = await _loaded(connection, tournament.id)
            event = await self._commit(connection, before, await step(connection, before))
        self._schedule(tournament.id)
        return event

    async def start(self, tournament: Tournament) -> None:
        async def step(connection: Connection, event: TournamentState) -> TournamentState:
            after = timetable.started(event, await _ratings(connection, event), self._clock.now())
            return await _keep_for_undo(connection, Ruling(Action.UNDO_START), event, after)

        await self.change_in_transaction(tournament, step)

    async def cancel(self, tournament: Tournament) -> None:
        async def step(connection: Connection, event: TournamentState) -> TournamentState:
            after = course.cancelled(event)
            return await _keep_for_undo(connection, Ruling(Action.RESUME), event, after)

        await self.change_in_transaction(tournament, step)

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
            _, before, after = verdict
            await self._commit(connection, before, after)
            if ruling.undoing:
                await _keep_for_undo(connection, ruling.undoing, before, after)
            else:
                subject = ruling.subject(before)
                await store.drop_undo_record(connection, tournament.id, subject)
        self._pasts.pop(tournament.id, None)  # An undone start drops the pairings that it covers.
        self._schedule(tournament.id)
        return verdict

    async def note_attendance(self, match: Match, user_id: int) -> None:
        """Record that a player opened their match, since they may never get a turn in it."""
        visit = match.id, user_id
        if match.tournament_id and match.active and visit not in self._attendance_noted:
            await self._database.commit_under(match.guild_id, store.note_attendance, match, user_id)
            self._attendance_noted[visit] = True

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
        waking = await self._database.fetch(store.next_to_wake, shard, _AT_ONCE + len(self._wanted))
        for number, when in waking.items():
            if not is_due(when, self._clock.now()):
                return when
            self._schedule(number)
        return None

    def match_changed(self, state: MatchState) -> None:
        match = state.match
        if match.tournament_id is None or not self._owns(match.guild_id):
            return
        if not match.active or match.channel_id is None:
            self._schedule(match.tournament_id)
        elif state.game and state.game.ply == 0:
            # Its board may be up by now, to be linked.
            self.changes.tell(TournamentChange(match.tournament_id, match.guild_id))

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
                except refusals.Refusal:
                    pass  # The tournament has been erased.
        finally:
            del self._wanted[number]

    async def _advance(self, number: int) -> None:
        """Do what is due, then cancel, move and start matches to fit the pairings."""
        event = await self._do_what_is_due(await self.tournament(number))
        tournament = event.tournament
        self.changes.tell(TournamentChange(number, tournament.guild_id))
        running = await self._database.fetch(
            match_log.running_in_tournament, tournament.guild_id, number
        )
        pending = [p for p in event.current if not p.how and tournament.stage is Stage.RUNNING]
        overtime = [p for p in event.pairings if p.how is Settlement.UNFINISHED]
        wanted = {pairing.match_id: pairing for pairing in pending + overtime}
        lost = [wanted[m.id] for m in running if m.id in wanted and m.channel_id is None]
        undealt = [pairing for pairing in pending if not pairing.playing]
        thread_of = partial(_thread_index, tournament)
        rooms = await self._open_threads(tournament, set(map(thread_of, lost + undealt)))
        for match in running:
            with suppress(match_log.DamagedMatch):
                if match.id not in wanted:
                    await self._referee.call_off(match.id, *_why_called_off(event, match))
                elif match.channel_id is None and (room := rooms.get(thread_of(wanted[match.id]))):
                    await self._referee.move_to_channel(match.id, room)
        for pairing in undealt:
            if room := rooms.get(thread_of(pairing)):
                with suppress(_PairingChanged):
                    await self._deal(event, pairing, room)
        await self._set_next_wake(event)

    async def _do_what_is_due(self, tournament: Tournament) -> TournamentState:
        number = tournament.id
        if tournament.is_arena and tournament.round > _LONG_ARENA and number not in self._pasts:
            self._pasts[number] = arena.past_of(await self.state(number))
        async with self._database.write(tournament.guild_id) as connection:
            now = self._clock.now()
            # The final places need every result.
            past = None if is_due(tournament.ends_at, now) else self._pasts.get(number)
            before = await _loaded(connection, number, since=past.round if past else 0)
            may_start = is_due(before.tournament.starts_at, now)
            ratings = await _ratings(connection, before) if may_start else {}
            after = timetable.caught_up(before, ratings, now, past)
            return await self._commit(connection, before, after)

    async def _deal(self, event: TournamentState, pairing: Pairing, room: int) -> None:
        async def claim(connection: Connection, state: MatchState) -> None:
            before = await _loaded(connection, tournament.id, since=NO_HISTORY)
            there = {e[:2] for e in before.playing} >= {first[:2], second[:2]}
            if not (there and before.tournament.open and pairing in before.pairings):
                raise _PairingChanged
            await _save(connection, before, course.dealt(before, pairing, state.match.id))

        tournament, (first, second) = event.tournament, map(event.seeded, pairing.seeds)
        seat = Seat.FIRST if course.starter(event, pairing) == first.seed else Seat.SECOND
        won = (pairing.first_wins, pairing.second_wins) if tournament.best_of > 1 else ()
        await self._referee.start(
            tournament.guild_id,
            [Place(tournament.guild_id, room)],
            first.user_id,
            Terms(second.user_id, tournament.rules, tournament.pace, seat=seat),
            Origin.TOURNAMENT,
            claim=claim,
            tournament=(tournament.id, pairing.round),
            round_facts=RoundFacts(tournament.format, tournament.rounds or 0, won),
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

    async def _set_next_wake(self, event: TournamentState) -> None:
        """Set the next wake time or, if the tournament changed meanwhile, ask for another pass."""
        advanced = event.tournament
        async with self._database.write(advanced.guild_id) as connection:
            now = await store.row(connection, advanced.id)
            if now is None or self._wanted[advanced.id] or now.version != advanced.version:
                self._wanted[advanced.id] = now is not None
                return
            await store.note(connection, now.id, wake_at=(wake_at := timetable.next_wake(event)))
        if wake_at is not None or now.series:
            self._reschedule(advanced.guild_id)

    async def _ruled(
        self, connection: Connection, tournament: Tournament, ruling: Ruling
    ) -> Verdict:
        event = await _loaded(connection, tournament.id)
        running = await match_log.moves_in_tournament(connection, tournament.id)
        record = await store.undo_record(connection, tournament.id, ruling.subject(event))
        return rulings.ruled(event, ruling, running, self._clock.now(), record)

    async def _commit(
        self, connection: Connection, before: TournamentState, after: TournamentState
    ) -> TournamentState:
        old, new = before.tournament, after.tournament
        if new.open and not old.open:
            await require_room(connection, new.guild_id)
        if new.series and new.series.running and not (old.series and old.series.running):
            await _require_room_for_series(connection, new.guild_id)
        was_empty = old.open and new.cancelled_for is CancelledFor.TOO_FEW
        if new.series and was_empty:
            after = course.changed(after, series=new.series.after_empty_event())
        if (new.channel_id, new.open) != (old.channel_id, old.open):
            after = course.changed(after, changed_at=self._clock.now())
        return await _save(connection, before, after)


async def record_result(connection: Connection, state: MatchState) -> None:
    """Score a tournament's match, in the transaction that ends it."""
    number = state.match.tournament_id
    since = 0 if state.match.status is Status.VOIDED else NO_HISTORY
    if number and (before := await store.load(connection, number, since)):
        after = course.match_ended(before, state)
        if (series := after.tournament.series) and state.match.status is Status.FINISHED:
            after = course.changed(after, series=replace(series, empty=0))
        await _save(connection, before, after)


async def require_room(connection: Connection, guild_id: int) -> None:
    """Raise `TooManyTournaments` if the server cannot have another open tournament."""
    if len(await store.in_server(connection, guild_id, MAX_OPEN, True)) >= MAX_OPEN:
        raise refusals.TooManyTournaments(MAX_OPEN)


async def _require_room_for_series(connection: Connection, guild_id: int) -> None:
    if await store.count_running_series(connection, guild_id) >= MAX_SERIES:
        raise refusals.TooManySeries(MAX_SERIES)


async def _keep_for_undo(
    connection: Connection, undo: Ruling, before: TournamentState, after: TournamentState
) -> TournamentState:
    record = rulings.undo_record(before, after)
    await store.add_undo_record(connection, before.tournament, undo.subject(after), record)
    return after


def _why_called_off(event: TournamentState, match: Match) -> tuple[Ending, Seat | None]:
    """Return how a match that is no longer needed ends, and who has lost its pairing."""
    for pairing in event.pairings:
        if pairing.match_id == match.id and pairing.winner and pairing.how in _CALLED_OFF:
            loser = event.seeded(pairing.other(pairing.winner))
            return _CALLED_OFF[pairing.how], match.seat_of(loser.user_id)
    return Ending.ORGANISER, None


def _thread_index(tournament: Tournament, pairing: Pairing) -> int:
    return pairing.board // (ARENA_BOARDS_A_THREAD if tournament.is_arena else BOARDS_A_THREAD)


def _with_thread(index: int, room: int, event: TournamentState) -> TournamentState:
    rooms = dict(enumerate(event.tournament.rooms)) | {index: room}
    return course.changed(event, rooms=tuple(rooms.get(n, 0) for n in range(max(rooms) + 1)))


async def _ratings(connection: Connection, event: TournamentState) -> dict[int, float]:
    """Return the entrants' ratings, which only a start needs."""
    if event.tournament.stage is not Stage.SIGN_UP:
        return {}
    users = [entrant.user_id for entrant in event.playing]
    skills = await ladder_store.skills(connection, event.tournament.guild_id, users)
    return {user: rating_of(skills.get(user)) for user in users}


async def _loaded(
    connection: Connection, number: int, guild_id: int | None = None, since: int = 0
) -> TournamentState:
    event = await store.load(connection, number, since)
    if event is None or guild_id not in (None, event.tournament.guild_id):
        raise refusals.NoSuchTournament()
    return event


async def _save(
    connection: Connection, before: TournamentState, after: TournamentState
) -> TournamentState:
    if after != before:
        after = course.changed(after, version=before.tournament.version + 1, wake_at=0)
        await store.save(connection, before, after)
        await store.add_news(connection, after.tournament, news.between(before, after))
    return after
