"""A series: an event that comes back, and what its next event will be like."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from bot.engine.pieces import Rules
from bot.model.limits import DAY, HOUR
from bot.model.match import Pace

EMPTY_TO_PAUSE = 3


class Repeat(StrEnum):
    DAILY = "daily"
    WEEKLY = "weekly"
    MONTHLY = "monthly"


class SeriesStatus(StrEnum):
    RUNNING = "running"
    PAUSED = "paused"
    STOPPED = "stopped"


SIGN_UP_LASTS = {Repeat.DAILY: 12 * HOUR, Repeat.WEEKLY: 3 * DAY, Repeat.MONTHLY: 7 * DAY}


@dataclass(frozen=True, slots=True)
class Series:
    id: int
    """The id of its first event."""
    latest: int
    """The id of its newest event. The next one takes its name, format and channel."""
    repeat: Repeat
    zone: str
    anchor: float
    """One start. All later ones have its local time, and its weekday or day of the month."""
    last_at: float
    """The start for which the newest event was made, even if it has been moved since."""
    next_at: float
    """The start of the first event that has not been made yet."""
    rules: Rules
    pace: Pace
    rounds: int | None = None
    status: SeriesStatus = SeriesStatus.RUNNING
    empty: int = 0
    """How many events were cancelled for lack of players since a match was last played."""
    retry_at: float = 0
    """When to try again, if the server had no room for another tournament."""

    @property
    def running(self) -> bool:
        return self.status is SeriesStatus.RUNNING

    @property
    def wake_at(self) -> float | None:
        """When the next sign-up is to be posted."""
        due = max(self.next_at - SIGN_UP_LASTS[self.repeat], self.retry_at)
        return due if self.running else None

    def after_empty_event(self) -> "Series":
        empty = self.empty + 1
        pauses = self.running and empty >= EMPTY_TO_PAUSE
        return replace(self, empty=empty, status=SeriesStatus.PAUSED if pauses else self.status)


class SeriesLine(NamedTuple):
    """One player's row in a series' table."""

    place: int
    user_id: int
    points: int
    events: int
    titles: int
    """The number of events that they won."""
