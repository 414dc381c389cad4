"""Turn a screen into the arguments of a discord.py call, and send it."""

import asyncio
import io
import re
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import discord
import structlog

from bot.art import raster
from bot.delivery.transport.components import ALT_TEXT_LIMIT, Components
from bot.delivery.transport.faults import Fault, describe_error, fault_of
from bot.delivery.transport.kept_pictures import KeptFile, KeptPictures
from bot.engine.pieces import Item
from bot.screens.parts import Download, Picture, Screen

log = structlog.get_logger()
T = TypeVar("T")

_MENTION = re.compile(r"<@(\d+)>")


class MessageSender:
    def __init__(self) -> None:
        self.emojis: dict[Item, discord.PartialEmoji] = {}
        self.kept = KeptPictures()
        self._refuses_links = False
        """All links share one address, so after one refusal the others are not tried."""
        self._thread = ThreadPoolExecutor(1, "painter")

    def close(self) -> None:
        self._thread.shutdown(wait=False)

    async def deliver(
        self, screen: Screen, call: Callable[..., Awaitable[T]], *, edit: bool, **options: Any
    ) -> T:
        """Send or edit through `call`. Text goes in place of pictures or links that are refused."""
        screen = screen.with_links_in_text() if self._refuses_links else screen
        try:
            return await self._pictures_or_words(screen, call, edit, options)
        except discord.HTTPException as error:
            if fault_of(error) is not Fault.REFUSED or not screen.has_link_buttons:
                raise
            sent = await self._pictures_or_words(screen.with_links_in_text(), call, edit, options)
            log.warning(
                "a link button was refused, so links go as text: check PUBLIC_URL",
                cause=describe_error(error),
            )
            self._refuses_links = True
            return sent

    async def _pictures_or_words(
        self, screen: Screen, call: Callable[..., Awaitable[T]], edit: bool, options: dict[str, Any]
    ) -> T:
        try:
            sent = await _sent(call, await self.message(screen, edit) | options)
        except discord.HTTPException as error:
            refused = fault_of(error) is Fault.REFUSED or error.code == 50013
            if not refused or not screen.has_pictures:
                raise
            sent = await call(**await self.message(screen.in_words(), edit), **options)
            log.warning("a picture was refused, so words went instead", cause=describe_error(error))
        self.kept.remember(sent, screen)
        return sent

    async def edit_private(
        self, screen: Screen, edit: Callable[..., Awaitable[T]], message_id: int | None
    ) -> T:
        """Edit a private message, and keep its pictures if they are the same.

        If Discord refuses that or drops them, call `edit` again, with an upload.
        """
        screen = screen.with_links_in_text() if self._refuses_links else screen
        if kept := self.kept.take(message_id, screen):
            try:
                sent = await edit(**await self.message(screen, edit=True, kept=kept))
                if self.kept.remember(sent, screen):
                    self.kept.works = True
                    return sent
            except discord.HTTPException as error:
                if fault_of(error) is not Fault.REFUSED:
                    raise
            log.warning("Discord did not keep a picture, so it is uploaded again")
            self.kept.note_failure()
        return await self.deliver(screen, edit, edit=True)

    async def message(
        self, screen: Screen, edit: bool, kept: Sequence[KeptFile] = ()
    ) -> dict[str, Any]:
        """Return the keyword arguments for discord.py's `send` or `edit`.

        With `kept`, those files of the message stand for the screen's pictures.
        """
        uploads = {b.name: b.content for b in screen.blocks if isinstance(b, Download)}
        pictures = [] if kept else [block for block in screen.blocks if isinstance(block, Picture)]
        if all(raster.is_quick(picture.drawing) for picture in pictures):
            uploads |= _encoded(pictures)  # Less work than handing it to a thread.
        else:
            loop = asyncio.get_running_loop()
            uploads |= await loop.run_in_executor(self._thread, _encoded, pictures)
        emojis = self.emojis if screen.icons else {}
        words = "\n".join(block for block in screen.blocks if isinstance(block, str))
        # A mention left out of allowed_mentions may show as an unknown user. Edits and silent posts
        # notify nobody, but a silent mention still leaves an unread badge.
        mentioned = () if screen.plain else map(int, _MENTION.findall(words))
        named = screen.notified or [user for user in mentioned if user not in screen.quiet]
        users = [discord.Object(user) for user in dict.fromkeys(named)]
        roles = [discord.Object(screen.role)] if screen.role else False
        # A plain message has no gallery to carry a picture's alt text.
        alts = {picture.name: picture.alt[:ALT_TEXT_LIMIT] for picture in pictures if screen.plain}
        files = (
            discord.File(io.BytesIO(content), name, description=alts.get(name))
            for name, content in uploads.items()
        )
        message: dict[str, Any] = {
            "allowed_mentions": discord.AllowedMentions(everyone=False, roles=roles, users=users),
            "attachments" if edit else "files": [*kept, *files],
        }
        message["view"] = Components(screen, emojis)
        if screen.plain or edit:
            message["content"] = words if screen.plain else None
        if not edit:
            message["silent"] = not (screen.notified or screen.role)
        return message


async def _sent(call: Callable[..., Awaitable[T]], message: dict[str, Any]) -> T:
    """Free the files after the call: a request is a cycle, which the collector finds late."""
    sent = await call(**message)
    for file in message.get("files") or message.get("attachments") or ():
        if isinstance(file, discord.File):
            file.close()  # It had disabled its buffer's own close.
            file.fp.close()
    return sent


def _encoded(pictures: list[Picture]) -> dict[str, bytes]:
    return {picture.name: raster.png(picture.drawing) for picture in pictures}
