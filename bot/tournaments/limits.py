"""A tournament's stated limits, and the reading of what its organiser types."""

import re
import unicodedata

from bot.model import refusals
from bot.model.limits import DAY, MINUTE
from bot.model.tournament import Format
from bot.tournaments import delays

MAX_PLAYERS = {Format.SWISS: 128, Format.ROUND_ROBIN: 20, Format.KNOCKOUT: 128}
MAX_ROUNDS = 15
MAX_NAME = 60
MAX_OPEN = 5
MAX_AHEAD = 60 * DAY
"""For its start; one that nobody starts is cancelled after as long."""
WAITS_FOR_A_CHANNEL = 7 * DAY
ABSENCES_TO_WITHDRAW = 2
BOARDS_A_THREAD = 8
"""Discord allows a channel about one edit a second."""

_JOINERS = "\u200c\u200d"
_TIMESTAMP = re.compile(r"<t:([0-9]{1,12})(?::[a-z])?>")


def without_control_characters(text: str) -> str:
    """Without controls and marks of direction. Scripts and emojis need their spaces and joiners."""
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


def number_in(typed: str) -> int | None:
    """Of a suggestion, or of its label."""
    found = re.match(r"#([0-9]{1,15})(?: ·|$)", typed.strip())
    return int(found[1]) if found else None


def start_of(typed: str, now: float) -> float:
    """Returns when a tournament starts, from a delay or one of Discord's timestamps."""
    stamp = _TIMESTAMP.fullmatch(typed.strip().lower().removeprefix("in "))
    start = float(stamp[1]) if stamp else now + delays.seconds_in(typed)
    if start < now + MINUTE:
        raise refusals.StartTooSoon()
    if start > now + MAX_AHEAD:
        raise refusals.StartTooFar(MAX_AHEAD // DAY)
    return start
