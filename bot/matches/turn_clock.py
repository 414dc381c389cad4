"""The clock of one move. Pure: a match and the time in, a match out.

Time only runs out on a player who was warned and could move. Otherwise the clock is paused.
"""

from dataclasses import replace
from typing import TypeVar

from bot.model.limits import EXPIRES_IDLE, MINUTE, OUT_OF_REACH, SHARED_LADDER_GRACE, TIMINGS
from bot.model.match import Alert, Match

_M = TypeVar("_M", bound=Match)

# Timers may fire slightly early, and the database rounds times.
_SLACK = 0.001
_DELIVERY = 10
"""Seconds that a warning may take to arrive before the deadline is extended to match."""
_LAST_CHECK = 5
"""Seconds before the deadline at which the front end checks again that the player can move."""


def is_due(when: float | None, now: float) -> bool:
    return when is not None and now + _SLACK >= when


def started(match: Match, now: float, forced: bool) -> Match:
    """Start the clock for a new move."""
    deadline = now + (TIMINGS[match.pace].move if match.timed else EXPIRES_IDLE)
    match = replace(stopped(match, now), deadline=deadline)
    return replace(
        match,
        wake_at=_warn_at(match) if match.pinged and not forced else now + TIMINGS[match.pace].ping,
    )


def stopped(match: Match, now: float) -> Match:
    return replace(
        match, moved_at=now, deadline=None, wake_at=None, alert=None, warned=False, held_at=None
    )


def ping_time(match: Match, touched_at: float) -> float:
    """Return when a player last seen at `touched_at` is pinged, or has their forced move made."""
    return min(touched_at + TIMINGS[match.pace].ping, _warn_at(match))


def with_due_reminder(match: Match, now: float, touched_at: float) -> Match:
    """Return the match with any reminder that is due, and with its next wake time."""
    if is_due(_warn_at(match), now):
        last_look = _deadline(match) - _LAST_CHECK
        wake_at = match.deadline if is_due(last_look, now) else last_look
        return replace(match, alert=Alert.WARNING, pinged=True, wake_at=wake_at)
    if match.pinged:
        return replace(match, wake_at=_warn_at(match))
    nudge = ping_time(match, touched_at)
    return pinged(match) if is_due(nudge, now) else replace(match, wake_at=nudge)


def pinged(match: Match) -> Match:
    return replace(match, alert=Alert.PING, pinged=True, wake_at=_warn_at(match))


def paused(match: Match, now: float) -> Match:
    """Pause the clock until a reminder gets through, retrying at growing intervals."""
    if match.held_at is None:
        alert = Alert.WARNING if is_due(_warn_at(match), now) else Alert.PING
        match = replace(match, held_at=now, moved_at=now, alert=alert, pinged=True, warned=False)
    assert match.held_at is not None
    again = now + max(MINUTE, (now - match.held_at) / 2)
    return replace(match, wake_at=min(again, given_up_at(match)))


def given_up_at(match: Match) -> float:
    """Return when a paused match stops waiting for its player.

    A deleted channel will not come back, so its players get only one move's time to find another.
    """
    assert match.held_at is not None
    has_channels = all(place.channel_id for place in match.places)
    wait = OUT_OF_REACH[match.pace] if has_channels else TIMINGS[match.pace].move
    return max(match.held_at + (SHARED_LADDER_GRACE if match.shared else wait), _deadline(match))


def reminder_arrived(match: _M, now: float) -> _M:
    """Record that the reminder arrived: resume a paused clock, and give a warning its full time."""
    notice, warned = TIMINGS[match.pace].warning, match.alert is Alert.WARNING
    if match.held_at is not None:
        deadline = now + max(_deadline(match) - match.held_at, notice)
        match = replace(match, held_at=None, moved_at=now, deadline=deadline, wake_at=now)
    elif warned and not match.warned:
        match = replace(match, deadline=max(_deadline(match), now + notice - _DELIVERY))
    return replace(match, warned=warned)


def extended(match: Match, deadline: float, now: float) -> Match:
    """Return the match with a later deadline, which gets a warning of its own."""
    if match.held_at is not None:
        return replace(match, deadline=deadline, alert=Alert.PING)
    alert = None if match.alert is Alert.WARNING else match.alert
    wake_at = now if match.alert else match.wake_at
    return replace(match, deadline=deadline, alert=alert, warned=False, wake_at=wake_at)


def _deadline(match: Match) -> float:
    assert match.deadline is not None
    return match.deadline


def _warn_at(match: Match) -> float:
    return _deadline(match) - (TIMINGS[match.pace].warning if match.timed else 0)
