"""Parses a time or a delay as people type it, in English or in the current language.

Each typed word becomes a symbol: a number, a unit's letter, "½", or "+" for "and". So "an hour and
a half" and "1時間半" match one pattern, as do "Friday 8pm" and "金曜の午後8時", and a language
needs only its catalogue. Every symbol must find its place in a pattern, so no word is dropped.
"""

import math
import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from itertools import product
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from babel.dates import get_date_format

from bot.model import refusals
from bot.model.limits import DAY, HOUR, MINUTE
from bot.tournaments import zones
from bot.tournaments.time_words import FROM_NOW, NUMBERS, SIGNS, entries, plain, split, symbols
from bot.words import ENGLISH, current_language, lazy_text_as, using_language

_SECONDS = {"m": MINUTE, "h": HOUR, "d": DAY, "w": 7 * DAY}
_CLOCK_WORDS = lazy_text_as("typed", "at, am, pm, o'clock, noon, midnight")
_ON_CLOCK_OR_CALENDAR = {"h": range(7, 24), "d": range(1, 32)}
"""Numbers that may be a time or date if the unit is a clock word: French "20h", but not "2h30"."""

_AMOUNT = re.compile(
    r"""(?:\+[ ])?
    (?:(?P<number>[0-9.]+)[ ](?P<and_half>\+[ ]½[ ])? | (?P<half>½[ ]))? (?:\+[ ])?
    (?P<unit>[mhdw])[ ]
    (?P<then_half>(?:\+[ ])?½[ ](?!(?:\+[ ])?[mhdw]))?""",
    re.VERBOSE,
)
_HALF_DAY, _DAY = 12 * 60, 24 * 60
_PARTS = {
    "AM": {*range(12), *range(24, 30)},
    "MIDDAY": {*range(10, 17)},
    "NOON": {11, 12},
    "PM": {*range(12, 24)},
    "NIGHT": {*range(17, 30)},
    "MIDNIGHT": {23, 24},
}
"""The hours of each part of a day. Those from 24 on are of the night after it."""
_PART = rf"\b(?:{'|'.join(_PARTS)})\b"
_HOUR = r"(?<!THE )(?P<hour>[0-9][0-9]?)"
_TIMES = [
    re.compile(rf"(?<!\S){pattern}")
    for pattern in (
        # Other minutes need their unit, or "8 to 9pm" would be 20:52.
        rf"(?P<by>5|[12][05]|30|\d\d? MIN) (PAST|(?P<back>TO)) (_ )?{_HOUR} (H )?",
        rf"{_HOUR}:(?P<minute>\d\d)(:00)? (H )?",
        rf"{_HOUR} (H )?(PLUS|(?P<back>MINUS)) (?P<by>\d\d?) (MIN )?",
        rf"{_HOUR}\.(?P<minute>\d\d) (H |(?={_PART}))",
        rf"{_HOUR} H (?P<minute>\d\d|\d(?= MIN)) (MIN )?",
        rf"{_HOUR} H ",
        rf"{_HOUR}\.(?P<minute>\d\d) (?!\.)",
        rf"(?<!M\d )(?<!M\d\d ){_HOUR} (?P<by>15|[2-5][05]) (?=(_ )?{_PART}|$)",
        rf"{_HOUR}(?P<by>[0-5]\d) (?=[AP]M )",
        rf"{_HOUR} (?=(_ )?{_PART}|[_ ]*$)",
        rf"(?<=_ ){_HOUR} (?!TH )",
    )
]
_YEAR = r"(?P<year>\d{4}|\d\d)"
_DAYS = [
    re.compile(pattern)
    for pattern in (
        r"(D(?P<ahead>\d) )?",
        r"(?=.*IN )(IN )?(?P<ahead>\d\d?) DAYS (IN )?",
        r"(?=.*IN )(IN )?(?P<weeks>\d )?WEEKS (IN )?",
        r"(?P<day>\d\d?) (\. )?(M(?P<month>\d+) ((?P<year>\d{4}) )?)?",
        r"((?P<year>\d{4}) )?M(?P<month>\d+) (?P<day>\d\d?) ",
        r"M(?P<month>\d+) (?P<day>\d\d?) (?P<year>\d{4}) ",
        r"(?P<year>\d{4})( [-/] |\.)(?P<month>\d\d?)( [-/] |\.)(?P<day>\d\d?) ",
        rf"(?P<one>\d\d?)(?P<dot>\.)(?P<other>\d\d?)(\.{_YEAR})? (\. )?",
        rf"(?P<one>\d\d?) / (?P<other>\d\d?) (/ {_YEAR} )?",
        r"(?P<one>\d\d?) - (?P<other>\d\d?) - (?P<year>\d{4}) ",
    )
]
_MOST_READINGS, _MOST_PIECES, _LONGEST_ZONE = 64, 40, 12


