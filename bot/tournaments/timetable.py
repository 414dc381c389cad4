"""What the clock does to a tournament: its reminder, check-in, start and end. Pure."""

import math
from collections.abc import Mapping

from bot.engine.pieces import Rules
from bot.matches.turn_clock import is_due
from bot.model import refusals
from bot.model.limits import HOUR, MINUTE, TIMINGS
from bot.model.match import Pace
from bot.tournaments import arena, course
from bot.tournaments.limits import MAX_AHEAD, WAITS_FOR_A_CHANNEL
from bot.tournaments.model import CancelledFor, Entrant, Stage, Tournament, TournamentState

CHECK_IN = 15 * MINUTE
_SHORTEST_CHECK_IN = 5 * MINUTE
_REMINDER = HOUR
"""How long before the start entrants are reminded, if there is no check-in."""
_SMALL_MOVE = 30 * MINUTE
"""A start that is moved by no more than this keeps its check-ins."""
_LATE_START = 10 * MINUTE
"""How late a scheduled start may still happen. If the pace's move time is longer, that applies."""

Ratings = Mapping[int, float]


def reminder_time(tournament: Tournament) -> float | None:
    notice = CHECK_IN if tournament.has_check_in else _REMINDER
    return tournament.starts_at and tournament.starts_at - notice


def next_wake(event: TournamentState) -> float | None:
    tournament = event.tournament
    if not tournament.open:
        return None
    if tournament.channel_id is None:
        return tournament.changed_at + WAITS_FOR_A_CHANNEL
    if tournament.stage is Stage.RUNNING:
        return arena.next_wake(event) if tournament.is_arena else None
    if tournament.starts_at is None:
        return tournament.changed_at + MAX_AHEAD
    return tournament.starts_at if tournament.reminded else reminder_time(tournament)


def caught_up(
    event: TournamentState, ratings: Ratings, now: float, past: arena.Past | None = None
) -> TournamentState:
    """Do all that is due. `ratings` are needed once the start time has come."""
    due = is_due(next_wake(event), now)
    if event.tournament.channel_id is None:
        return course.cancelled(event, CancelledFor.NO_CHANNEL) if due else event
    if event.tournament.stage is Stage.SIGN_UP and due:
        event = _reminded_or_started(event, ratings, now)
    if event.tournament.stage is Stage.RUNNING and event.tournament.is_arena:
        over = is_due(event.tournament.ends_at, now)
        return course.placed(arena.ended(event)) if over else arena.paired(event, now, past)
    return course.advanced(event)


def started(event: TournamentState, ratings: Ratings, now: float) -> TournamentState:
    minutes = event.tournament.minutes
    return course.changed(
        course.started(event, ratings), ends_at=minutes and now + minutes * MINUTE
    )


def latest_start(tournament: Tournament) -> float:
    """Return the time that a moved start must stay before: that of its series' next event."""
    series = tournament.series
    if series and series.latest != tournament.id:
        return series.last_at
    return series.next_at if series and series.running else math.inf


def moved(event: TournamentState, starts_at: float, now: float) -> TournamentState:
    """Move the start, but leave time for whoever has yet to check in."""
    old = course.require_sign_up(event).tournament.starts_at
    if starts_at + MINUTE > latest_start(event.tournament):
        raise refusals.PastTheNextEvent()
    event = course.changed(event, starts_at=starts_at)
    event = event if old and abs(starts_at - old) <= _SMALL_MOVE else _to_be_reminded(event)
    return _with_time_to_check_in(event, now) if _absent(event) else event


def with_terms(event: TournamentState, rules: Rules, pace: Pace) -> TournamentState:
    after = course.changed(course.require_sign_up(event), rules=rules, pace=pace)
    same = after.tournament.has_check_in == event.tournament.has_check_in
    return after if same else _to_be_reminded(after)


def _absent(event: TournamentState) -> list[Entrant]:
    return [one for one in event.playing if event.tournament.has_check_in and not one.checked_in]


def _with_time_to_check_in(event: TournamentState, now: float) -> TournamentState:
    starts_at = max(event.tournament.starts_at or 0, now + _SHORTEST_CHECK_IN)
    return course.changed(event, starts_at=starts_at)


def _to_be_reminded(event: TournamentState) -> TournamentState:
    entrants = tuple(entrant._replace(checked_in=False) for entrant in event.entrants)
    return course.changed(event._replace(entrants=entrants), reminded=False)


def _reminded_or_started(event: TournamentState, ratings: Ratings, now: float) -> TournamentState:
    tournament, starts_at = event.tournament, event.tournament.starts_at
    if starts_at is None:
        return course.cancelled(event, CancelledFor.NEVER_STARTED)
    if now - starts_at > max(_LATE_START, TIMINGS[tournament.pace].move):
        return _missed(event, now)
    absent = _absent(event)
    # Nobody may be left out for missing a check-in that the bot did not hold.
    could_not = not tournament.reminded or now - starts_at > MINUTE
    if absent and could_not:
        return course.changed(_with_time_to_check_in(event, now), reminded=True)
    if not is_due(starts_at, now):
        return course.changed(event, reminded=True)
    present = event._replace(entrants=tuple(e for e in event.entrants if e not in absent))
    if not course.may_start(present):
        return course.cancelled(event, CancelledFor.TOO_FEW)
    return started(present, ratings, now)


def _missed(event: TournamentState, now: float) -> TournamentState:
    """The players will have gone. Wait for the organiser, unless a series brings the next event."""
    if event.tournament.series and event.tournament.series.running:
        return course.cancelled(event, CancelledFor.START_MISSED)
    return course.changed(_to_be_reminded(event), starts_at=None, changed_at=now)
