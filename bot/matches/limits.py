"""The stated limits and times, and the error that a refused request raises."""

from typing import NamedTuple

from bot.store.rows import Pace

MINUTE, HOUR, DAY = 60, 3600, 86400

MAX_WAITING = 3
MAX_RUNNING = 10
MAX_UNPLAYED_AN_HOUR = 10
PING_AFTER = MINUTE
KEPT_AFTER_REMOVAL = 30 * DAY


class Timing(NamedTuple):
    move: int
    warning: int
    """How long before the deadline."""
    challenge: int


TIMINGS = {
    Pace.LIVE: Timing(move=5 * MINUTE, warning=MINUTE, challenge=15 * MINUTE),
    Pace.RELAXED: Timing(move=48 * HOUR, warning=6 * HOUR, challenge=DAY),
}


class Refusal(Exception):
    """A request that changes nothing. The message tells the person why, and what to do."""
