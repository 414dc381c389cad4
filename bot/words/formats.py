"""Lists, numbers and times, as the spoken language writes them."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from babel import Locale
from babel.lists import format_list
from babel.numbers import format_decimal, format_percent

from bot.words.languages import current_language

_locale = cache(Locale.parse)


class Listed(str):
    """A list that is not yet translated. As a string it is the English."""

    __slots__ = ("conjunction", "parts")
    parts: Sequence[str]
    conjunction: str

    def joined(self, parts: Sequence[str]) -> str:
        locale = _locale(current_language().conventions)
        return format_list(parts, "or" if self.conjunction == "or" else "standard", locale)


def listed(parts: Iterable[str], conjunction: str = "and") -> Listed:
    """Such as "Fan, Tea and Blossom". The conjunction is "and" or "or"."""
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
    """Discord shows this in the reader's own language and time zone."""
    return f"<t:{int(seconds or 0)}:{style}>"


@lru_cache(maxsize=1024)
def _percent(whole: int, conventions: str) -> str:
    return format_percent(whole / 100, locale=conventions)
