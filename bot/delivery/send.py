"""Turns a screen into Discord's JSON and files, and sends it.

The JSON is written and read directly, since discord.py's objects cost far more.

Discord's docs do not say that a gallery can go on showing a kept file. So each answer is checked,
and the way is given up if it does not work.
"""

import asyncio
import io
import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import discord
import orjson
from cachetools import LRUCache
from discord import ComponentType, MessageFlags
from discord.http import MultipartParameters

from bot.art import raster
from bot.delivery.faults import Fault, describe_error, fault_of
from bot.engine.pieces import LETTERS, Item
from bot.model.limits import MAX_BLOCKED
from bot.runtime.tasks import log
from bot.screens.parts import (
    ICON,
    Block,
    Button,
    Download,
    EntityMenu,
    Menu,
    Option,
    Picture,
    Screen,
)

Json = dict[str, Any]
Emojis = Mapping[Item, discord.PartialEmoji]

ALT_TEXT_LIMIT = 1024
_ACCENT = 0xEE7FAB
_NO_BREAK = "\N{NO-BREAK SPACE}"
"""Keeps an icon, its card and its count on one line when a phone wraps the text."""
_PLAYABLE = [discord.ChannelType[name].value for name in ("text", "news", "forum", "voice")]
_MOST_CHOSEN = {"channel": 25, "user": MAX_BLOCKED, "role": 1}
_REMEMBERED = 10_000
PRIVATE, LAYOUT = MessageFlags.ephemeral.flag, MessageFlags.components_v2.flag
_SILENT = MessageFlags.suppress_notifications.flag
_MENTION = re.compile(r"<@(\d+)>")


class Upload(NamedTuple):
    """Stands in for a `discord.File`, whose buffer is freed only by the garbage collector."""

    filename: str
    content: bytes
    description: str | None

    @property
    def fp(self) -> io.BytesIO:
        return io.BytesIO(self.content)

    def reset(self, seek: int) -> None:
        """Bytes need no rewinding before another try."""


class Body(NamedTuple):
    fields: Json
    files: Sequence[Any] = ()

    def parameters(self) -> MultipartParameters:
        """Return it as discord.py's requests take it: as JSON, or with files as a form."""
        if not self.files:
            return MultipartParameters(self.fields or None, None, None)
        form = [{"name": "payload_json", "value": orjson.dumps(self.fields).decode()}]
        for index, (name, content, _) in enumerate(self.files):
            form.append({"name": f"files[{index}]", "value": content, "filename": name})
        return MultipartParameters(None, form, self.files)


Call = Callable[[Body], Awaitable[Json]]
"""Sends or edits a message, and returns it as Discord then has it."""


def parts_of(message: Json) -> list[Json]:
    """Return a message's components, at every depth."""
    parts = [*message.get("components", ())]
    for part in parts:
        parts += part.get("components", ())
    return parts


def _components(screen: Screen, emojis: Emojis) -> list[Json]:
    if screen.plain:
        return [_part(row, emojis) for row in screen.blocks if isinstance(row, tuple)]
    parts = [_part(block, emojis) for block in screen.blocks]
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
    most = 1 if block.single else _MOST_CHOSEN[block.kind]
    chosen = [{"id": id_, "type": block.kind} for id_ in block.chosen]
    more = {"min_values": 0, "max_values": most, "default_values": chosen}
    if block.kind == "channel":
        more["channel_types"] = _PLAYABLE[:2] if block.single else _PLAYABLE
    return _menu(ComponentType[f"{block.kind}_select"], block, more)


def _menu(kind: ComponentType, menu: Menu | EntityMenu, more: Json) -> Json:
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


class KeptPictures:
    def __init__(self) -> None:
        self.works: bool | None = None
        """Whether Discord keeps pictures, or None while that is unknown."""
        self._held: LRUCache[int, tuple[int, list[str]]] = LRUCache(_REMEMBERED)

    def take(self, message_id: int | None, screen: Screen) -> Sequence[str]:
        """Return a message's files if they are the screen's. Forget them, as an edit may fail."""
        drawn, files = self._held.pop(message_id or 0, (None, ()))
        return files if self.works is not False and drawn == _files_of(screen) else ()

    def remember(self, sent: Json, screen: Screen) -> bool:
        """Note the files in Discord's answer, and return whether it shows each of the pictures."""
        if not sent.get("flags", 0) & PRIVATE:
            return False
        files = shown_files(sent)
        if whole := len(files) == sum(isinstance(block, Picture) for block in screen.blocks):
            self._held[int(sent["id"])] = _files_of(screen), files
        return whole

    def note_failure(self) -> None:
        """Give up keeping pictures. If it has worked, that takes two failures in a row."""
        self.works = None if self.works else False


