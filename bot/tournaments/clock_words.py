"""The words of a day and a time of day, and the symbols that `clock_times` reads them as."""

from collections import defaultdict

from babel.dates import get_day_names, get_month_names

from bot.tournaments import delays
from bot.tournaments.typed_words import NUMBERS, listed_in, plain
from bot.words import cached_per_language, current_language, lazy_text_as, translate

_SYMBOLS = {
    # Only a word that says nothing of the time may be a filler.
    "_": lazy_text_as("typed", "at, on, of, a, an, sharp, my time"),
    "THE": lazy_text_as("typed", "the"),
    "TH": lazy_text_as("typed", "st, nd, rd, th"),
    "MONTH": lazy_text_as("typed", "month"),
    "AM": lazy_text_as("typed", "am, a m, morning, in the morning"),
    "MIDDAY": lazy_text_as("typed", "lunchtime"),
    "PM": lazy_text_as("typed", "pm, p m, afternoon, in the afternoon"),
    "NIGHT": lazy_text_as("typed", "evening, night, in the evening, in the night"),
    "NOON": lazy_text_as("typed", "noon, midday"),
    "MIDNIGHT": lazy_text_as("typed", "midnight"),
    "D0": lazy_text_as("typed", "today"),
    "D0 AM": lazy_text_as("typed", "this morning"),
    "D0 NIGHT": lazy_text_as("typed", "tonight, tonite"),
    "D1": lazy_text_as("typed", "tomorrow, tmrw, tmr"),
    "D1 NIGHT": lazy_text_as("typed", "tomorrow night"),
    "D2": lazy_text_as("typed", "the day after tomorrow, day after tomorrow"),
    "THIS": lazy_text_as("typed", "this"),
    "COMING": lazy_text_as("typed", "coming, this coming, upcoming"),
    "NEXT": lazy_text_as("typed", "next"),
    "K0": lazy_text_as("typed", "this week"),
    "K1": lazy_text_as("typed", "next week"),
    "K2": lazy_text_as("typed", "the week after next, week after next"),
    "H": lazy_text_as("typed", "o'clock, oclock, h, hrs"),
    "MIN": lazy_text_as("typed", "min, mins, minutes"),
    "15": lazy_text_as("typed", "quarter, a quarter"),
    "PAST": lazy_text_as("typed", "past, after"),
    "TO": lazy_text_as("typed", "to, before, till"),
    "30 PAST": lazy_text_as("typed", "half past, half"),
    "30 TO": lazy_text_as("typed", "half to"),
    "15 TO": lazy_text_as("typed", "quarter of"),
    "PLUS": lazy_text_as("typed", "and"),
    "PLUS 30": lazy_text_as("typed", "and a half"),
    "MINUS": lazy_text_as("typed", "minus"),
    "DAYS": delays.SIGNS["d"],
    "WEEKS": delays.SIGNS["w"],
    "IN": delays.SIGNS[delays.FROM_NOW],
    "W0": lazy_text_as("typed", "Monday"),
    "W1": lazy_text_as("typed", "Tuesday, Tues"),
    "W2": lazy_text_as("typed", "Wednesday"),
    "W3": lazy_text_as("typed", "Thursday, Thur, Thurs"),
    "W4": lazy_text_as("typed", "Friday"),
    "W5": lazy_text_as("typed", "Saturday"),
    "W6": lazy_text_as("typed", "Sunday"),
}
"""D counts days from today, and K weeks from this one. W is a weekday, and M a month."""
_PUNCTUATION = "@(),、·~〜!"


@cached_per_language
def symbols() -> dict[str, set[str]]:
    """Return what each word of the current language may mean: French "sept" is 7, or a month."""
    found = defaultdict[str, set[str]](set, {mark: {"_"} for mark in _PUNCTUATION})
    for symbol, words in _SYMBOLS.items():
        for word in listed_in(translate(words)):
            found[word].add(symbol)
    for word, _, value in (entry.partition("=") for entry in listed_in(translate(NUMBERS))):
        if "_" not in found[word]:
            found[word].add(value)
    locale = current_language().conventions
    for width in ("abbreviated", "wide"):
        for number, name in get_month_names(width, locale=locale).items():
            found[plain(name)].add(f"M{number}")
        for number, name in get_day_names(width, locale=locale).items():
            if "TH" not in found[plain(name)]:  # 日 after a number is a date's, and not Sunday.
                found[plain(name)].add(f"W{number}")
    for number, name in get_day_names("wide", locale=locale).items():
        for part in ("AM", "PM", "NIGHT"):  # German joins them: "Samstagabend".
            for word in listed_in(translate(_SYMBOLS[part])):
                found[plain(name) + word].add(f"W{number} {part}")
    for number, name in get_day_names("narrow", locale=locale).items():
        if not name.isascii():
            found[f"({name})"].add(f"W{number}")
    return {"sep": {"M9"}} | found
