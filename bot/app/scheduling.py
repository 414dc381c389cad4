"""Use cases of an event's time and terms: reading a start, moving it, and its series."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from zoneinfo import available_timezones

from bot.app.caller import Caller
from bot.app.organising import Organising
from bot.engine.pieces import Rules
from bot.model import refusals
from bot.model.match import Pace
from bot.model.series import Repeat, Series, SeriesLine, SeriesStatus
from bot.model.tournament import Stage, Tournament, TournamentState
from bot.players.directory import PlayerDirectory
from bot.runtime.clock import Clock
from bot.series import schedule
from bot.series.planner import Planner
from bot.tournaments import course, limits, timetable
from bot.tournaments.director import Director

time_zones = cache(available_timezones)


class Scheduling:
    """Only an event's organiser or an admin may change it. Each change returns the event."""

    def __init__(
        self,
        organising: Organising,
        director: Director,
        planner: Planner,
        directory: PlayerDirectory,
        clock: Clock,
    ) -> None:
        self._organising, self._director, self._planner = organising, director, planner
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
        starts_at = limits.start_of(starts, now, zone)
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
                timetable.require_sign_up(event)
            elif old.series.latest != old.id:
                raise refusals.RulingChanged()
            new_zone = None if old.series else zone
            series = schedule.repeating(old, repeat or _series_of(old).repeat, new_zone, now)
            return course.changed(event, series=series)

        return await self._change(caller, number, decide)

    async def skip(self, caller: Caller, number: int, date: int) -> Tournament:
        return await self._change_series(caller, number, lambda old: schedule.skipped(old, date))

    async def unskip(self, caller: Caller, number: int, date: int) -> Tournament:
        undo = partial(schedule.unskipped, date=date, now=self._clock.now())
        return await self._change_series(caller, number, undo)

    async def rezone(self, caller: Caller, number: int, zone: str) -> Tournament:
        """Correct a series' time zone, and the caller's. A sign-up at the wrong hour moves too."""
        latest, now = await self.latest(caller, number), self._clock.now()
        await self.set_zone(caller, zone)

        def decide(event: TournamentState) -> TournamentState:
            old = event.tournament
            series = schedule.rezoned(_series_of(old), zone)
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
        return await self._change_series(caller, number, lambda old: schedule.resumed(old, now))

    async def latest(self, caller: Caller, number: int) -> Tournament:
        """Return the newest event of a tournament's series, or the tournament if it has none."""
        tournament = await self._organising.managed(caller, number)
        series = tournament.series
        return await self._organising.get(caller, series.latest) if series else tournament

    async def table(self, caller: Caller, number: int) -> list[SeriesLine]:
        return await self._planner.table(_series_of(await self._organising.get(caller, number)))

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
