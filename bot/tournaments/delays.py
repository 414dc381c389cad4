"""Parses a delay as people type it, in English or in the current language.

Each typed word becomes a symbol: a number, a unit's letter, "½", or "+" for "and". So "an hour and
a half" and "1時間半" match one pattern, and a language needs only its catalogue.
"""

import re
import unicodedata

from bot.model import refusals
from bot.model.limits import DAY, HOUR, MINUTE
from bot.model.refusals import Refusal
from bot.words import LazyText, lazy_text_as, translate

_SECONDS = {"m": MINUTE, "h": HOUR, "d": DAY, "w": 7 * DAY}
_FROM_NOW = ""
_SIGNS = {
    "m": lazy_text_as("typed", "m, min, mins, minute, minutes"),
    "h": lazy_text_as("typed", "h, hr, hrs, hour, hours"),
    "d": lazy_text_as("typed", "d, day, days"),
    "w": lazy_text_as("typed", "w, week, weeks"),
    "½": lazy_text_as("typed", "half, a half, half a, half an"),
    "+": lazy_text_as("typed", "and, &, +"),
    _FROM_NOW: lazy_text_as("typed", "in, after, later, from now"),
}
_NUMBERS = lazy_text_as(
    "typed",
    "a=1, an=1, one=1, two=2, three=3, four=4, five=5, six=6, seven=7, eight=8, nine=9, ten=10, "
    "twelve=12, fifteen=15, twenty=20, thirty=30, forty five=45, a quarter of an hour=15 m",
)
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


def seconds_in(typed: str) -> float:
    """Return a typed delay in seconds. Raises `Refusal` if it is unreadable or ambiguous."""
    signs = {word: sign for sign, words in _SIGNS.items() for word in _entries(words)}
    signs |= {word: sign for word, _, sign in (e.partition("=") for e in _entries(_NUMBERS))}
    clock_words = _entries(_CLOCK_WORDS)
    words = _words(typed, [*signs, *clock_words])
    if _tells_the_time(words, signs, clock_words):
        raise refusals.StartMayBeATimeOfDay()
    text = "".join(f"{sign} " for word in words if (sign := signs.get(word, _number(word))))
    text = re.sub(r"(?<=h )((?:\+ )?[0-5][0-9] )$", r"\1m ", text)  # Such as "1h30".
    if re.fullmatch(r"[^?]*[0-9] ", text):
        raise refusals.StartNeedsAUnit()
    amounts = list(_AMOUNT.finditer(text))
    if not amounts or _AMOUNT.sub("", text):
        raise _unreadable()
    return sum(map(_seconds, amounts))


def _plain(text: str) -> str:
    """Normalise case and width, and drop the dot of "Std." and the hyphen of "demi-heure"."""
    text = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    return " ".join(re.sub(r"(?<=[^\W\d])([.,、。]+|-(?=[a-z]))", " ", text).split())


def _entries(words: LazyText) -> list[str]:
    return list(filter(None, map(_plain, f"{words},{translate(words)}".split(","))))


def _words(typed: str, known: list[str]) -> list[str]:
    """Split text into words, longest known phrase first, since some scripts use no spaces."""
    phrases = (
        re.escape(phrase) + ("(?![a-z])" if phrase.isascii() and phrase[-1].isalpha() else "")
        for phrase in sorted(known, key=len, reverse=True)
    )
    return re.findall("|".join([*phrases, r"[0-9]+(?:[.,:][0-9]+)*|[a-z]+|\S"]), _plain(typed))


def _tells_the_time(words: list[str], signs: dict[str, str], clock_words: list[str]) -> bool:
    if any(re.match("[0-9]+:", w) or (w in clock_words and w not in signs) for w in words):
        return True
    match [signs.get(word, word) for word in words]:
        case [number, unit, *rest] if words[1] in clock_words and _FROM_NOW not in rest:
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
        raise _unreadable()
    count = 0.5 if amount["half"] else float(amount["number"] or 1)
    extra = 0.5 if amount["and_half"] or amount["then_half"] else 0
    return (count + extra) * _SECONDS[amount["unit"]]


def _unreadable() -> Refusal:
    return refusals.StartUnreadable()
