"""Translate commands' names, descriptions and choices. The API identifies them in English."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from bot.screens.commands import CHOICES
from bot.words import ENGLISH, LANGUAGES, say_as, using_language

NAME, DESCRIPTION = "command name", "command help"


def localised(payload: dict[str, Any]) -> dict[str, Any]:
    """Return the payload of a command, subcommand or option with its translations added."""
    translated = payload | {
        "name_localizations": _by_locale(partial(say_as, NAME, payload["name"])),
        "description_localizations": _by_locale(
            partial(say_as, DESCRIPTION, payload["description"])
        ),
    }
    if payload.get("options"):
        translated["options"] = [localised(option) for option in payload["options"]]
    if payload.get("choices"):
        names = CHOICES[payload["name"]]
        translated["choices"] = [
            choice | {"name_localizations": _by_locale(partial(names, choice["value"]))}
            for choice in payload["choices"]
        ]
    return translated


def messages(payload: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield each (context, message) pair that a command needs in the translation catalogues."""
    yield from ((NAME, payload["name"]), (DESCRIPTION, payload["description"]))
    for option in payload.get("options", ()):
        yield from messages(option)


def _by_locale(words: Callable[[], str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for language in LANGUAGES.values():
        with using_language(language):
            found |= dict.fromkeys(language.locales if language is not ENGLISH else (), words())
    return found
