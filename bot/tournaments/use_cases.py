"""Who may create, schedule, enter and run a tournament or a series."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple
from zoneinfo import available_timezones

from bot.app.caller import Caller
from bot.app.play import PlaceCheck, Play
from bot.engine.pieces import Rules
from bot.model import refusals
from bot.model.match import Pace
from bot.players import conduct
from bot.players.directory import PlayerDirectory
from bot.runtime.tasks import Clock
from bot.store.database import Connection
from bot.tournaments import course, limits, repeats, timetable
from bot.tournaments.director import Director
from bot.tournaments.model import (
    Format,
    Repeat,
    Series,
    SeriesLine,
    SeriesStatus,
    Stage,
    Tournament,
    TournamentState,
)
from bot.tournaments.rulings import Ruling, Verdict

time_zones = cache(available_timezones)


class TournamentPlan(NamedTuple):
    """What an organiser asks for. The name and the start are as they typed them."""

    name: str
    format: Format
    rules: Rules
    pace: Pace
    rounds: int | None = None
    starts: str | None = None
    best_of: int = 1
    minutes: int | None = None
    repeat: Repeat | None = None


def may_run(caller: Caller, tournament: Tournament) -> bool:
    return caller.is_admin or caller.user_id == tournament.organiser_id


class Organising:
    """A tournament of another server than the caller's is refused like one that is not there."""

    def __init__(
        self, director: Director, directory: PlayerDirectory, play: Play, clock: Clock
    ) -> None:
        self._director, self._directory, self._play, self._clock = director, directory, play, clock

    async def check(self, caller: Caller, plan: TournamentPlan) -> None:
        """Raise whatever `create` would refuse a plan for, apart from its start and its place."""
        server = await self._directory.server(caller.place.guild_id)
        has_role = server.organiser_role_id in caller.role_ids
        if not (caller.is_admin or server.anyone_organises or has_role) or not caller.server_id:
            raise refusals.MayNotOrganise()
        stray_rounds = plan.rounds and plan.format is not Format.SWISS
        if stray_rounds or (plan.best_of != 1 and plan.format is not Format.KNOCKOUT):
            raise refusals.OptionOfAnotherFormat()
        if plan.minutes and plan.format is not Format.ARENA:
            raise refusals.MinutesAreForAnArena()
        if plan.repeat and not plan.starts:
            raise refusals.SeriesNeedsAStart()
        limits.require_pace(plan.format, plan.pace)
        limits.name_of(plan.name)

    async def create(
        self, caller: Caller, plan: TournamentPlan, check_place: PlaceCheck | None = None
    ) -> Tournament:
        """Open a sign-up in the caller's channel. A time of day is read in the caller's zone."""
        await self.check(caller, plan)
        if check_place:
            await check_place()
        await self._play.note_locales(caller)
        now, zone = self._clock.now(), (await self._directory.player(caller.user_id)).zone
        starts_at, read_in = (
            limits.start_and_zone(plan.starts, now, zone) if plan.starts else (None, None)
        )
        new = Tournament(
            id=0,
            guild_id=caller.place.guild_id,
            channel_id=caller.place.channel_id,
            organiser_id=caller.user_id,
            name=limits.name_of(plan.name),
            format=plan.format,
            rules=plan.rules,
            pace=plan.pace,
            changed_at=now,
            starts_at=starts_at,
            rounds=plan.rounds,
            best_of=plan.best_of,
            minutes=plan.minutes or limits.ARENA_MINUTES if plan.format is Format.ARENA else None,
        )
        if plan.repeat:
            new = replace(new, series=repeats.repeating(new, plan.repeat, read_in or zone, now))
        return await self._director.create(new)

    async def get(self, caller: Caller, number: int) -> Tournament:
        return await self._director.tournament(number, caller.place.guild_id)

    async def state(self, caller: Caller, number: int, since: int = 0) -> TournamentState:
        """Return a tournament with its entrants and pairings."""
        return await self._director.state(number, caller.place.guild_id, since)

    async def managed(self, caller: Caller, number: int) -> Tournament:
        """Return a tournament that the caller may run. Raises `NotTheOrganiser`."""
        tournament = await self.get(caller, number)
        if not may_run(caller, tournament):
            raise refusals.NotTheOrganiser()
        return tournament

    async def join(self, caller: Caller, number: int) -> TournamentState:
        async def step(connection: Connection, event: TournamentState) -> TournamentState:
            who, now = (caller.place.guild_id, caller.user_id), self._clock.now()
            if await conduct.penalties_of(connection, *who, conduct.Kind.REMOVED, now, number):
                raise refusals.YouWereRemoved()
            return course.joined(event, caller.user_id)

        tournament = await self.get(caller, number)
        await self._play.note_locales(caller)
        return await self._director.change_in_transaction(tournament, step)

    async def leave(self, caller: Caller, number: int) -> TournamentState:
        leave = partial(course.left, user_id=caller.user_id)
        return await self._director.change(await self.get(caller, number), leave)

    async def pause(self, caller: Caller, number: int) -> TournamentState:
        pause = partial(course.paused, user_id=caller.user_id)
        return await self._director.change(await self.get(caller, number), pause)

    async def start(self, caller: Caller, number: int) -> None:
        await self._director.start(await self.managed(caller, number))

    async def cancel(self, caller: Caller, number: int) -> None:
        await self._director.cancel(await self.managed(caller, number))

    async def move_here(self, caller: Caller, number: int) -> None:
        """Give a tournament that has lost its channel the caller's."""
        tournament = await self.managed(caller, number)
        if tournament.open and tournament.channel_id is None:
            await self._director.move_to_channel(tournament, caller.place.channel_id)

    async def preview(self, caller: Caller, number: int, ruling: Ruling) -> Verdict:
        """Return what a ruling would do, and change nothing."""
        return await self._director.preview(await self.managed(caller, number), ruling)

    async def rule(self, caller: Caller, number: int, ruling: Ruling, stamp: int) -> Verdict:
        """Apply a ruling. Raises `RulingChanged` if the preview with `stamp` no longer holds."""
        return await self._director.rule(await self.managed(caller, number), ruling, stamp)


