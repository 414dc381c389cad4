"""The supported languages, their catalogues, and each task's current language."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache, wraps
from gettext import GNUTranslations, NullTranslations
from pathlib import Path
from typing import Any, NamedTuple, ParamSpec, TypeVar

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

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

    @lru_cache(maxsize=4096, typed=True)
    def kept(_code: str, /, *args: Any, **kwargs: Any) -> T:
        return function(*args, **kwargs)

    @wraps(function)
    def recalled(*args: Any, **kwargs: Any) -> T:
        return kept(current_language().code, *args, **kwargs)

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