def seconds_in(typed: str) -> float:
    """Return a typed delay in seconds. Raises `Refusal` if it is unreadable or ambiguous."""
    signs = {word: sign for sign, words in SIGNS.items() for word in entries(words)}
    signs |= {word: value for word, _, value in (e.partition("=") for e in entries(NUMBERS))}
    clock_words = entries(_CLOCK_WORDS)
    words = split(typed, [*signs, *clock_words])
    if _tells_the_time(words, signs, clock_words):
        raise refusals.StartUnreadable()
    text = "".join(f"{sign} " for word in words if (sign := signs.get(word, _number(word))))
    text = re.sub(r"(?<=h )((?:\+ )?[0-5][0-9] )$", r"\1m ", text)  # Such as "1h30".
    if re.fullmatch(r"[^?]*[0-9] ", text):
        raise refusals.StartNeedsAUnit()
    amounts = list(_AMOUNT.finditer(text))
    if not amounts or _AMOUNT.sub("", text):
        raise refusals.StartUnreadable()
    return sum(map(_seconds, amounts))


def _tells_the_time(words: list[str], signs: dict[str, str], clock_words: list[str]) -> bool:
    if any(re.match("[0-9]+:", w) or (w in clock_words and w not in signs) for w in words):
        return True
    match [signs.get(word, word) for word in words]:
        case [number, unit, *rest] if words[1] in clock_words and FROM_NOW not in rest:
            return number.isdecimal() and int(number) in _ON_CLOCK_OR_CALENDAR.get(unit, ())
    return False


def _number(word: str) -> str:
    """Return a word's digits with a decimal point, or "?" if it is not a number."""
    if re.fullmatch("[0-9]+([.,]([0-9]|25|75))?", word):
        return word.replace(",", ".")
    if re.fullmatch("[0-9][0-9.,]+", word):  # "1.234" may be thousands, and "1.30" minutes.
        raise refusals.StartNumberAmbiguous()
    return "?"


def _seconds(amount: re.Match[str]) -> float:
    """Return an amount in seconds. A unit needs a number, except before a half: "hora y media"."""
    if not (amount["number"] or amount["half"] or amount["then_half"]):
        raise refusals.StartUnreadable()
    count = 0.5 if amount["half"] else float(amount["number"] or 1)
    extra = 0.5 if amount["and_half"] or amount["then_half"] else 0
    return (count + extra) * _SECONDS[amount["unit"]]


