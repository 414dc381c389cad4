"""Formats lists, numbers and times for the current language."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from babel import Locale
from babel.lists import format_list
from babel.numbers import format_decimal, format_percent

from bot.words.languages import current_language

_locale = cache(Locale.parse)


class Listed(str):
    """A list that is not yet translated. Its string value is the English text."""

    __slots__ = ("conjunction", "parts")
    parts: Sequence[str]
    conjunction: str

    def joined(self, parts: Sequence[str]) -> str:
        locale = _locale(current_language().conventions)
        return format_list(parts, "or" if self.conjunction == "or" else "standard", locale)


def listed(parts: Iterable[str], conjunction: str = "and") -> Listed:
    """Join the parts, as in "Fan, Tea and Blossom". The conjunction is "and" or "or"."""
    *others, last = kept = list(parts)
    english = Listed(f"{', '.join(others)} {conjunction} {last}" if others else last)
    english.parts, english.conjunction = kept, conjunction
    return english


def number(value: int) -> str:
    return (
        str(value)
        if abs(value) < 1000
        else format_decimal(value, locale=current_language().conventions)
    )


def percent(share: float) -> str:
    return _percent(round(100 * share), current_language().conventions)


def timestamp(seconds: float | None, style: str = "R") -> str:
    """Return the markup for a time, which Discord shows in each reader's language and zone."""
    return f"<t:{int(seconds or 0)}:{style}>"


@lru_cache(maxsize=1024)
def _percent(whole: int, conventions: str) -> str:
    return format_percent(whole / 100, locale=conventions)
