"""Parses a day and a time of day as people type them, in English or in the current language.

As in `delays`, each word becomes a symbol, so "Friday 8pm" and "金曜の午後8時" match one pattern.
"""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from babel.dates import get_date_format, get_day_names, get_month_names

from bot.model import refusals
from bot.tournaments.typed_words import entries, number_words, plain, split
from bot.words import ENGLISH, current_language, lazy_text_as

_FILLER = ""
_SIGNS = {
    _FILLER: lazy_text_as("typed", "at, on, of, the, this, next, st, nd, rd, th"),
    "AM": lazy_text_as("typed", "am, a m, morning, in the morning"),
    "PM": lazy_text_as("typed", "pm, p m, afternoon, in the afternoon"),
    "NM": lazy_text_as("typed", "evening, night, in the evening"),
    "D0": lazy_text_as("typed", "today"),
    "D0 NM": lazy_text_as("typed", "tonight"),
    "D1": lazy_text_as("typed", "tomorrow, tmrw"),
    "D2": lazy_text_as("typed", "the day after tomorrow, day after tomorrow"),
    "NOON": lazy_text_as("typed", "noon, midday"),
    "MIDNIGHT": lazy_text_as("typed", "midnight"),
    "H": lazy_text_as("typed", "o'clock, h"),
    "MIN": lazy_text_as("typed", "min"),
    "HALF": lazy_text_as("typed", "and a half"),
    "W0": lazy_text_as("typed", "Monday"),
    "W1": lazy_text_as("typed", "Tuesday, Tues"),
    "W2": lazy_text_as("typed", "Wednesday"),
    "W3": lazy_text_as("typed", "Thursday, Thur, Thurs"),
    "W4": lazy_text_as("typed", "Friday"),
    "W5": lazy_text_as("typed", "Saturday"),
    "W6": lazy_text_as("typed", "Sunday"),
}
"""AM, PM and NM are the morning, the afternoon and the night. D counts days, and W weekdays."""
_TIMES = [
    re.compile(pattern)
    for pattern in (
        r"(?<!\S)(?P<hour>\d\d?):(?P<minute>\d\d) (H )?",
        r"(?<!\S)(?P<hour>\d\d?)\.(?P<minute>\d\d) (H |(?=[APN]M)|$)",
        r"(?<!\S)(?P<hour>\d\d?) H ((?P<minute>\d\d?) (?!M\d)(MIN )?|(?P<half>HALF ))?",
        r"(?<!\S)(?P<hour>\d\d?) ((?P<half>HALF )|(?=[APN]M)|$)",
    )
]
_DAYS = [
    re.compile(pattern)
    for pattern in (
        r"(D(?P<ahead>\d) )?(W(?P<weekday>\d) )?",
        r"(W(?P<weekday>\d) )?(?P<day>\d\d?) (\. )?M(?P<month>\d+) ((?P<year>\d{4}) )?",
        r"(W(?P<weekday>\d) )?M(?P<month>\d+) (?P<day>\d\d?) (, )?((?P<year>\d{4}) )?",
        r"(?P<year>\d{4}) M(?P<month>\d+) (?P<day>\d\d?) ",
        r"(?P<year>\d{4}) [-/] (?P<month>\d\d?) [-/] (?P<day>\d\d?) ",
        r"(W(?P<weekday>\d) )?(?P<day>\d\d?)\.(?P<month>\d\d?)(\.(?P<year>\d{4}))? (\. )?",
        r"(W(?P<weekday>\d) )?(?P<one>\d\d?) / (?P<other>\d\d?) (/ (?P<year>\d{4}) )?",
    )
]


class ClockTime(NamedTuple):
    """A time of day, and whatever was said of its day."""

    minutes: int
    """Since the day began. Midnight is the day's end."""
    ahead: int | None = None
    weekday: int | None = None
    year: int | None = None
    month: int | None = None
    day: int | None = None

    def next_after(self, now: float, zone: str) -> float:
        """Return the first such time to come. One with a year, or today's, may have passed."""
        here = ZoneInfo(zone)
        today = datetime.fromtimestamp(now, here).date()

        def start(day: date) -> float:
            return (
                datetime.combine(day, time(), here) + timedelta(minutes=self.minutes)
            ).timestamp()

        for day in self._days(today):
            if start(day) > now or self.year or self.ahead is not None:
                if self.weekday in (None, day.weekday()):
                    return start(day)
                if self.day:
                    break
        raise refusals.StartUnreadable()

    def _days(self, today: date) -> list[date]:
        if self.month is None or self.day is None:
            span = range(8) if self.ahead is None else [self.ahead]
            return [today + timedelta(days) for days in span]
        days = []
        for year in [self.year] if self.year else [today.year, today.year + 1]:
            with suppress(ValueError):
                days.append(date(year, self.month, self.day))
        return days


