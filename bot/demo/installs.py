"""Add what the simulator lacks: permissions in DMs, and places reached by a user install.

Such a place is really a server in the simulator, whose interactions are rewritten to hide that.
"""

from enum import Enum, auto
from typing import Any

import discord
import simcord
from simcord import ChannelHandle
from simcord.backend import serializers

from bot.delivery.send import Json

_IN_A_DM = discord.Permissions(attach_files=True, embed_links=True, mention_everyone=True).value
_ELSEWHERE = 1 << 40
"""Adding this to a server's id gives an id that the bot does not know."""


class Disguise(Enum):
    FRIENDS_DM = auto()
    GROUP_DM = auto()
    SERVER_WITHOUT_THE_BOT = auto()


def with_installs(env: simcord.Env) -> dict[int, Disguise]:
    """Patch the simulator's interactions, and return a dict to fill with each server's disguise."""
    disguises: dict[int, Disguise] = {}
    emit = env.backend.emit

    def amended(event: str, payload: Any, **options: Any) -> Any:
        if event == "INTERACTION_CREATE" and "guild_id" not in payload:
            payload["app_permissions"] = str(_IN_A_DM)
        elif event == "INTERACTION_CREATE" and int(payload["guild_id"]) in disguises:
            _disguise(payload, disguises[int(payload["guild_id"])])
        return emit(event, payload, **options)

    env.backend.emit = amended  # type: ignore[method-assign]
    return disguises


def _disguise(payload: Json, disguise: Disguise) -> None:
    user = payload["member"]["user"]
    payload["authorizing_integration_owners"] = {"1": user["id"]}
    payload.get("message", {}).pop("guild_id", None)
    if disguise is Disguise.SERVER_WITHOUT_THE_BOT:
        payload["guild_id"] = str(int(payload["guild_id"]) + _ELSEWHERE)
        return
    for key in ("guild_id", "guild_locale", "member"):
        del payload[key]
    payload["data"].get("resolved", {}).pop("members", None)
    kind = 1 if disguise is Disguise.FRIENDS_DM else 3
    channel = {"id": payload["channel_id"], "type": kind, "recipients": [], "owner_id": user["id"]}
    payload |= {"user": user, "context": 2, "channel": channel, "app_permissions": str(_IN_A_DM)}


def join_with_system_channel(env: simcord.Env, channel: ChannelHandle) -> None:
    """Have the bot join a channel's server anew. The simulator's first join has no channels."""
    assert channel.guild is not None
    guild = env.backend.guilds[channel.guild.id]
    guild.system_channel_id = channel.id
    payload = dict(serializers.guild_create_payload(env.backend, guild))
    del payload["unavailable"]  # Discord sends it only for a server that the bot was in already.
    env.backend.emit("GUILD_CREATE", payload)