class Scheduling:
    """Only an event's organiser or an admin may change it. Each change returns the event."""

    def __init__(
        self, organising: Organising, director: Director, directory: PlayerDirectory, clock: Clock
    ) -> None:
        self._organising, self._director = organising, director
        self._directory, self._clock = directory, clock

    async def set_zone(self, caller: Caller, zone: str) -> None:
        """Remember the time zone in which the caller types times."""
        if zone not in time_zones():
            raise refusals.UnknownTimeZone()
        await self._directory.change_player(caller.user_id, zone=zone)

    async def understand(self, caller: Caller, starts: str) -> tuple[float, str] | None:
        """Return a typed time of day, and the zone that it was read in. A delay gives None.

        Raises `TimeZoneNeeded` if the caller has not chosen one.
        """
        now, zone = self._clock.now(), (await self._directory.player(caller.user_id)).zone
        starts_at, read_in = limits.start_and_zone(starts, now, zone)
        return (starts_at, read_in) if read_in else None

    async def move(self, caller: Caller, number: int, starts: str) -> Tournament:
        """Move one event to a typed start. The later events of its series keep their dates."""
        now, zone = self._clock.now(), (await self._directory.player(caller.user_id)).zone
        starts_at, _ = limits.start_and_zone(starts, now, zone)
        return await self._change(caller, number, lambda old: timetable.moved(old, starts_at, now))

    async def set_terms(
        self, caller: Caller, number: int, rules: Rules | None = None, pace: Pace | None = None
    ) -> Tournament:
        """Change an event that has not started, and the later events of its series."""

        def decide(event: TournamentState) -> TournamentState:
            old = event.tournament
            if pace:
                limits.require_pace(old.format, pace)
            if series := old.series:
                series = replace(series, rules=rules or series.rules, pace=pace or series.pace)
                event = course.changed(event, series=series)
                if old.stage is not Stage.SIGN_UP:
                    return event
            return timetable.with_terms(event, rules or old.rules, pace or old.pace)

        return await self._change(caller, number, decide)

    async def repeat(self, caller: Caller, number: int, repeat: Repeat | None = None) -> Tournament:
        """Have an event come back, counting from its start: by default as often as it does now.

        A new series takes the caller's time zone.
        """
        now, zone = self._clock.now(), (await self._directory.player(caller.user_id)).zone

        def decide(event: TournamentState) -> TournamentState:
            old = event.tournament
            if old.series is None:
                course.require_sign_up(event)
            elif old.series.latest != old.id:
                raise refusals.RulingChanged()
            new_zone = None if old.series else zone
            series = repeats.repeating(old, repeat or _series_of(old).repeat, new_zone, now)
            return course.changed(event, series=series)

        return await self._change(caller, number, decide)

    async def skip(self, caller: Caller, number: int, date: int) -> Tournament:
        return await self._change_series(caller, number, lambda old: repeats.skipped(old, date))

    async def unskip(self, caller: Caller, number: int, date: int) -> Tournament:
        undo = partial(repeats.unskipped, date=date, now=self._clock.now())
        return await self._change_series(caller, number, undo)

    async def rezone(self, caller: Caller, number: int, zone: str) -> Tournament:
        """Correct a series' time zone, and the caller's. A sign-up at the wrong hour moves too."""
        latest, now = await self.latest(caller, number), self._clock.now()
        await self.set_zone(caller, zone)

        def decide(event: TournamentState) -> TournamentState:
            old = event.tournament
            series = repeats.rezoned(_series_of(old), zone)
            event = course.changed(event, series=series)
            on_time = old.stage is Stage.SIGN_UP and old.starts_at == _series_of(old).last_at
            if on_time and now < series.last_at != old.starts_at:
                return timetable.moved(event, series.last_at, now)
            return event

        return await self._change(caller, latest.id, decide)

    async def stop(self, caller: Caller, number: int) -> Tournament:
        return await self._change_series(
            caller, number, lambda old: replace(old, status=SeriesStatus.STOPPED)
        )

    async def resume(self, caller: Caller, number: int) -> Tournament:
        """Run a series again, and take back its skips. If it lost its channel, it comes here."""
        latest, now = await self.latest(caller, number), self._clock.now()
        if latest.channel_id is None:
            await self._director.move_to_channel(latest, caller.place.channel_id)
        return await self._change_series(caller, number, lambda old: repeats.resumed(old, now))

    async def latest(self, caller: Caller, number: int) -> Tournament:
        """Return the newest event of a tournament's series, or the tournament if it has none."""
        tournament = await self._organising.managed(caller, number)
        series = tournament.series
        return await self._organising.get(caller, series.latest) if series else tournament

    async def table(self, caller: Caller, number: int) -> list[SeriesLine]:
        series = _series_of(await self._organising.get(caller, number))
        return await self._director.series_table(series)

    async def _change_series(
        self, caller: Caller, number: int, decide: Callable[[Series], Series]
    ) -> Tournament:
        return await self._change(
            caller,
            number,
            lambda event: course.changed(event, series=decide(_series_of(event.tournament))),
        )

    async def _change(
        self, caller: Caller, number: int, decide: Callable[[TournamentState], TournamentState]
    ) -> Tournament:
        tournament = await self._organising.managed(caller, number)
        return (await self._director.change(tournament, decide)).tournament


def _series_of(tournament: Tournament) -> Series:
    if tournament.series is None:
        raise refusals.NotASeries()
    return tournament.series