def read(typed: str) -> ClockTime | None:
    """Return None if the text is no such time. Raises a refusal if it is ambiguous or partial."""
    signs = _signs()
    words = split(re.sub(r"(?<=\d),\s", " ", typed), list(signs))
    text = "".join(f"{sign} " for word in words if (sign := signs.get(word, word)))
    text = text.replace("NOON", "12:00").replace("MIDNIGHT", "24:00")
    if text.strip().isdecimal() and signs.get(words[0]) != _FILLER:
        return None  # Without an "at", a bare number may as well be a day or a delay.
    halves = set(re.findall("[APN]M", text))
    for clock in (found for pattern in _TIMES for found in pattern.finditer(text)):
        day = _day(re.sub("[APN]M ", "", text[: clock.start()] + text[clock.end() :]))
        if day is not None and len(halves) < 2:
            return ClockTime(_minutes(clock, "".join(halves)), **day)
    if _day(re.sub("[APN]M ", "", text)):
        raise refusals.StartNeedsATime()
    return None


def _signs() -> dict[str, str]:
    """Return each word's symbol. Where two share a word, the current language's wins."""
    signs = {word: value for word, value in number_words().items() if word not in ("a", "an")}
    for conventions in (ENGLISH.conventions, current_language().conventions):
        for width in ("abbreviated", "wide"):
            months = get_month_names(width, locale=conventions)
            signs |= {plain(name): f"M{number}" for number, name in months.items()}
            days = get_day_names(width, locale=conventions)
            # A lone 日 or 月 is more often a date's.
            signs |= {plain(name): f"W{number}" for number, name in days.items() if name[1:]}
    english = {plain(word): sign for sign, words in _SIGNS.items() for word in words.split(",")}
    signs |= {"sep": "M9"} | english
    for sign, words in _SIGNS.items():
        signs |= dict.fromkeys(entries(words)[words.count(",") + 1 :], sign)
    return signs


def _minutes(clock: re.Match[str], half_of_day: str) -> int:
    parts = clock.groupdict()
    hour, minute = int(parts["hour"]), int(parts.get("minute") or 30 * bool(parts.get("half")))
    if minute > 59 or 60 * hour + minute > 24 * 60 or (half_of_day == "AM" and hour > 12):
        raise refusals.StartUnreadable()
    if half_of_day == "NM" and 5 <= hour <= 12:
        return 60 * (hour + 12) + minute
    if half_of_day in ("AM", "PM") and hour <= 12:
        return 60 * (hour % 12 + 12 * (half_of_day == "PM")) + minute
    reads_as_24_hours = parts["hour"][1:] and (parts["hour"][0] == "0" or parts.get("minute"))
    if 0 < hour < 12 and not reads_as_24_hours:
        raise refusals.HourAmbiguous()
    return 60 * hour + minute


def _day(text: str) -> dict[str, int] | None:
    found = next(filter(None, (pattern.fullmatch(text) for pattern in _DAYS)), None)
    if found is None:
        return None
    parts = {name: int(value) for name, value in found.groupdict().items() if value}
    if "one" in parts:
        parts["day"], parts["month"] = _day_and_month(parts.pop("one"), parts.pop("other"))
    return parts


def _day_and_month(one: int, other: int) -> tuple[int, int]:
    """Order the numbers of "8/1". English has both orders, so there one must be over 12."""
    if current_language() is not ENGLISH:
        day_first = get_date_format("short", current_language().conventions).pattern[0] == "d"
        return (one, other) if day_first else (other, one)
    if one != other and max(one, other) <= 12:
        raise refusals.DateAmbiguous()
    return max(one, other), min(one, other)