class ClockTime(NamedTuple):
    """A time of day, and whatever was said of its day and its zone."""

    minutes: tuple[int, ...]
    """Since the day began, and midnight is its end. "Today at 8" has two."""
    ahead: int | None = None
    weekday: int | None = None
    which: str | None = None
    """THIS, COMING or NEXT, if said of the weekday."""
    week: int | None = None
    """Counted from this one. A week starts on Monday."""
    year: int | None = None
    month: int | None = None
    day: int | None = None
    zones: tuple[str, ...] = ()
    """Those that have the name that was typed, if any."""

    def zone(self, own: str | None) -> str:
        """Return the zone to read it in: the typed one, or else the organiser's own."""
        if self.zones:
            return zones.one_of(self.zones, own)
        if own is None:
            raise refusals.TimeZoneNeeded()
        return own

    def next_after(self, now: float, zone: str) -> float:
        """Return the first such time to come, or the last if all have passed."""
        here = ZoneInfo(zone)
        today = datetime.fromtimestamp(now, here).date()

        def starts(day: date) -> list[float]:
            midnight = datetime.combine(day, time(), here)
            return [(midnight + timedelta(minutes=m)).timestamp() for m in self.minutes]

        if not (days := self._days(today)):
            raise refusals.StartUnreadable()
        day = next((day for day in days if starts(day)[-1] > now), days[-1])
        week = ((day - today).days + today.weekday()) // 7
        if self.weekday not in (None, day.weekday()) or self.week not in (None, week):
            raise refusals.DayDoesNotFit()
        if self.which == "NEXT" and week == 0 and not self.day:
            raise refusals.WeekAmbiguous()
        if sum(start > now for start in starts(day)) > 1:
            raise refusals.HourAmbiguous()
        return starts(day)[-1]

    def _days(self, today: date) -> list[date]:
        if self.month and self.day:
            days = []
            for year in [self.year] if self.year else [today.year, today.year + 1]:
                with suppress(ValueError):
                    days.append(date(year, self.month, self.day))
            return days
        if self.ahead is not None:
            return [today + timedelta(self.ahead)]
        if self.day:
            return [day for n in range(62) if (day := today + timedelta(n)).day == self.day]
        if self.week is not None and self.weekday is not None:
            return [today + timedelta(7 * self.week + self.weekday - today.weekday())]
        span = range(self.which in ("COMING", "NEXT"), 7 if self.which == "THIS" else 8)
        days = [today + timedelta(n) for n in span]
        return [day for day in days if self.weekday in (None, day.weekday())]


def read_clock_time(typed: str) -> ClockTime | None:
    """Return None if the text is no such time. Raises a refusal if it is ambiguous or partial."""
    text = re.sub(r"(?<=\d)t([\d:]{5,8})(?:z|(?=[+-]))", r" \1 utc", plain(typed))  # ISO 8601.
    text = re.sub(r"(?<=\d)t(?=\d)", " ", text)
    if found := _in_either_language(text):
        return found
    for start, end in _spans(text):
        named = zones.named(text[start:end])
        if named and (found := _in_either_language(f"{text[:start]} @ {text[end:]}")):
            return found._replace(zones=tuple(named))
    return None


def _spans(text: str) -> list[tuple[int, int]]:
    """Return where in the text a zone's name may be, the longest first."""
    pieces = list(re.finditer(r"[a-z]+|[0-9]+|\w", text))[:_MOST_PIECES]
    spans = (
        (first.start(), last.end())
        for index, first in enumerate(pieces)
        for last in pieces[index : index + _LONGEST_ZONE]
        if first[0].isalpha()
    )
    return sorted(spans, key=lambda span: span[0] - span[1])


def _in_either_language(text: str) -> ClockTime | None:
    """Read mixed words, and failing that English alone: "am" is "on the" in German."""
    with using_language(ENGLISH):
        english = symbols()
    return _one_reading(text, english | symbols()) or _one_reading(text, english)


def _one_reading(text: str, known: dict[str, set[str]]) -> ClockTime | None:
    """Try each meaning of each word, and return the only time that any of them gives."""
    meanings = [sorted(known.get(word, [word])) for word in split(text, known)]
    if math.prod(map(len, meanings)) > _MOST_READINGS:
        return None
    texts = [
        re.sub(r"(?<!\S)(\d\d?) MONTH", r"M\1", " ".join(words) + " ")
        for words in product(*meanings)
        if words and words[0] != "-" and words[-1] != "THE"
    ]
    found = set(filter(None, map(_reading, texts)))
    if len(found) > 1:
        raise refusals.DateAmbiguous()
    if not found and any(map(_day, texts)):
        raise refusals.StartNeedsATime()
    return next(iter(found), None)


