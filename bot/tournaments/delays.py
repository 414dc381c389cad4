"""Parses a delay as people type it, in English or in the current language.

Each typed word becomes a symbol: a number, a unit's letter, "½", or "+" for "and". So "an hour and
a half" and "1時間半" match one pattern, and a language needs only its catalogue.
"""

import re

from bot.model import refusals
from bot.model.limits import DAY, HOUR, MINUTE
from bot.model.refusals import Refusal
from bot.tournaments.typed_words import NUMBERS, entries, split
from bot.words import lazy_text_as

_SECONDS = {"m": MINUTE, "h": HOUR, "d": DAY, "w": 7 * DAY}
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
    signs = {word: sign for sign, words in SIGNS.items() for word in entries(words)}
    signs |= {word: value for word, _, value in (e.partition("=") for e in entries(NUMBERS))}
    clock_words = entries(_CLOCK_WORDS)
    words = split(typed, [*signs, *clock_words])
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
        raise _unreadable()
    count = 0.5 if amount["half"] else float(amount["number"] or 1)
    extra = 0.5 if amount["and_half"] or amount["then_half"] else 0
    return (count + extra) * _SECONDS[amount["unit"]]


def _unreadable() -> Refusal:
    return refusals.StartUnreadable()
