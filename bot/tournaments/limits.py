"""The limits on tournaments, and parsers for the names and times that an organiser types."""

import re
import unicodedata
from contextlib import suppress

from bot.model import refusals
from bot.model.limits import DAY, MINUTE
from bot.model.match import Pace
from bot.tournaments import typed_times
from bot.tournaments.model import Format

MAX_PLAYERS = {Format.SWISS: 128, Format.ROUND_ROBIN: 20, Format.KNOCKOUT: 128, Format.ARENA: 256}
MAX_ROUNDS = 15
MAX_NAME = 60
MAX_OPEN = 5
MAX_SERIES = 5
ARENA_MINUTES, MAX_ARENA_MINUTES = 60, 360
MOVES_TO_SCORE = 8
"""An arena match that ends sooner scores nothing, so trading resignations does not pay."""
MAX_AHEAD = 60 * DAY
"""How far ahead a start may be set. A tournament that nobody starts is cancelled after as long."""
WAITS_FOR_A_CHANNEL = 7 * DAY
ABSENCES_TO_WITHDRAW = 2
BOARDS_A_THREAD = 8
"""Boards are spread over threads because Discord allows a channel about one edit a second."""
ARENA_BOARDS_A_THREAD = 4
"""Fewer, since a new board there must get in between the edits of those being played."""

_JOINERS = "\u200c\u200d"
_TIMESTAMP = re.compile(r"<t:([0-9]{1,12})(?::[a-z])?>")


def without_control_characters(text: str) -> str:
    """Remove control and direction marks, but keep the spaces and joiners that scripts need."""
    return "".join(
        c
        for c in text
        if c in _JOINERS or unicodedata.category(c) not in ("Cc", "Cf", "Cs", "Zl", "Zp")
    )


def name_of(typed: str) -> str:
    name = " ".join(filter(None, map(without_control_characters, typed.split()))).strip(
        f" {_JOINERS}"
    )
    if not 0 < len(name) <= MAX_NAME:
        raise refusals.BadTournamentName(MAX_NAME)
    return name


def require_pace(format_: Format, pace: Pace) -> None:
    if format_ is Format.ARENA and pace is Pace.RELAXED:
        raise refusals.ArenaTooSlow()


def number_in(typed: str) -> int | None:
    """Return the tournament id in an autocomplete value or label, such as "#12 · Cup"."""
    found = re.match(r"#([0-9]{1,15})(?: ·|$)", typed.strip())
    return int(found[1]) if found else None


def start_and_zone(typed: str, now: float, own: str | None = None) -> tuple[float, str | None]:
    """Read a delay, a Discord timestamp or a time of day. The last also gives the zone it is in.

    Raises `TimeZoneNeeded` if the text can be read only with one's `own` zone.
    """
    if stamp := _TIMESTAMP.fullmatch(typed.strip().lower().removeprefix("in ")):
        return _allowed(float(stamp[1]), now), None
    start = _delay_or_time(typed)
    if not isinstance(start, typed_times.ClockTime):
        return _allowed(now + start, now), None
    zone = start.zone(own)
    return _allowed(start.next_after(now, zone), now), zone


def has_zone(typed: str) -> bool:
    return bool((time := typed_times.read_clock_time(typed)) and time.zones)


def _delay_or_time(typed: str) -> float | typed_times.ClockTime:
    """A text that is neither gets the refusal of whichever it came nearer to."""
    try:
        return typed_times.seconds_in(typed)
    except (refusals.StartUnreadable, refusals.StartNeedsAUnit):
        if clock_time := typed_times.read_clock_time(typed):
            return clock_time
        raise
    except refusals.StartNumberAmbiguous:
        with suppress(refusals.CoreRefusal):
            if clock_time := typed_times.read_clock_time(typed):  # Such as "20.30".
                return clock_time
        raise


def _allowed(start: float, now: float) -> float:
    if start < now + MINUTE:
        raise refusals.StartTooSoon()
    if start > now + MAX_AHEAD:
        raise refusals.StartTooFar(MAX_AHEAD // DAY)
    return start
