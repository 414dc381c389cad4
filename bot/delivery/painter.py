"""Turns a screen into what discord.py sends."""

import asyncio
import io
import re
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import discord
import structlog
from discord import ui

from bot.art import raster
from bot.delivery.faults import Fault, described, fault_of
from bot.engine.notation import read_cards
from bot.engine.pieces import Item
from bot.matches.limits import MAX_BLOCKED
from bot.screens.parts import (
    ICON,
    Block,
    Button,
    ChannelMenu,
    Download,
    MemberMenu,
    Menu,
    Picture,
    Screen,
)

log = structlog.get_logger()
T = TypeVar("T")

ALT_TEXT_LIMIT = 1024
_ACCENT = 0xEE7FAB
_MENTION = re.compile(r"<@(\d+)>")
_PLAYABLE = [
    discord.ChannelType.text,
    discord.ChannelType.news,
    discord.ChannelType.forum,
    discord.ChannelType.voice,
]


class Painter:
    def __init__(self) -> None:
        self.emojis: dict[Item, discord.PartialEmoji] = {}
        self._thread = ThreadPoolExecutor(1, "painter")

    def close(self) -> None:
        self._thread.shutdown(wait=False)

    async def deliver(
        self, screen: Screen, call: Callable[..., Awaitable[T]], *, edit: bool, **options: Any
    ) -> T:
        """Sends or edits through `call`. If pictures are refused, their words go instead."""
        try:
            return await call(**await self.message(screen, edit), **options)
        except discord.HTTPException as error:
            refused = fault_of(error) is Fault.REFUSED or error.code == 50013
            if not refused or not screen.has_pictures:
                raise
            log.warning("a picture was refused, so words go instead", cause=described(error))
        return await call(**await self.message(screen.in_words(), edit), **options)

    async def message(self, screen: Screen, edit: bool) -> dict[str, Any]:
        """The arguments of the library's call."""
        uploads = {b.name: b.content for b in screen.blocks if isinstance(b, Download)}
        pictures = [block for block in screen.blocks if isinstance(block, Picture)]
        if all(raster.is_quick(picture.drawing) for picture in pictures):
            uploads |= _encoded(pictures)  # Less work than handing it to a thread.
        else:
            loop = asyncio.get_running_loop()
            uploads |= await loop.run_in_executor(self._thread, _encoded, pictures)
        emojis = self.emojis if screen.icons else {}
        words = "\n".join(block for block in screen.blocks if isinstance(block, str))
        # Someone not allowed here may show as an unknown user. Edits and silent posts wake nobody,
        # but a silent mention still leaves a badge.
        mentioned = () if screen.plain else map(int, _MENTION.findall(words))
        named = screen.notified or [user for user in mentioned if user not in screen.quiet]
        users = [discord.Object(user) for user in dict.fromkeys(named)]
        message: dict[str, Any] = {
            "allowed_mentions": discord.AllowedMentions(everyone=False, roles=False, users=users),
            "attachments" if edit else "files": [
                discord.File(io.BytesIO(content), name) for name, content in uploads.items()
            ],
        }
        view: ui.View | ui.LayoutView
        if screen.plain:
            view = ui.View(timeout=None)
            for button in (b for row in screen.blocks if isinstance(row, tuple) for b in row):
                view.add_item(_button(button, emojis))
        else:
            items = (_item(block, emojis) for block in screen.blocks)
            view = ui.LayoutView(timeout=None).add_item(ui.Container(*items, accent_colour=_ACCENT))
        view.stop()  # A stopped view is never stored; cogs.router answers its clicks.
        message["view"] = view
        if screen.plain or edit:
            message["content"] = words if screen.plain else None
        if not edit:
            message["silent"] = not screen.notified
        return message


def _encoded(pictures: list[Picture]) -> dict[str, bytes]:
    return {picture.name: raster.png(picture.drawing) for picture in pictures}


def _item(block: Block, emojis: dict[Item, discord.PartialEmoji]) -> ui.Item[Any]:
    def icon(found: re.Match[str]) -> str:
        emoji = emojis.get(read_cards(found[1])[0])
        return f"{emoji} " if emoji else ""

    match block:
        case str():
            return ui.TextDisplay(ICON.sub(icon, block))
        case Picture():
            alt = block.alt[:ALT_TEXT_LIMIT]
            return ui.MediaGallery(
                discord.MediaGalleryItem(f"attachment://{block.name}", description=alt)
            )
        case Download():
            return ui.File(f"attachment://{block.name}")
        case Menu():
            return ui.ActionRow(_menu(block, emojis))
        case ChannelMenu():
            return ui.ActionRow(
                ui.ChannelSelect(
                    custom_id=block.id,
                    placeholder=block.placeholder,
                    channel_types=_PLAYABLE,
                    min_values=0,
                    max_values=25,
                    default_values=[discord.Object(channel) for channel in block.chosen],
                )
            )
        case MemberMenu():
            return ui.ActionRow(
                ui.UserSelect(
                    custom_id=block.id,
                    placeholder=block.placeholder,
                    min_values=0,
                    max_values=MAX_BLOCKED,
                    default_values=[discord.Object(user) for user in block.chosen],
                )
            )
    return ui.ActionRow(*(_button(button, emojis) for button in block))


def _button(button: Button, emojis: dict[Item, discord.PartialEmoji]) -> ui.Button[Any]:
    return ui.Button(
        label=button.label,
        custom_id=button.id,
        style=discord.ButtonStyle[button.style],
        emoji=None if button.icon is None else emojis.get(button.icon),
        disabled=button.disabled,
    )


def _menu(menu: Menu, emojis: dict[Item, discord.PartialEmoji]) -> ui.Select[Any]:
    options = [
        discord.SelectOption(
            label=option.label,
            value=option.value,
            description=option.description,
            emoji=None if option.icon is None else emojis.get(option.icon),
            default=option.chosen,
        )
        for option in menu.options
    ]
    return ui.Select(
        custom_id=menu.id,
        placeholder=menu.placeholder,
        options=options,
        min_values=menu.least,
        max_values=menu.most,
    )
