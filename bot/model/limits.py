"""The limits and durations that players are held to. Times are in seconds."""

from typing import NamedTuple

from bot.model.match import Pace

MINUTE, HOUR, DAY = 60, 3600, 86400

MAX_WAITING = 3
MAX_RUNNING = 10
MAX_UNPLAYED_AN_HOUR = 10
MAX_PINGS_AN_HOUR = 3
"""How many of one member's unanswered challenges to another may ping them in an hour."""
MAX_FREE_EXITS_A_DAY = 3
MAX_EARLY_WINS = 3
"""How many forfeits before the first scoring, by one opponent, can raise a player's rating."""
MAX_BLOCKED = 25
WAIT_AFTER_DECLINE = HOUR
KEPT_APART = HOUR
"""How long `/find` avoids pairing two players after one declined or left their match early."""
PING_AFTER = MINUTE
KEPT_AFTER_REMOVAL = 30 * DAY
KEPT_WHILE_IDLE = 365 * DAY
"""How long an idle player's matches outside servers are kept: no server's removal erases them."""
LISTED_WHILE_IDLE = 90 * DAY
ROLE_PING_EVERY = HOUR
EXPIRES_IDLE = 14 * DAY
"""How long a match with no clock may go without a move before it is cancelled."""
SHARED_LADDER_GRACE = DAY
"""How long a paused clock waits for an unreachable player on the shared ladder."""
OUT_OF_REACH = {Pace.LIVE: HOUR, Pace.RELAXED: 7 * DAY, Pace.QUICK: 15 * MINUTE}
"""How long a clock waits for a player who cannot be warned or cannot move."""
MORE_TIME = {
    Pace.LIVE: (5 * MINUTE, 15 * MINUTE),
    Pace.RELAXED: (2 * DAY, 7 * DAY, 21 * DAY),
    Pace.QUICK: (MINUTE, 5 * MINUTE),
}
"""The amounts of extra time that the waiting player can give their opponent."""
MAX_TIME_LEFT = {Pace.LIVE: HOUR, Pace.RELAXED: 45 * DAY, Pace.QUICK: 15 * MINUTE}
BEGINNERS_MATCHES = 3
"""A panel explains the actions until its player has finished so many matches."""
RUN_FOR_ANOTHER_LEVEL = 3


class Timing(NamedTuple):
    """The time limits of one pace, in seconds."""

    move: int
    warning: int
    """How long before the deadline the player is warned."""
    challenge: int
    ping: int = PING_AFTER


TIMINGS = {
    Pace.LIVE: Timing(move=5 * MINUTE, warning=MINUTE, challenge=15 * MINUTE),
    Pace.RELAXED: Timing(move=48 * HOUR, warning=6 * HOUR, challenge=DAY),
    Pace.QUICK: Timing(move=90, warning=30, challenge=15 * MINUTE, ping=20),
}
