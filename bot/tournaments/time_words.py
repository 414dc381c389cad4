"""Each language's words for days, times and delays, and how typed text is matched with them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from babel.dates import get_day_names, get_month_names

from bot.words import LazyText, cached_per_language, current_language, lazy_text_as, translate

NUMBERS = lazy_text_as(
    "typed",
    "a=1, an=1, one=1, two=2, three=3, four=4, five=5, six=6, seven=7, eight=8, nine=9, ten=10, "
    "eleven=11, twelve=12, fifteen=15, twenty=20, twenty five=25, thirty=30, forty=40, "
    "forty five=45, fifty=50, a quarter of an hour=15 m",
)
FROM_NOW = ""
SIGNS = {
    "m": lazy_text_as("typed", "m, min, mins, minute, minutes"),
    "h": lazy_text_as("typed", "h, hr, hrs, hour, hours"),
    "d": lazy_text_as("typed", "d, day, days"),
    "w": lazy_text_as("typed", "w, week, weeks"),
    "½": lazy_text_as("typed", "half, a half, half a, half an"),
    "+": lazy_text_as("typed", "and, &, +"),
    FROM_NOW: lazy_text_as("typed", "in, after, later, from now"),
}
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
    "DAYS": SIGNS["d"],
    "WEEKS": SIGNS["w"],
    "IN": SIGNS[FROM_NOW],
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


def plain(text: str) -> str:
    """Normalise case, width and accents, and drop the dot of "Std." and the hyphen of "a-b"."""
    text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text).casefold())
    text = unicodedata.normalize("NFC", text).replace("’", "'").replace("\u2212", "-")
    return " ".join(re.sub(r"(?<=[^\W\d])([.,、。]+|-(?=[a-z]))", " ", text).split())


def listed_in(words: str) -> list[str]:
    """Return the words of a list with commas between them."""
    return list(filter(None, map(plain, words.split(","))))


def entries(words: LazyText) -> list[str]:
    """Return a list's words in English, and then in the current language."""
    return listed_in(f"{words},{translate(words)}")


def any_of(known: Iterable[str]) -> str:
    """Return a regex for whole phrases, the longest first, since some scripts use no spaces."""
    return "|".join(
        rf"(?<![a-z]){re.escape(phrase)}(?![a-z])"
        if re.fullmatch("[a-z' ]+", phrase)
        else re.escape(phrase)
        for phrase in sorted(known, key=len, reverse=True)
    )


def split(typed: str, known: Iterable[str]) -> list[str]:
    """Split text into known phrases, numbers and other words."""
    return re.findall(any_of(known) + r"|[0-9]+(?:[.,:][0-9]+)*|[a-z]+|\S", plain(typed))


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
