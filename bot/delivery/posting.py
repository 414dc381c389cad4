"""Where one match's public messages stand, and what each is known to show."""

from dataclasses import dataclass, field, replace
from typing import Any

from bot.delivery.channels import Channels
from bot.delivery.faults import FAILURES, Fault, fault_of
from bot.screens.parts import Screen
from bot.store.rows import Posts

_BEYOND_EDITING = (Fault.MESSAGE_GONE, Fault.POST_ANEW)


@dataclass
class Posting:
    channels: Channels
    guild_id: int
    posts: Posts
    saved: Posts
    shown: dict[int, int] = field(default_factory=dict)
    """The hash of the screen that each message was last given."""
    version: int = 0
    """Of the match, when all its messages were last right."""
    to_bottom: bool = False
    linked_at: float = 0

    def note(self, **changes: Any) -> None:
        self.posts = replace(self.posts, **changes)

    async def post(self, channel_id: int, screen: Screen, identity: object) -> int:
        identity = self.posts.match_id, identity
        message_id = await self.channels.post(self.guild_id, channel_id, screen, identity)
        self.shown[message_id] = hash(screen)
        return message_id

    async def edit(self, channel_id: int, message_id: int, screen: Screen) -> Fault | None:
        """Edits only if the message differs. Returns why it is beyond editing, if it is."""
        if self.shown.get(message_id) != hash(screen):
            self.shown.pop(message_id, None)  # A call that fails may yet have gone through.
            try:
                await self.channels.edit(self.guild_id, channel_id, message_id, screen)
            except FAILURES as error:
                if fault_of(error) not in _BEYOND_EDITING:
                    raise
                return fault_of(error)
            self.shown[message_id] = hash(screen)
        return None

    async def delete(self, channel_id: int, message_id: int, insist: bool = False) -> None:
        await self.channels.delete(channel_id, message_id, insist)
        self.shown.pop(message_id, None)