def shown_files(message: Json) -> list[str]:
    """Return the ids of the files in a message's galleries. Its `attachments` leave those out."""
    shown = (item["media"] for part in parts_of(message) for item in part.get("items", ()))
    return [media["attachment_id"] for media in shown if media.get("attachment_id")]


def _files_of(screen: Screen) -> int:
    return hash(tuple((b.name, b.drawing) for b in screen.blocks if isinstance(b, Picture)))


class MessageSender:
    def __init__(self) -> None:
        self.emojis: dict[Item, discord.PartialEmoji] = {}
        self.kept = KeptPictures()
        self._refuses_links = False
        """All links share one address, so after one refusal the others are not tried."""
        self._thread = ThreadPoolExecutor(1, "pictures")

    def close(self) -> None:
        self._thread.shutdown(wait=False)

    async def deliver(self, screen: Screen, call: Call, *, edit: bool, flags: int = 0) -> int:
        """Send or edit, and return the message's id. Text replaces refused pictures or links."""
        screen = screen.with_links_in_text() if self._refuses_links else screen
        try:
            return await self._pictures_or_words(screen, call, edit, flags)
        except discord.HTTPException as error:
            if fault_of(error) is not Fault.REFUSED or not screen.has_link_buttons:
                raise
            sent = await self._pictures_or_words(screen.with_links_in_text(), call, edit, flags)
            log.warning(
                "a link button was refused, so links go as text: check PUBLIC_URL",
                cause=describe_error(error),
            )
            self._refuses_links = True
            return sent

    async def _pictures_or_words(self, screen: Screen, call: Call, edit: bool, flags: int) -> int:
        try:
            sent = await call(await self.body(screen, edit, flags))
        except discord.HTTPException as error:
            refused = fault_of(error) is Fault.REFUSED or error.code == 50013
            if not refused or not screen.has_pictures:
                raise
            sent = await call(await self.body(screen.in_words(), edit, flags))
            log.warning("a picture was refused, so words went instead", cause=describe_error(error))
        self.kept.remember(sent, screen)
        return int(sent["id"])

    async def edit_private(self, screen: Screen, edit: Call, message_id: int | None) -> int:
        """Edit a private message, and keep its pictures if they are the same.

        If Discord refuses that or drops them, call `edit` again, with an upload.
        """
        screen = screen.with_links_in_text() if self._refuses_links else screen
        if kept := self.kept.take(message_id, screen):
            try:
                sent = await edit(await self.body(screen, edit=True, kept=kept))
                if self.kept.remember(sent, screen):
                    self.kept.works = True
                    return int(sent["id"])
            except discord.HTTPException as error:
                if fault_of(error) is not Fault.REFUSED:
                    raise
            log.warning("Discord did not keep a picture, so it is uploaded again")
            self.kept.note_failure()
        return await self.deliver(screen, edit, edit=True)

    async def body(
        self, screen: Screen, edit: bool, flags: int = 0, kept: Sequence[str] = ()
    ) -> Body:
        """With `kept`, those files of the message stand for the screen's pictures."""
        uploads = {b.name: b.content for b in screen.blocks if isinstance(b, Download)}
        pictures = [] if kept else [block for block in screen.blocks if isinstance(block, Picture)]
        if all(raster.is_quick(picture.drawing) for picture in pictures):
            uploads |= _encoded(pictures)  # Less work than handing it to a thread.
        else:
            loop = asyncio.get_running_loop()
            uploads |= await loop.run_in_executor(self._thread, _encoded, pictures)
        words = "\n".join(block for block in screen.blocks if isinstance(block, str))
        # A mention left out of allowed_mentions may show as an unknown user. Edits and silent posts
        # notify nobody, but a silent mention still leaves an unread badge.
        mentioned = () if screen.plain else map(int, _MENTION.findall(words))
        named = screen.notified or [user for user in mentioned if user not in screen.quiet]
        users, roles = list(dict.fromkeys(named)), [screen.role] if screen.role else []
        # A plain message has no gallery to carry a picture's alt text.
        alts = {picture.name: picture.alt[:ALT_TEXT_LIMIT] for picture in pictures if screen.plain}
        files = [Upload(name, content, alts.get(name)) for name, content in uploads.items()]
        listed = (
            {"id": index, "filename": name, **({"description": alt} if alt else {})}
            for index, (name, _, alt) in enumerate(files)
        )
        flags |= 0 if screen.plain else LAYOUT
        flags |= 0 if edit or screen.notified or screen.role else _SILENT
        fields = {
            "allowed_mentions": {"parse": [], "users": users, "roles": roles},
            "attachments": [*({"id": file_id} for file_id in kept), *listed],
            "components": _components(screen, self.emojis if screen.icons else {}),
            "flags": flags,
        }
        if screen.plain or edit:
            fields["content"] = words if screen.plain else None
        return Body(fields, files)


def _encoded(pictures: list[Picture]) -> dict[str, bytes]:
    return {picture.name: raster.png(picture.drawing) for picture in pictures}
