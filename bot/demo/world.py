"""A simulated server with two members. It passes actions on, and knows nothing of the game."""

import asyncio
import time
from typing import Any

import discord
import simcord
from simcord.actors import MemberActor
from simcord.backend.cdn import CDN_BASE
from simcord.backend.models import Message
from simcord.builders import ChannelHandle, UserHandle
from simcord.components import walk_components
from simcord.interactions import command_leaves
from simcord.results import ResponseMessage

from bot.demo.markup import html
from bot.words import LANGUAGES

Json = dict[str, Any]
_USER_OPTION = 6
_MEMBER_MENU, _CHANNEL_MENU = 5, 8
_SHOWN = 30


def bot_member(env: simcord.Env, guild: simcord.GuildHandle) -> MemberActor:
    """The bot itself, as something to name in a command's option."""
    return MemberActor(env, guild, UserHandle(env, env.backend.bot_user))


def with_locales(env: simcord.Env) -> dict[int, str]:
    """The simulator says en-US. Returns the locales to say instead, by user or by server."""
    locales: dict[int, str] = {}
    emit = env.backend.emit

    def amended(event: str, payload: Any, **options: Any) -> Any:
        if event == "INTERACTION_CREATE" and "member" in payload:
            owners = {
                "locale": payload["member"]["user"]["id"],
                "guild_locale": payload["guild_id"],
            }
            payload |= {key: locales.get(int(owner), "en-US") for key, owner in owners.items()}
        return emit(event, payload, **options)

    env.backend.emit = amended  # type: ignore[method-assign]
    return locales


class World:
    def __init__(self, env: simcord.Env) -> None:
        self._env = env
        env.backend.bot_user.name = "Hanamikoji"
        self._guild = guild = env.create_guild("Teahouse")
        self._home = guild.create_text_channel("table")
        admins = guild.create_role("Admin", permissions=discord.Permissions(manage_guild=True))
        self.players = [
            guild.add_member(env.create_user("Crane"), roles=[admins]),
            guild.add_member(env.create_user("Fox")),
        ]
        self._members = {str(m.id): m for m in (*self.players, bot_member(env, guild))}
        self._locales = with_locales(env)
        # The simulator takes one action at a time.
        self._turn = asyncio.Lock()
        self._ticked = time.monotonic()

    async def tick(self, extra: float = 0) -> None:
        """The simulator's clock stands still unless it is pushed along."""
        async with self._turn:
            now = time.monotonic()
            elapsed, self._ticked = now - self._ticked, now
            await self._env.advance_time(elapsed + extra)

    def file(self, path: str) -> bytes | None:
        return self._env.backend.cdn.get(f"{CDN_BASE}/{path}")

    def commands(self, seat: int) -> list[Json]:
        locale = self._locales.get(self.players[seat].id)

        def shown(part: Json, key: str) -> str:
            return str((part.get(f"{key}_localizations") or {}).get(locale, part[key]))

        def option(part: Json) -> Json:
            choices = [c | {"name": shown(c, "name")} for c in part.get("choices") or []]
            return part | {
                "label": shown(part, "name"),
                "description": shown(part, "description"),
                "choices": people if part["type"] == _USER_OPTION else choices,
            }

        people = [{"name": member.name, "value": key} for key, member in self._members.items()]
        visible = self._env.backend.visible_commands(
            user_id=self.players[seat].id, channel_id=self._home.id
        )
        return [
            {
                "name": " ".join(path),
                "label": " ".join(shown(part, "name") for part in [command, leaf][-len(path) :]),
                "description": shown(leaf, "description"),
                "options": [option(part) for part in leaf.get("options") or []],
            }
            for command in visible
            for path, leaf in command_leaves(command)
        ]

    def state(self) -> Json:
        names = {int(key): member.name for key, member in self._members.items()}
        names |= {channel.id: channel.name or "" for channel in self._channels()}
        stored = [m for c in self._channels() for m in self._env.backend.messages[c.id].values()]
        seats = []
        for player in self.players:
            mine = [m for m in stored if m.visible_to(player.id) and m.type in (0, 19, 20)]
            recent = sorted(mine, key=lambda message: message.id)[-_SHOWN:]
            seats.append(
                {
                    "name": player.name,
                    "locale": self._locales.get(player.id, "en-US"),
                    "messages": [self._message(m, player, names) for m in recent],
                }
            )
        languages = {language.locales[0]: language.name for language in LANGUAGES.values()}
        return {"now": self._env.now().timestamp(), "seats": seats, "languages": languages}

    async def act(self, seat: int, action: Json) -> list[Json]:
        """Returns suggestions if the action asked for them."""
        player = self.players[seat]
        async with self._turn:
            if "locale" in action:
                self._locales[player.id] = discord.Locale(action["locale"]).value
                return []
            if "command" in action:
                options = {
                    name: self._members.get(v, v) for name, v in action["options"].items() if v
                }
                if focused := action.get("focused"):
                    typed = str(options.pop(focused, ""))
                    return await player.autocomplete(
                        self._home, action["command"], focused, typed, **options
                    )
                await player.slash(self._home, action["command"], **options)
                return []
            stored = self._env.backend.messages[int(action["channel"])].get(int(action["message"]))
            parts = walk_components(stored.components if stored else [])
            if not stored or all(part.get("custom_id") != action["id"] for part in parts):
                return []  # A second click, on a control that the first has taken away.
            message = ResponseMessage(self._env, stored)
            if "values" in action:
                named = {**self._members, str(self._home.id): self._home}
                values = [named.get(value, value) for value in action["values"]]
                await player.select(message, values, custom_id=action["id"])
            else:
                await player.click(message, custom_id=action["id"])
            return []

    def _channels(self) -> list[ChannelHandle]:
        return [self._home, *self._home.threads]

    def _message(self, message: Message, viewer: MemberActor, names: dict[int, str]) -> Json:
        def shown(value: Any) -> Any:
            if isinstance(value, list):
                return [shown(item) for item in value]
            if not isinstance(value, dict):
                return value.replace(CDN_BASE, "/files") if isinstance(value, str) else value
            part = {key: shown(item) for key, item in value.items()}
            if "content" in part:
                part["html"] = html(part["content"], names)
            if part.get("type") == _CHANNEL_MENU:
                chosen = bool(part.get("default_values"))
                part["options"] = [
                    {"label": "#table", "value": str(self._home.id), "default": chosen}
                ]
            if part.get("type") == _MEMBER_MENU:
                picked = {str(default["id"]) for default in part.get("default_values", [])}
                part["options"] = [
                    {"label": f"@{member.name}", "value": key, "default": key in picked}
                    for key, member in self._members.items()
                ]
            return part

        text = [{"type": 10, "content": message.content}] if message.content else []
        flags = discord.MessageFlags._from_value(message.flags)
        silent = flags.suppress_notifications
        return {
            "id": str(message.id),
            "channel": str(message.channel_id),
            "thread": None if message.channel_id == self._home.id else names[message.channel_id],
            "private": message.is_ephemeral,
            "thinking": flags.loading,
            "pinged": bool(text) and not silent and viewer.id in message.ping_user_ids,
            "parts": shown([*text, *message.components]),
        }
