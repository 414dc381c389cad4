"""Makes each series' next event when its sign-up is due.

The event and the series' next date are saved together, so no date is ever made twice.
"""

from contextlib import suppress
from dataclasses import replace

from bot.matches.turn_clock import is_due
from bot.model import refusals
from bot.model.limits import HOUR, MINUTE
from bot.model.match import Shard
from bot.runtime.tasks import Clock
from bot.store.database import Connection, Database
from bot.tournaments import course, repeats, store
from bot.tournaments.director import Director, require_room
from bot.tournaments.model import Series, SeriesStatus, Tournament, TournamentState

_AT_ONCE = 20
_LEAST_NOTICE = 30 * MINUTE
"""A date that is nearer than this when its sign-up can be posted is left out."""
_RETRY = HOUR


class Planner:
    def __init__(self, database: Database, director: Director, clock: Clock) -> None:
        self._database, self._director, self._clock = database, director, clock

    async def run_due(self, shard: Shard) -> float | None:
        """Make the events that are due, and return when the next one is."""
        waking = await self._database.fetch(store.next_series_to_wake, shard, _AT_ONCE)
        due = [number for number, when in waking.items() if is_due(when, self._clock.now())]
        for number in due:
            with suppress(refusals.NoSuchTournament):  # Its server has just been erased.
                latest = await self._director.tournament(number)
                await self._director.change_in_transaction(latest, self._follow)
        return min(waking.values(), default=None)

    async def _follow(self, connection: Connection, event: TournamentState) -> TournamentState:
        latest, series, now = event.tournament, event.tournament.series, self._clock.now()
        if series is None or series.latest != latest.id or not is_due(series.wake_at, now):
            return event
        if latest.channel_id is None:
            return course.changed(event, series=replace(series, status=SeriesStatus.PAUSED))
        if series.next_at < now + _LEAST_NOTICE:
            next_at = repeats.date_after(series, now + _LEAST_NOTICE)
            return course.changed(event, series=replace(series, next_at=next_at))
        following = replace(series, next_at=repeats.date_after(series, series.next_at))
        try:
            await require_room(connection, latest.guild_id)
        except refusals.TooManyTournaments:
            has_time = now + _RETRY + _LEAST_NOTICE < series.next_at
            waiting = replace(series if has_time else following, retry_at=now + _RETRY)
            return course.changed(event, series=waiting)
        new = _event_like(latest, replace(following, last_at=series.next_at), now)
        return course.changed(event, series=(await store.add(connection, new)).series)


def _event_like(latest: Tournament, series: Series, now: float) -> Tournament:
    return Tournament(
        id=0,
        guild_id=latest.guild_id,
        channel_id=latest.channel_id,
        organiser_id=latest.organiser_id,
        name=latest.name,
        format=latest.format,
        rules=series.rules,
        pace=series.pace,
        changed_at=now,
        starts_at=series.last_at,
        rounds=series.rounds,
        best_of=latest.best_of,
        wake_at=0,
        name_blocked=latest.name_blocked,
        minutes=latest.minutes,
        series=series,
    )
