"""The languages, their catalogues, and which one a task is speaking."""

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
    """Names its catalogue, and is what the database stores."""
    name: str
    """In itself, so that anyone can find their own in a list."""
    locales: tuple[str, ...]
    """Discord's."""
    conventions: str
    """The locale whose lists and numbers it uses."""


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

_spoken = ContextVar("spoken", default=ENGLISH)


def language_of(*wishes: object) -> Language:
    """By the first wish that is there: a code of ours, or a locale of Discord's."""
    wish = next((str(wish) for wish in wishes if wish), "")
    return next((one for one in LANGUAGES.values() if wish in (one.code, *one.locales)), ENGLISH)


def current_language() -> Language:
    return _spoken.get()


@contextmanager
def using_language(language: Language) -> Iterator[None]:
    """A task inherits this from the one that starts it, so whatever draws for others sets it."""
    token = _spoken.set(language)
    try:
        yield
    finally:
        _spoken.reset(token)


def cached_per_language(function: Callable[P, T]) -> Callable[P, T]:
    """Keeps a function's recent results, apart for each language."""

    @lru_cache(maxsize=4096, typed=True)
    def kept(_code: str, /, *args: Any, **kwargs: Any) -> T:
        return function(*args, **kwargs)

    @wraps(function)
    def recalled(*args: Any, **kwargs: Any) -> T:
        return kept(current_language().code, *args, **kwargs)

    return recalled


@cache
def catalogue(code: str) -> NullTranslations:
    """Compiled on first use, so a corrected file needs no build. Fuzzy entries are left out."""
    file, compiled = CATALOGUES / f"{code}.po", io.BytesIO()
    if not file.exists():
        return NullTranslations()
    with file.open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    return GNUTranslations(compiled)
