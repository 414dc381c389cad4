"""The stated limits and times, and the error that a refused request raises."""

from typing import NamedTuple

from bot.model.match import Pace

MINUTE, HOUR, DAY = 60, 3600, 86400

MAX_WAITING = 3
MAX_RUNNING = 10
MAX_UNPLAYED_AN_HOUR = 10
MAX_PINGS_AN_HOUR = 3
"""From one member's challenges to another."""
MAX_FREE_EXITS_A_DAY = 3
MAX_EARLY_WINS = 3
"""Forfeits before the first scoring by which one opponent can raise a player's rating."""
MAX_BLOCKED = 25
WAIT_AFTER_DECLINE = HOUR
KEPT_APART = HOUR
"""How long `/find` does not pair two again, after one has declined or walked away."""
PING_AFTER = MINUTE
KEPT_AFTER_REMOVAL = 30 * DAY
KEPT_WHILE_IDLE = 365 * DAY
"""A player's matches outside the servers' ladders, which no removal would ever erase."""
LISTED_WHILE_IDLE = 90 * DAY
ROLE_PING_EVERY = HOUR
EXPIRES_IDLE = 14 * DAY
"""A match with no clock."""
SHARED_LADDER_GRACE = DAY
"""For a player on the shared ladder whose own place is out of reach."""


class Timing(NamedTuple):
    move: int
    warning: int
    """How long before the deadline."""
    challenge: int
    ping: int = PING_AFTER


TIMINGS = {
    Pace.LIVE: Timing(move=5 * MINUTE, warning=MINUTE, challenge=15 * MINUTE),
    Pace.RELAXED: Timing(move=48 * HOUR, warning=6 * HOUR, challenge=DAY),
    Pace.QUICK: Timing(move=90, warning=30, challenge=15 * MINUTE, ping=20),
}
OUT_OF_REACH = {Pace.LIVE: HOUR, Pace.RELAXED: 7 * DAY, Pace.QUICK: 15 * MINUTE}
"""How long a clock waits for a player who cannot be warned or cannot move."""
MORE_TIME = {
    Pace.LIVE: (5 * MINUTE, 15 * MINUTE),
    Pace.RELAXED: (2 * DAY, 7 * DAY, 21 * DAY),
    Pace.QUICK: (MINUTE, 5 * MINUTE),
}
"""What the waiting player can give at once."""
MAX_TIME_LEFT = {Pace.LIVE: HOUR, Pace.RELAXED: 45 * DAY, Pace.QUICK: 15 * MINUTE}
