"""Simulate servers, DMs and members, and pass the page's actions on. No game logic is here."""

import asyncio
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import discord
import simcord
from simcord.actors import MemberActor
from simcord.backend.cdn import CDN_BASE
from simcord.backend.models import Message
from simcord.builders import ChannelHandle, RoleHandle, UserHandle
from simcord.components import walk_components
from simcord.interactions import command_leaves
from simcord.results import ResponseMessage

from bot.client import HanamikojiBot
from bot.delivery.send import Json
from bot.demo.installs import Disguise, join_with_system_channel, with_installs
from bot.demo.markup import html
from bot.demo.stand_ins import NAMES, StandIn
from bot.words import LANGUAGES

_NUMBER_OPTION, _USER_OPTION = 4, 6
_MEMBER_MENU, _ROLE_MENU, _CHANNEL_MENU = 5, 6, 8
_MEMBERS = ("Crane", "Fox", "Hare", "Koi")
_BOT_DM, _GROUP_DM = "DM with the bot", "Group DM"
_SERVERS = ("Teahouse", "Garden", _GROUP_DM)
_CONTEXTS = {_BOT_DM: 1, _GROUP_DM: 2}
_SHOWN = 30


def bot_member(env: simcord.Env, guild: simcord.GuildHandle) -> MemberActor:
    """Return the bot as a member of the server, so that a command's option can name it."""
    return MemberActor(env, guild, UserHandle(env, env.backend.bot_user))


def with_locales(env: simcord.Env) -> dict[int, str]:
    """Patch the simulator's fixed en-US. Return a dict to fill with locales by user or server."""
    locales: dict[int, str] = {}
    emit = env.backend.emit

    def amended(event: str, payload: Any, **options: Any) -> Any:
        if event == "INTERACTION_CREATE":
            user = payload.get("member", payload)["user"]
            payload["locale"] = locales.get(int(user["id"]), "en-US")
        if event == "INTERACTION_CREATE" and "guild_id" in payload:
            payload["guild_locale"] = locales.get(int(payload["guild_id"]), "en-US")
        return emit(event, payload, **options)

    env.backend.emit = amended  # type: ignore[method-assign]
    return locales


class Seat(NamedTuple):
    member: str
    room: str


