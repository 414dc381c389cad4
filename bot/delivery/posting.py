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
    may_sweep: bool = True
    left: int | None = None
    """The player to move, if they are known to have left the server."""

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

    def discard(self, channel_id: int | None, message_id: int | None) -> None:
        """Notes a message for the next sweep, so that none is left behind by a refusal."""
        if channel_id and message_id:
            self.note(strays=f"{self.posts.strays} {channel_id}/{message_id}".strip())
            self.shown.pop(message_id, None)
            self.may_sweep = True

    async def sweep(self) -> None:
        """After a refusal it waits to be told that trying again may help."""
        failure = None
        for stray in self.posts.strays.split() if self.may_sweep else ():
            channel_id, message_id = map(int, stray.split("/"))
            try:
                await self.channels.delete(channel_id, message_id, insist=True)
            except FAILURES as error:
                failure = error
            else:
                self.note(strays=" ".join(s for s in self.posts.strays.split() if s != stray))
        if failure:
            self.may_sweep = fault_of(failure) is Fault.PASSING
            raise failure
