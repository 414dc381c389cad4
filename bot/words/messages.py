"""Translates whole sentences. The English text is each message's key and its fallback."""

from collections.abc import Mapping

from bot.words.formats import Listed, number
from bot.words.languages import ENGLISH, catalogue, current_language, using_language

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
        return value.joined(parts)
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