class World:
    def __init__(self, env: simcord.Env, new_bot: Callable[[], HanamikojiBot]) -> None:
        self._env, self._new_bot = env, new_bot
        env.backend.bot_user.name = "Hanamikoji"
        self._locales, disguises = with_locales(env), with_installs(env)
        self._users = [env.create_user(name) for name in _MEMBERS]
        self._stand_ins: list[StandIn] = []
        self._homes: dict[str, ChannelHandle] = {}
        self._roles: dict[str, RoleHandle] = {}
        self._servers = {name: self._server(name) for name in _SERVERS}
        disguises[self._servers[_GROUP_DM][0].guild.id] = Disguise.GROUP_DM
        self._seats = [Seat(user.name, _SERVERS[0]) for user in self._users[:2]]
        join_with_system_channel(env, self._homes[_SERVERS[0]])
        # The simulator takes one action at a time.
        self._turn = asyncio.Lock()
        self._ticked = time.monotonic()

    @property
    def players(self) -> list[MemberActor]:
        """Return each seat's member. For the bot's DM, that is their member of the first server."""
        return [self._people(seat)[_MEMBERS.index(seat.member)] for seat in self._seats]

    @property
    def bot(self) -> HanamikojiBot:
        assert isinstance(self._env.bot, HanamikojiBot)
        return self._env.bot

    async def restart(self) -> None:
        """Stop the bot, and start another on the same data."""
        async with self._turn:
            with self._env._bot_scope():
                await self.bot.services.close()
            await self._env.restart_bot(self._new_bot())

    async def tick(self, extra: float = 0) -> None:
        """Advance the simulator's clock, which never runs by itself, and let the stand-ins act."""
        async with self._turn:
            now = time.monotonic()
            elapsed, self._ticked = now - self._ticked, now
            await self._env.advance_time(elapsed + extra)
            if extra and self.bot.table:
                self.bot.table.cut_pages_off()
        for stand_in in self._stand_ins:
            async with self._turn:
                await stand_in.act()

    async def add_stand_ins(self) -> None:
        """Have the stand-ins join the newest tournament in the first server."""
        async with self._turn:
            if not self._stand_ins:
                guild = self._servers[_SERVERS[0]][0].guild
                members = (guild.add_member(self._env.create_user(name)) for name in NAMES)
                self._stand_ins = [StandIn(self._env, member) for member in members]
            for stand_in in self._stand_ins:
                await stand_in.join()

    async def table_against_the_computer(self) -> str:
        """Start a match for the first seat, and return the newest link that it has to a table."""
        computer = str(self._env.backend.bot_user.id)
        await self.act(
            0, {"command": "challenge", "options": {"opponent": computer, "level": "easy"}}
        )
        messages = self.state()["seats"][0]["messages"]
        parts = (part for m in messages if m["private"] for part in walk_components(m["parts"]))
        return str(["/", *(part["url"] for part in parts if "url" in part)][-1])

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

        here = self._seats[seat]
        people = [{"name": member.name, "value": str(member.id)} for member in self._people(here)]
        context = _CONTEXTS.get(here.room, 0)
        visible = self._env.backend.visible_commands(
            user_id=self.players[seat].id, channel_id=self._channels(here)[0].id
        )
        return [
            {
                "name": " ".join(path),
                "label": " ".join(shown(part, "name") for part in [command, leaf][-len(path) :]),
                "description": shown(leaf, "description"),
                "options": [option(part) for part in leaf.get("options") or []],
            }
            for command in visible
            if context in command["contexts"]
            for path, leaf in command_leaves(command)
        ]

    def state(self) -> Json:
        seats = []
        for seat, player in zip(self._seats, self.players, strict=True):
            channels = self._channels(seat)
            stored = [m for c in channels for m in self._env.backend.messages[c.id].values()]
            mine = [m for m in stored if m.visible_to(player.id) and m.type in (0, 19, 20)]
            # As in Discord, other people's threads are not shown.
            mine = [
                m
                for m in mine
                if m.channel_id == channels[0].id
                or m.is_ephemeral
                or f"<@{player.id}>" in f"{m.content}{m.components}"
            ]
            recent, names = sorted(mine, key=lambda message: message.id)[-_SHOWN:], self._names()
            seats.append(
                {
                    "name": player.name,
                    "room": seat.room,
                    "locale": self._locales.get(player.id, "en-US"),
                    "messages": [self._message(m, seat, player, names) for m in recent],
                }
            )
        return {
            "now": self._env.now().timestamp(),
            "seats": seats,
            "languages": {language.locales[0]: language.name for language in LANGUAGES.values()},
            "members": _MEMBERS,
            "rooms": [*_SERVERS, _BOT_DM],
        }

    async def act(self, seat: int, action: Json) -> list[Json]:
        """Carry out an action from the page. Return autocomplete suggestions, if it wants any."""
        async with self._turn:
            here, player = self._seats[seat], self.players[seat]
            if "locale" in action:
                self._locales[player.id] = discord.Locale(action["locale"]).value
            elif "room" in action:
                if action["member"] not in _MEMBERS or action["room"] not in (*_SERVERS, _BOT_DM):
                    raise ValueError("there is no such member or room")
                self._seats[seat] = Seat(action["member"], action["room"])
            elif "command" in action:
                return await self._command(seat, action)
            else:
                await self._click(here, player, action)
            return []

    async def _command(self, index: int, action: Json) -> list[Json]:
        seat, player = self._seats[index], self.players[index]
        named = self._named(seat)
        numbers = {
            option["name"]
            for command in self.commands(index)
            for option in command["options"]
            if command["name"] == action["command"] and option["type"] == _NUMBER_OPTION
        }
        options: dict[str, Any] = {
            name: int(value) if name in numbers else named.get(value, value)
            for name, value in action["options"].items()
            if value
        }
        actor: Any = player.user if seat.room == _BOT_DM else player
        where = () if seat.room == _BOT_DM else self._channels(seat)[:1]
        if focused := action.get("focused"):
            typed = str(options.pop(focused, ""))
            return list(
                await actor.autocomplete(*where, action["command"], focused, typed, **options)
            )
        await actor.slash(*where, action["command"], **options)
        return []

    async def _click(self, seat: Seat, player: MemberActor, action: Json) -> None:
        stored = self._env.backend.messages[int(action["channel"])].get(int(action["message"]))
        parts = walk_components(stored.components if stored else [])
        if not stored or all(part.get("custom_id") != action["id"] for part in parts):
            return  # A second click, on a control that the first one removed.
        message = ResponseMessage(self._env, stored)
        actor = player.user if seat.room == _BOT_DM else player
        if "values" in action:
            values = [self._named(seat).get(value, value) for value in action["values"]]
            await actor.select(message, values, custom_id=action["id"])
        else:
            await actor.click(message, custom_id=action["id"])

    def _server(self, name: str) -> list[MemberActor]:
        """Create a server and return its members: an admin first, and the bot last."""
        guild = self._env.create_guild(name)
        self._homes[name] = guild.create_text_channel("table")
        self._roles[name] = guild.create_role("Players", mentionable=True)
        admins = guild.create_role("Admin", permissions=discord.Permissions(manage_guild=True))
        first, *others = self._users
        members = [guild.add_member(first, roles=[admins]), *map(guild.add_member, others)]
        return [*members, bot_member(self._env, guild)]

    def _people(self, seat: Seat) -> list[MemberActor]:
        return self._servers.get(seat.room, self._servers[_SERVERS[0]])

    def _channels(self, seat: Seat) -> list[ChannelHandle]:
        if seat.room == _BOT_DM:
            return [self._users[_MEMBERS.index(seat.member)].dm_channel]
        return [self._homes[seat.room], *self._homes[seat.room].threads]

    def _named(self, seat: Seat) -> dict[str, Any]:
        """Return, by id, the members, channel and role that an option or a menu can name."""
        if seat.room == _BOT_DM:
            return {str(member.id): member.user for member in self._people(seat)}
        things: list[Any] = [*self._people(seat), self._homes[seat.room], self._roles[seat.room]]
        return {str(thing.id): thing for thing in things}

    def _names(self) -> dict[int, str]:
        things: list[Any] = [*self._servers[_SERVERS[0]], *self._roles.values()]
        things += [stand_in.member for stand_in in self._stand_ins]
        things += [channel for home in self._homes.values() for channel in (home, *home.threads)]
        return {thing.id: thing.name or "" for thing in things}

    def _message(
        self, message: Message, seat: Seat, viewer: MemberActor, names: dict[int, str]
    ) -> Json:
        home = self._channels(seat)[0]

        def choosable(kind: int) -> list[Any]:
            if kind == _MEMBER_MENU:
                return self._people(seat)
            return [home] if kind == _CHANNEL_MENU else [self._roles[seat.room]]

        def shown(value: Any) -> Any:
            if isinstance(value, list):
                return [shown(item) for item in value]
            if not isinstance(value, dict):
                return value.replace(CDN_BASE, "/files") if isinstance(value, str) else value
            part = {key: shown(item) for key, item in value.items()}
            if "content" in part:
                part["html"] = html(part["content"], names)
            if (kind := part.get("type")) in (_MEMBER_MENU, _ROLE_MENU, _CHANNEL_MENU):
                picked = {str(default["id"]) for default in part.get("default_values", [])}
                sign = "#" if kind == _CHANNEL_MENU else "@"
                part["options"] = [
                    {
                        "label": sign + one.name,
                        "value": str(one.id),
                        "default": str(one.id) in picked,
                    }
                    for one in choosable(kind)
                ]
            return part

        text = [{"type": 10, "content": message.content}] if message.content else []
        pictures = [
            {"type": 12, "items": [{"media": file, "description": file.get("description")}]}
            for file in message.attachments
            if message.content
        ]
        flags = discord.MessageFlags._from_value(message.flags)
        silent = flags.suppress_notifications
        return {
            "id": str(message.id),
            "channel": str(message.channel_id),
            "thread": None if message.channel_id == home.id else names[message.channel_id],
            "private": message.is_ephemeral,
            "thinking": flags.loading,
            "pinged": bool(text) and not silent and viewer.id in message.ping_user_ids,
            "parts": shown([*text, *pictures, *message.components]),
        }
