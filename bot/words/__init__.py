"""Translates whole sentences into each task's current language, and formats lists and numbers.

The English text is each message's key and its fallback. `say` translates it now, and `lazy_text`
returns one that a constant can keep until it is shown.
"""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache, wraps
from gettext import GNUTranslations, NullTranslations
from pathlib import Path
from typing import Any, NamedTuple, ParamSpec, TypeVar

from babel import Locale
from babel.lists import format_list
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import format_decimal, format_percent

P = ParamSpec("P")
T = TypeVar("T")

CATALOGUES = Path(__file__).with_name("catalogues")


class Language(NamedTuple):
    code: str
    """The name of its catalogue, and the value that the database stores."""
    name: str
    """Its name in the language itself, so that anyone can find their own in a list."""
    locales: tuple[str, ...]
    """The Discord locales that map to it."""
    conventions: str
    """The Babel locale that formats its lists and numbers."""


ENGLISH = Language("en", "English", ("en-US", "en-GB"), "en_GB")
LANGUAGES = {
    language.code: language
    for language in (
        ENGLISH,
        Language("de", "Deutsch", ("de",), "de"),
        Language("es", "Español", ("es-ES", "es-419"), "es"),
        Language("fr", "Français", ("fr",), "fr"),
        Language("pt_BR", "Português do Brasil", ("pt-BR",), "pt_BR"),
        Language("ja", "日本語", ("ja",), "ja"),
        Language("zh_TW", "繁體中文", ("zh-TW",), "zh_Hant_TW"),
    )
}

_current = ContextVar("spoken", default=ENGLISH)


def language_of(*wishes: object) -> Language:
    """Return the language of the first non-empty code or Discord locale, or else English."""
    wish = next((str(wish) for wish in wishes if wish), "")
    return next((one for one in LANGUAGES.values() if wish in (one.code, *one.locales)), ENGLISH)


def current_language() -> Language:
    return _current.get()


@contextmanager
def using_language(language: Language) -> Iterator[None]:
    """Set the current language. New tasks inherit it, so code that draws for others must set it."""
    token = _current.set(language)
    try:
        yield
    finally:
        _current.reset(token)


def cached_per_language(function: Callable[P, T]) -> Callable[P, T]:
    """Cache a function's recent results separately for each language."""

    @lru_cache(maxsize=20_000, typed=True)
    def kept(_code: str, /, *args: Any, **kwargs: Any) -> T:
        return function(*args, **kwargs)

    @wraps(function)
    def recalled(*args: Any, **kwargs: Any) -> T:
        return kept(_current.get().code, *args, **kwargs)

    return recalled


@cache
def catalogue(code: str) -> NullTranslations:
    """Load a language's translations, without the fuzzy entries.

    They are compiled on first use, so a corrected file needs no build step.
    """
    file, compiled = CATALOGUES / f"{code}.po", io.BytesIO()
    if not file.exists():
        return NullTranslations()
    with file.open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    return GNUTranslations(compiled)


_locale = cache(Locale.parse)


class Listed(str):
    """A list that is not yet translated. Its string value is the English text."""

    __slots__ = ("conjunction", "parts")
    parts: Sequence[str]
    conjunction: str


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


_PLAIN = (str, int)


class LazyText(str):
    """A message that is not yet translated. Its string value is the English text."""

    __slots__ = ("context", "fields", "message")
    context: str | None
    message: str
    fields: Mapping[str, object]


def say(message: str, /, **fields: object) -> str:
    return _filled(catalogue(current_language().code).gettext(message), message, fields)


def say_as(context: str, message: str, /, **fields: object) -> str:
    """Translate a message with a context, which tells translators its meaning or length limit."""
    return _filled(catalogue(current_language().code).pgettext(context, message), message, fields)


def say_n(one: str, many: str, n: int, /, **fields: object) -> str:
    translated = catalogue(current_language().code).ngettext(one, many, n)
    return _filled(translated, one if n == 1 else many, {"n": number(n), **fields})


def lazy_text(message: str, /, **fields: object) -> LazyText:
    return _lazy(None, message, fields)


def lazy_text_as(context: str, message: str, /, **fields: object) -> LazyText:
    return _lazy(context, message, fields)


def translate(value: object) -> str:
    """Translate a `LazyText` or `Listed` into the current language. Other values become `str`."""
    if type(value) is str:
        return value
    if isinstance(value, Listed):
        parts = [translate(part) for part in value.parts]
        if len(parts) == 2 and value.conjunction == "and":  # Babel's Japanese pair reads badly.
            return say_as("a list of two", "{first} and {second}", first=parts[0], second=parts[1])
        locale = _locale(current_language().conventions)
        return format_list(parts, "or" if value.conjunction == "or" else "standard", locale)
    if not isinstance(value, LazyText):
        return str(value)
    if value.context:
        return say_as(value.context, value.message, **value.fields)
    return say(value.message, **value.fields)


def _lazy(context: str | None, message: str, fields: Mapping[str, object]) -> LazyText:
    with using_language(ENGLISH):
        text = LazyText(_filled(message, message, fields))
    text.context, text.message, text.fields = context, message, fields
    return text


def _filled(translated: str, english: str, fields: Mapping[str, object]) -> str:
    if not fields:
        return english if "{" in translated else translated
    values = {
        name: value if type(value) in _PLAIN else translate(value) for name, value in fields.items()
    }
    try:
        return translated.format_map(values)
    except (LookupError, ValueError, AttributeError):
        return english.format_map(values)
