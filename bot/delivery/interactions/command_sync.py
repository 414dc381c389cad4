"""Register the slash commands, but only when Discord's copy differs."""

from collections.abc import Iterable, Mapping
from typing import Any

import discord
import structlog
from discord.ext import commands
from discord.http import Route

from bot.delivery.interactions.command_words import localised
from bot.delivery.transport.faults import describe_error

log = structlog.get_logger()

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
_LOCALISED = {"name", "description"}
_ENTRY_POINT = 4
_ADVICE = {
    30032: "The application has too many commands.",
    30034: "It allows 200 new commands a day: try again tomorrow.",
    50240: "Turn Activities off in the Developer Portal.",
}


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