def _reading(text: str) -> ClockTime | None:
    if text.strip().isdecimal():
        return None  # Without an "at", a bare number may as well be a day or a delay.
    parts = set(re.findall(_PART, text))
    text = re.sub(r"(\b12(:00)? (H )?)?\b(NOON|MIDNIGHT) (12 H )?", "12 H ", text)
    for clock in (found for pattern in _TIMES for found in pattern.finditer(text)):
        day = _day(f"{text[: clock.start()]}| {text[clock.end() :]}", bool(parts))
        if day is not None and (minutes := _minutes(clock, parts)):
            return _settled(ClockTime(minutes, **day))
    return None


def _settled(found: ClockTime) -> ClockTime:
    """Refuse an hour that may be in two halves of a day, or on two days."""
    if len(found.minutes) > 1 and found.ahead != 0:
        raise refusals.HourAmbiguous()
    if found.minutes[0] <= _DAY:
        return found
    if found.weekday is not None or found.day:
        raise refusals.NightAmbiguous()
    # "Tonight at 1" is the next one, also when it is typed after midnight.
    return found if found.ahead else found._replace(minutes=(found.minutes[0] - _DAY,), ahead=None)


def _minutes(clock: re.Match[str], parts: set[str]) -> tuple[int, ...]:
    """Return the times of day that a clock may mean: none if it contradicts the `parts`."""
    said = clock.groupdict()
    hour, minute = int(said["hour"]), int((said.get("minute") or said.get("by") or "0")[:2])
    total = 60 * hour + (-minute if said.get("back") else minute)
    if minute > 59 or not 0 <= total <= _DAY:
        return ()
    on_the_dial = range(total % _HALF_DAY, 2 * _DAY, _HALF_DAY)
    if parts:
        times = on_the_dial if hour <= 12 else [total]
        return tuple(t for t in times if all(t // 60 in _PARTS[part] for part in parts))[:1]
    reads_as_24_hours = said["hour"][1:] and (said["hour"][0] == "0" or said.get("minute"))
    return (total, total + _HALF_DAY) if 0 < hour < 12 and not reads_as_24_hours else (total,)


def _day(text: str, has_part: bool = True) -> dict[str, Any] | None:
    """Return what the symbols say of a day. "|" stands where the time of day was."""
    said: dict[str, Any] = {}
    is_marked = re.search(r"\bTHE?\b|[./-]|M\d|W\d [_ ]*\d", text)  # A lone number is no date.
    for name, pattern in ("weekday", r"\bW(\d) "), ("week", r"\bK(\d) "):
        if found := re.search(pattern, text):
            said[name], text = int(found[1]), text.replace(found[0], "", 1)
    if found := re.search("(THIS|COMING|NEXT) ", text):
        if "weekday" in said:
            said["which"], text = found[1], text.replace(found[0], "", 1)
        elif has_part:
            text = text.replace("THIS", "D0")
    text = re.sub(rf"(_|THE|TH|{_PART}) ", "", text)
    text = re.sub(r"^([|-] )+|(?<= )([|.-] )+$", "", text)
    if not (found := next(filter(None, (pattern.fullmatch(text) for pattern in _DAYS)), None)):
        return None
    said |= _date(found)
    if "WEEKS" in text:
        weeks = said.pop("weeks", 1)
        said |= {"week": weeks} if "weekday" in said else {"ahead": 7 * weeks}
    is_a_date = 1 <= said.get("day", 1) <= 31 and 1 <= said.get("month", 1) <= 12
    is_stray = said.keys() == {"week"} or ("day" in said and not is_marked)
    return said if is_a_date and not is_stray else None


def _date(found: re.Match[str]) -> dict[str, int]:
    """Return a match's numbers. English orders "8/1" both ways, so there one must be over 12."""
    said = {name: int(n) for name, n in found.groupdict().items() if n and name != "dot"}
    if said.get("year", 100) < 100:
        said["year"] += 2000
    if "one" not in said:
        return said
    day, month = said.pop("one"), said.pop("other")
    if current_language() is ENGLISH and "dot" not in found.groupdict():
        if day != month and max(day, month) <= 12:
            raise refusals.DateAmbiguous()
        month, day = sorted((day, month))
    elif get_date_format("short", current_language().conventions).pattern[0] != "d":
        day, month = month, day
    return said | {"day": day, "month": month}
