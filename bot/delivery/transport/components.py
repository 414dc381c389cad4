"""Convert a screen's blocks straight to Discord's JSON: discord.py's objects are too slow."""

import re
from collections.abc import Mapping
from typing import Any

import discord
from discord import ComponentType, ui

from bot.engine.pieces import LETTERS, Item
from bot.model.limits import MAX_BLOCKED
from bot.screens.parts import (
    ICON,
    Block,
    Button,
    ChannelMenu,
    Download,
    MemberMenu,
    Menu,
    Option,
    Picture,
    RoleMenu,
    Screen,
)

Json = dict[str, Any]
Emojis = Mapping[Item, discord.PartialEmoji]

ALT_TEXT_LIMIT = 1024
_ACCENT = 0xEE7FAB
_NO_BREAK = "\N{NO-BREAK SPACE}"
"""Keeps an icon, its card and its count on one line when a phone wraps the text."""
_PLAYABLE = [discord.ChannelType[name].value for name in ("text", "news", "forum", "voice")]
_ENTITY_MENUS: dict[type, tuple[ComponentType, str, Json]] = {
    ChannelMenu: (
        ComponentType.channel_select,
        "channel",
        {"max_values": 25, "channel_types": _PLAYABLE},
    ),
    MemberMenu: (ComponentType.user_select, "user", {"max_values": MAX_BLOCKED}),
    RoleMenu: (ComponentType.role_select, "role", {"max_values": 1}),
}


class Components(ui.LayoutView):
    def __init__(self, screen: Screen, emojis: Emojis) -> None:
        super().__init__(timeout=None)
        self.stop()  # discord.py never stores a stopped view; cogs.router answers its clicks.
        self._screen, self._emojis = screen, emojis

    def has_components_v2(self) -> bool:
        return not self._screen.plain

    def to_components(self) -> list[Json]:
        screen = self._screen
        if screen.plain:
            return [_part(row, self._emojis) for row in screen.blocks if isinstance(row, tuple)]
        parts = [_part(block, self._emojis) for block in screen.blocks]
        return [_typed(ComponentType.container, accent_color=_ACCENT, components=parts)]


def _part(block: Block, emojis: Emojis) -> Json:
    def icon(found: re.Match[str]) -> str:
        emoji = emojis.get(Item(LETTERS.index(found[1])))
        return f"{emoji}{_NO_BREAK}" if emoji else ""

    match block:
        case str():
            content = ICON.sub(icon, block).replace(" ×", f"{_NO_BREAK}×")
            return _typed(ComponentType.text_display, content=content)
        case tuple():
            return _row(*(_button(button, emojis) for button in block))
        case Picture():
            item = {"media": _file(block.name), "description": block.alt[:ALT_TEXT_LIMIT]}
            return _typed(ComponentType.media_gallery, items=[item])
        case Download():
            return _typed(ComponentType.file, file=_file(block.name))
        case Menu():
            options = [_option(option, emojis) for option in block.options]
            more = {"min_values": block.least, "max_values": block.most, "options": options}
            return _menu(ComponentType.select, block, more)
    kind, entity, more = _ENTITY_MENUS[type(block)]
    if isinstance(block, ChannelMenu) and block.single:
        more = {"max_values": 1, "channel_types": _PLAYABLE[:2]}
    if isinstance(block, MemberMenu) and block.single:
        more = {"max_values": 1}
    chosen = [{"id": id_, "type": entity} for id_ in block.chosen]
    return _menu(kind, block, {"min_values": 0, "default_values": chosen, **more})


def _menu(
    kind: ComponentType, menu: Menu | ChannelMenu | MemberMenu | RoleMenu, more: Json
) -> Json:
    return _row(_typed(kind, custom_id=menu.id, placeholder=menu.placeholder, **more))


def _button(button: Button, emojis: Emojis) -> Json:
    style = discord.ButtonStyle[button.style].value
    emoji = _emoji(button.icon, emojis)
    label = button.label if emoji else button.label_without_icon or button.label
    facts = {
        "label": label,
        "url" if button.style == "link" else "custom_id": button.id,
        "disabled": button.disabled,
    }
    return _typed(ComponentType.button, style=style, **facts, **emoji)


def _option(option: Option, emojis: Emojis) -> Json:
    described = {"description": option.description} if option.description else {}
    facts = {"label": option.label, "value": option.value, "default": option.chosen}
    return facts | described | _emoji(option.icon, emojis)


def _emoji(item: Item | None, emojis: Emojis) -> Json:
    return {"emoji": emojis[item].to_dict()} if item is not None and item in emojis else {}


def _file(name: str) -> Json:
    return {"url": f"attachment://{name}"}


def _row(*parts: Json) -> Json:
    return _typed(ComponentType.action_row, components=list(parts))


def _typed(kind: ComponentType, /, **fields: object) -> Json:
    return {"type": kind.value, **fields}
