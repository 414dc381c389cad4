"""A tournament's stated limits, and the reading of what its organiser types."""

import re
import unicodedata

from bot.matches.limits import DAY, HOUR, MINUTE, Refusal
from bot.store.tournament_rows import Format
from bot.words import later, later_as, said

MAX_PLAYERS = {Format.SWISS: 128, Format.ROUND_ROBIN: 20, Format.KNOCKOUT: 128}
MAX_ROUNDS = 15
MAX_NAME = 60
MAX_OPEN = 5
MAX_AHEAD = 60 * DAY
"""For its start; one that nobody starts is cancelled after as long."""
WAITS_FOR_A_CHANNEL = 7 * DAY
ABSENCES_TO_WITHDRAW = 2
BOARDS_A_ROOM = 8
"""Discord allows a channel about one edit a second."""

_UNITS = {
    MINUTE: later_as("typed", "m, min, mins, minute, minutes"),
    HOUR: later_as("typed", "h, hr, hrs, hour, hours"),
    DAY: later_as("typed", "d, day, days"),
    7 * DAY: later_as("typed", "w, week, weeks"),
}
_JOINERS = "\u200c\u200d"
_TIMESTAMP = re.compile(r"<t:([0-9]{1,12})(?::[a-z])?>")
_AMOUNT = re.compile(r"([0-9]{1,6}(?:[.,][0-9]{1,2})?) ?([^\W\d]+)[ ,]*")


def legible(text: str) -> str:
    """Without controls and marks of direction. Scripts and emojis need their spaces and joiners."""
    return "".join(
        c
        for c in text
        if c in _JOINERS or unicodedata.category(c) not in ("Cc", "Cf", "Cs", "Zl", "Zp")
    )


def name_of(typed: str) -> str:
    name = " ".join(filter(None, map(legible, typed.split()))).strip(f" {_JOINERS}")
    if not 0 < len(name) <= MAX_NAME:
        raise Refusal(later("Give it a name of 1 to {limit} characters.", limit=MAX_NAME))
    return name


def number_in(typed: str) -> int | None:
    """Of a suggestion, or of its label."""
    found = re.match(r"#([0-9]{1,15})(?: ·|$)", typed.strip())
    return int(found[1]) if found else None


def start_of(typed: str, now: float) -> float:
    """A delay, in English or the language being spoken, or one of Discord's timestamps."""
    text = " ".join(unicodedata.normalize("NFKC", typed).lower().split()).removeprefix("in ")
    stamp = _TIMESTAMP.fullmatch(text)
    start = float(stamp[1]) if stamp else now + _delay(text)
    if not now <= start <= now + MAX_AHEAD:
        raise Refusal(
            later("The start must be within the next {days} days.", days=MAX_AHEAD // DAY)
        )
    return start


def _delay(text: str) -> float:
    units = {
        word.strip().lower(): seconds
        for seconds, words in _UNITS.items()
        for word in f"{words},{said(words)}".split(",")
    }
    amounts = _AMOUNT.findall(text)
    if not amounts or _AMOUNT.sub("", text) or any(unit not in units for _, unit in amounts):
        raise Refusal(
            later(
                "I cannot read that start. Discord tells me no time zone, so give a delay, "
                "such as “2h” or “3 days”, or a Discord timestamp."
            )
        )
    return sum(float(number.replace(",", ".")) * units[unit] for number, unit in amounts)
