"""When a series' events start, an organiser's changes to that, and its table. Pure."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from itertools import count
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta

from bot.model import refusals
from bot.model.limits import DAY
from bot.tournaments import standings
from bot.tournaments.model import Repeat, Series, SeriesLine, SeriesStatus, Tournament

_HALF_A_DAY = DAY / 2
_STEPS = {
    Repeat.DAILY: relativedelta(days=1),
    Repeat.WEEKLY: relativedelta(weeks=1),
    Repeat.MONTHLY: relativedelta(months=1),
}
POINTS = (10, 7, 5, 4, 3, 2, 1)
"""For each place. The last is for all the rest, so that turning up always counts."""


def date_after(series: Series, moment: float) -> float:
    """Return the first start after a moment. A month without the anchor's day uses its last."""
    anchor = datetime.fromtimestamp(series.anchor, ZoneInfo(series.zone))
    starts = ((anchor + _STEPS[series.repeat] * n).timestamp() for n in count(1))
    # A stored time may differ from a computed one in its last digits.
    return next(start for start in starts if start > moment + 1)


def repeating(event: Tournament, repeat: Repeat, zone: str | None, now: float) -> Series:
    """Return an event's series, new or changed, with dates that follow from the event's start."""
    if event.starts_at is None:
        raise refusals.SeriesNeedsAStart()
    series = event.series or Series(
        event.id, event.id, repeat, "UTC", 0, 0, 0, event.rules, event.pace, event.rounds
    )
    kept = skips(series, now) if event.series and repeat is series.repeat else 0
    series = replace(series, repeat=repeat, zone=zone or series.zone)
    series = resumed(replace(series, anchor=event.starts_at, last_at=event.starts_at), now)
    return _skipping(series, kept)


def rezoned(series: Series, zone: str) -> Series:
    """Return a series as if it had always followed the clocks of `zone`. Its dates stay."""
    series = replace(series, zone=zone)
    if series.last_at != series.anchor:
        series = replace(series, last_at=date_after(series, series.last_at - _HALF_A_DAY))
    return replace(series, next_at=date_after(series, series.next_at - _HALF_A_DAY))


def skips(series: Series, now: float) -> int:
    """Return how many of the dates to come are skipped."""
    date, found = resumed(series, now).next_at, 0
    while series.running and date < series.next_at - 1:
        date, found = date_after(series, date), found + 1
    return found


def resumed(series: Series, now: float) -> Series:
    """Return a series that runs, from its first date still to come. That takes back any skip."""
    next_at = date_after(series, max(now, series.last_at))
    return replace(series, status=SeriesStatus.RUNNING, next_at=next_at, empty=0, retry_at=0)


def skipped(series: Series, date: int) -> Series:
    """Skip the next date. If that is no longer `date`, as after a double tap, change nothing."""
    if int(series.next_at) != date:
        return series
    return replace(series, next_at=date_after(series, series.next_at))


def unskipped(series: Series, date: int, now: float) -> Series:
    """Take back the latest skip, if the next date is still `date`."""
    if int(series.next_at) != date or not (dates := skips(series, now)):
        return series
    return _skipping(replace(series, next_at=resumed(series, now).next_at), dates - 1)


def _skipping(series: Series, dates: int) -> Series:
    for _ in range(dates):
        series = skipped(series, int(series.next_at))
    return series


def points_table(places: Iterable[tuple[int, int]]) -> list[SeriesLine]:
    """Rank players by points and then by events won, given each one's id with each place."""
    theirs = defaultdict(list)
    for user_id, place in places:
        theirs[user_id].append(place)
    scores = {
        user_id: (sum(POINTS[min(place, len(POINTS)) - 1] for place in found), found.count(1))
        for user_id, found in theirs.items()
    }
    return [
        SeriesLine(place, user_id, scores[user_id][0], len(theirs[user_id]), scores[user_id][1])
        for user_id, place in standings.places(scores).items()
    ]
