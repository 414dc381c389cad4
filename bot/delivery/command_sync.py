"""Registers the slash commands, but only when Discord's copy differs."""

from collections.abc import Iterable, Mapping
from typing import Any

import structlog
from discord.ext import commands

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


async def sync_if_changed(bot: commands.AutoShardedBot) -> None:
    assert bot.application_id is not None
    theirs = await bot.http.get_global_commands(bot.application_id)
    ours = [command.to_dict(bot.tree) for command in bot.tree.get_commands()]
    if _by_name(theirs) != _by_name(ours):
        await bot.tree.sync()
        log.info("registered the slash commands", commands=len(ours))


def _by_name(payloads: Iterable[Mapping[str, Any]]) -> dict[str, object]:
    return {payload["name"]: _essence(payload) for payload in payloads}


def _essence(value: object) -> object:
    """Discord leaves defaults out, adds ids, and writes some numbers as strings."""
    if isinstance(value, Mapping):
        kept = _COMPARED & value.keys()
        return {key: _essence(value[key]) for key in kept if value[key] not in (None, False, [])}
    if isinstance(value, list):
        return [_essence(item) for item in value]
    return str(value)
