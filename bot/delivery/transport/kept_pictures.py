"""Remembers which pictures a private message holds, so that an edit need not upload them again.

Discord's docs do not say that a gallery can go on showing a kept file. So each answer is checked,
and the way is given up if it does not work.
"""

from typing import NamedTuple

import discord
from cachetools import LRUCache

from bot.screens.parts import Picture, Screen

_REMEMBERED = 10_000


class KeptFile(NamedTuple):
    """Stands in for a `discord.Attachment`, of which an edit needs only the id."""

    id: int

    def to_dict(self) -> dict[str, str]:
        return {"id": str(self.id)}


class KeptPictures:
    def __init__(self) -> None:
        self.works: bool | None = None
        """Whether Discord keeps pictures, or None while that is unknown."""
        self._held: LRUCache[int, tuple[int, tuple[KeptFile, ...]]] = LRUCache(_REMEMBERED)

    def take(self, message_id: int | None, screen: Screen) -> tuple[KeptFile, ...]:
        """Return a message's files if they are the screen's. Forget them, as an edit may fail."""
        drawn, files = self._held.pop(message_id or 0, (None, ()))
        return files if self.works is not False and drawn == _files_of(screen) else ()

    def remember(self, sent: object, screen: Screen) -> bool:
        """Note the files in Discord's answer, and return whether it shows each of the pictures."""
        if not isinstance(sent, discord.Message) or not sent.flags.ephemeral:
            return False
        files = shown_files(sent)
        if whole := len(files) == sum(isinstance(block, Picture) for block in screen.blocks):
            self._held[sent.id] = _files_of(screen), files
        return whole

    def note_failure(self) -> None:
        """Give up keeping pictures. If it has worked, that takes two failures in a row."""
        self.works = None if self.works else False


def shown_files(message: discord.Message) -> tuple[KeptFile, ...]:
    """Return the files that a message's galleries show. Its `attachments` leave those out."""
    parts = (part for top in message.components for part in getattr(top, "children", ()))
    items = (
        i for part in parts if isinstance(part, discord.MediaGalleryComponent) for i in part.items
    )
    return tuple(KeptFile(item.media.attachment_id) for item in items if item.media.attachment_id)


def _files_of(screen: Screen) -> int:
    return hash(tuple((b.name, b.drawing) for b in screen.blocks if isinstance(b, Picture)))
