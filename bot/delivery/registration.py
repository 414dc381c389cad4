"""Registers the slash commands, translated, and the emojis, where Discord's copy differs."""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from typing import Any

import discord
from discord.ext import commands
from discord.http import Route

from bot.art import guide, raster
from bot.delivery.faults import DISCORD_ERRORS, describe_error
from bot.engine.pieces import Item, Rules
from bot.finding.screens import WHERE
from bot.model.match import Pace
from bot.runtime.tasks import log
from bot.screens.phrases import LEVELS, PACES, RULE_SETS, RULES, pace_words, term_and_meaning
from bot.tournaments.model import Format, Repeat
from bot.tournaments.screens import FORMATS, REPEATS
from bot.words import ENGLISH, LANGUAGES, say, say_as, translate, using_language

CHOICES: dict[str, Callable[[str], str]] = {
    "rules": lambda value: term_and_meaning(RULE_SETS[Rules(value)], RULES[Rules(value)]),
    "pace": lambda value: term_and_meaning(PACES[Pace(value)], pace_words(Pace(value))),
    "level": lambda value: translate(LEVELS[value]),
    "format": lambda value: translate(FORMATS[Format(value)]),
    "repeat": lambda value: translate(REPEATS[Repeat(value)]),
    "best_of": lambda value: say("best of three") if value == "3" else say("one match"),
    "where": lambda value: translate(WHERE[value]),
}
"""For each option's name, a function that returns the label of one of its values."""

NAME, DESCRIPTION = "command name", "command help"
_LOCALISED = {"name": NAME, "description": DESCRIPTION}
_COMPARED = {
    "name",
    "type",
    "description",
    "options",
    "required",
    "choices",
    "value",
    "autocomplete",
    "channel_types",
    "min_value",
    "max_value",
    "min_length",
    "max_length",
    "contexts",
    "integration_types",
    "default_member_permissions",
}
_ENTRY_POINT = 4
_ADVICE = {
    30032: "The application has too many commands.",
    30034: "It allows 200 new commands a day: try again tomorrow.",
    50240: "Turn Activities off in the Developer Portal.",
}
NAMES = {f"hk_{item.name.lower()}": item for item in Item}


def localised(payload: dict[str, Any]) -> dict[str, Any]:
    """Return the payload of a command, subcommand or option with its translations added."""
    translated = payload | {
        f"{key}_localizations": _by_locale(partial(say_as, context, payload[key]))
        for key, context in _LOCALISED.items()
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


class SyncRefused(Exception):
    """Discord was reached, but refused the commands."""


async def sync_if_changed(bot: commands.AutoShardedBot) -> None:
    assert bot.application_id is not None
    theirs = await registered(bot, bot.application_id)
    if not differing(bot, theirs):
        return
    # Enabling Activities adds an entry point command, and Discord refuses to have it removed.
    kept = [command for command in theirs if command.get("type") == _ENTRY_POINT]
    payloads: list[Any] = [*_our_payloads(bot), *kept]
    try:
        await bot.http.bulk_upsert_global_commands(bot.application_id, payloads)
    except discord.HTTPException as error:
        if error.status >= 500:
            raise
        advice = _ADVICE.get(error.code, f"It said: {' '.join(error.text.split())[:300]}")
        raise SyncRefused(
            f"Discord refused the slash commands ({describe_error(error)}). {advice}"
        ) from None
    log.info("registered the slash commands", commands=len(payloads) - len(kept))


async def registered(client: discord.Client, application_id: int) -> list[dict[str, Any]]:
    """Fetch the registered commands with translations, which discord.py cannot ask for."""
    route = Route("GET", "/applications/{application_id}/commands", application_id=application_id)
    return list(await client.http.request(route, params={"with_localizations": "true"}))


def differing(
    bot: commands.AutoShardedBot,
    theirs: Iterable[Mapping[str, Any]],
    application: discord.AppInfo | None = None,
) -> list[str]:
    """Return the names of the commands that are missing, different or extra in Discord's copy."""
    mine = _by_name(_our_payloads(bot, application))
    others = _by_name(command for command in theirs if command.get("type") != _ENTRY_POINT)
    return sorted(name for name in mine | others if mine.get(name) != others.get(name))


def lacks_user_install(application: discord.AppInfo | None) -> bool:
    known = application and application.guild_integration_config
    return bool(application and known and not application.user_integration_config)


def _our_payloads(
    bot: commands.AutoShardedBot, application: discord.AppInfo | None = None
) -> list[dict[str, Any]]:
    """Return our commands' payloads, with only the install types that the application allows."""
    ways = {"integration_types": [0]} if lacks_user_install(application or bot.application) else {}
    return [localised(command.to_dict(bot.tree)) | ways for command in bot.tree.get_commands()]


def _by_name(payloads: Iterable[Mapping[str, Any]]) -> dict[str, object]:
    return {payload["name"]: _comparable(payload) for payload in payloads}


def _comparable(value: object) -> object:
    """Normalise a payload: Discord omits defaults, adds ids and sends some numbers as strings."""
    if isinstance(value, Mapping):
        kept = _COMPARED & value.keys()
        plain = {
            key: _comparable(value[key]) for key in kept if value[key] not in (None, False, [])
        }
        return plain | {"translations": {key: _translations(value, key) for key in _LOCALISED}}
    if isinstance(value, list):
        return [_comparable(item) for item in value]
    return str(value)


def _translations(part: Mapping[str, Any], key: str) -> dict[str, str]:
    """Return a field's translations, except those equal to the English: Discord may drop them."""
    given = part.get(f"{key}_localizations") or {}
    return {locale: words for locale, words in given.items() if words != part.get(key)}


async def install_emojis(client: discord.Client) -> dict[Item, discord.PartialEmoji]:
    """Upload missing emojis, and return them all. An item that fails is shown by name only."""
    found: list[discord.Emoji] = []
    try:
        found += await client.fetch_application_emojis()
        for name in sorted(NAMES.keys() - {emoji.name for emoji in found}):
            image = await asyncio.to_thread(_picture, NAMES[name])
            try:
                found.append(await client.create_application_emoji(name=name, image=image))
            except discord.HTTPException:
                # Another process of this bot may have just made it.
                found = await client.fetch_application_emojis()
                if all(emoji.name != name for emoji in found):
                    raise
    except DISCORD_ERRORS as error:
        log.warning("items will show without emojis", cause=describe_error(error))
    return {
        NAMES[emoji.name]: discord.PartialEmoji(name=emoji.name, id=emoji.id)
        for emoji in found
        if emoji.name in NAMES
    }


@cache
def _picture(item: Item) -> bytes:
    return raster.png(guide.emoji(item))
