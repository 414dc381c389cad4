"""Commands' names, descriptions and choices in every language. Their English is the API's."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from bot.screens.commands import CHOICES
from bot.words import ENGLISH, LANGUAGES, say_as, using_language

NAME, DESCRIPTION = "command name", "command help"


def localised(payload: dict[str, Any]) -> dict[str, Any]:
    """A command, subcommand or option."""
    translated = payload | {
        "name_localizations": _in_each(partial(say_as, NAME, payload["name"])),
        "description_localizations": _in_each(partial(say_as, DESCRIPTION, payload["description"])),
    }
    if payload.get("options"):
        translated["options"] = [localised(option) for option in payload["options"]]
    if payload.get("choices"):
        names = CHOICES[payload["name"]]
        translated["choices"] = [
            choice | {"name_localizations": _in_each(partial(names, choice["value"]))}
            for choice in payload["choices"]
        ]
    return translated


def messages(payload: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Each context and message that a command needs in the catalogues."""
    yield from ((NAME, payload["name"]), (DESCRIPTION, payload["description"]))
    for option in payload.get("options", ()):
        yield from messages(option)


def _in_each(words: Callable[[], str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for language in LANGUAGES.values():
        with using_language(language):
            found |= dict.fromkeys(language.locales if language is not ENGLISH else (), words())
    return found
