"""Whole sentences from a catalogue. The English is each one's key, and its fallback."""

from collections.abc import Mapping

from bot.words.formats import Listed, number
from bot.words.languages import ENGLISH, catalogue, speaking, spoken

_PLAIN = (str, int)


class Text(str):
    """A message that is not yet translated. As a string it is the English."""

    __slots__ = ("context", "fields", "message")
    context: str | None
    message: str
    fields: Mapping[str, object]


def say(message: str, /, **fields: object) -> str:
    return _filled(catalogue(spoken().code).gettext(message), message, fields)


def say_as(context: str, message: str, /, **fields: object) -> str:
    """The context tells a translator how little room there is, or which meaning is wanted."""
    return _filled(catalogue(spoken().code).pgettext(context, message), message, fields)


def say_n(one: str, many: str, n: int, /, **fields: object) -> str:
    translated = catalogue(spoken().code).ngettext(one, many, n)
    return _filled(translated, one if n == 1 else many, {"n": number(n), **fields})


def later(message: str, /, **fields: object) -> Text:
    return _kept(None, message, fields)


def later_as(context: str, message: str, /, **fields: object) -> Text:
    return _kept(context, message, fields)


def said(value: object) -> str:
    """A kept message or list in the spoken language; anything else as it is."""
    if type(value) is str:
        return value
    if isinstance(value, Listed):
        parts = [said(part) for part in value.parts]
        if len(parts) == 2 and value.conjunction == "and":  # Babel's Japanese pair reads badly.
            return say_as("a list of two", "{first} and {second}", first=parts[0], second=parts[1])
        return value.joined(parts)
    if not isinstance(value, Text):
        return str(value)
    if value.context:
        return say_as(value.context, value.message, **value.fields)
    return say(value.message, **value.fields)


def _kept(context: str | None, message: str, fields: Mapping[str, object]) -> Text:
    with speaking(ENGLISH):
        text = Text(_filled(message, message, fields))
    text.context, text.message, text.fields = context, message, fields
    return text


def _filled(translated: str, english: str, fields: Mapping[str, object]) -> str:
    if not fields:
        return english if "{" in translated else translated
    values = {
        name: value if type(value) in _PLAIN else said(value) for name, value in fields.items()
    }
    try:
        return translated.format_map(values)
    except (LookupError, ValueError, AttributeError):
        return english.format_map(values)
