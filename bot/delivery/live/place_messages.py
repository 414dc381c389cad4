"""Post, edit and delete a match's public messages in one place, and track what each shows."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any

from bot.delivery.interactions.tokens import NoToken, Token
from bot.delivery.transport.channels import ChannelClient
from bot.delivery.transport.faults import DISCORD_ERRORS, Fault, fault_of, try_edit
from bot.model.posted_messages import PostedMessages
from bot.screens.parts import Screen


@dataclass
class PlaceMessages:
    """A match's messages in one place. Edits use an interaction's token if any, else the bot's."""

    channels: ChannelClient
    guild_id: int
    posts: PostedMessages
    saved: PostedMessages
    shown: dict[int, int] = field(default_factory=dict)
    """The hash of the screen that each message was last given."""
    version: int = 0
    """The match's version when all these messages were last up to date."""
    to_bottom: bool = False
    linked_at: float = 0
    may_sweep: bool = True
    left: int | None = None
    """The player to move, if they are known to have left the server."""
    tokens: list[Token] = field(default_factory=list)
    """The unexpired interaction tokens, newest first."""
    tokens_only: int | None = None
    """The channel's id, if only interaction tokens work there and the bot's own does not."""
    clicked: set[tuple[int, int]] = field(default_factory=set)
    """The channel and id of each message of the match that was clicked since the last redraw."""
    board_drawn: tuple[float, int] = 0, -1
    """When the board was last drawn, and how many scorings it had then."""

    def note(self, **changes: Any) -> None:
        """Update the record of posted messages, in memory only."""
        self.posts = replace(self.posts, **changes)

    def token_for(self, message_id: int | None) -> Token | None:
        return next((token for token in self.tokens if token.reaches(message_id or 0)), None)

    async def could_gain_token(self, channel_id: int) -> bool:
        """Return whether no token can edit the board, though one could post another."""
        if not self.tokens or self.token_for(self.posts.board_id):
            return False
        return await self.tokens[0].may_post(channel_id)

    async def post(
        self, channel_id: int, screen: Screen, identity: object, lasting: bool = False
    ) -> int:
        """Post a message. A `lasting` one prefers an interaction token, so its edits can too."""
        message_id = None
        if lasting or channel_id == self.tokens_only:
            message_id = await self._post_by_token(channel_id, screen)
        if message_id is None and channel_id == self.tokens_only:
            raise NoToken
        if message_id is None:
            identity = self.posts.match_id, identity
            message_id = await self.channels.post(self.guild_id, channel_id, screen, identity)
        self.shown[message_id] = hash(screen)
        return message_id

    async def edit(self, channel_id: int, message_id: int, screen: Screen) -> Fault | None:
        """Edit the message if it differs. Return the fault if it can no longer be edited."""
        if self.shown.get(message_id) != (wanted := hash(screen)):
            self.shown.pop(message_id, None)  # A failed call may still have changed it.
            try:
                if fault := await try_edit(self._edit(channel_id, message_id, screen)):
                    return fault
            except NoToken:
                return Fault.DEAD_TOKEN
            self.shown[message_id] = wanted
        return None

    def discard(self, channel_id: int | None, message_id: int | None) -> None:
        """Mark a message for `delete_discarded`, which remembers it if deleting is refused."""
        if channel_id and message_id:
            self.note(strays=f"{self.posts.strays} {channel_id}/{message_id}".strip())
            self.shown.pop(message_id, None)
            self.may_sweep = True

    async def delete_discarded(self) -> None:
        """Delete the discarded messages. After a refusal, do nothing until `may_sweep` is set."""
        failure = None
        for stray in self.posts.strays.split() if self.may_sweep else ():
            try:
                await self._delete(*map(int, stray.split("/")))
            except DISCORD_ERRORS as error:
                failure = error
            else:
                self.note(strays=" ".join(s for s in self.posts.strays.split() if s != stray))
        if failure:
            self.may_sweep = fault_of(failure) is Fault.PASSING
            raise failure

    async def _post_by_token(self, channel_id: int, screen: Screen) -> int | None:
        for token in list(self.tokens):
            if await token.may_post(channel_id):
                with self._dropping_if_dead(token):
                    return await token.post(
                        self.channels.fit_to_permissions(self.guild_id, channel_id, screen)
                    )
        return None

    async def _edit(self, channel_id: int, message_id: int, screen: Screen) -> None:
        while token := self.token_for(message_id):
            with self._dropping_if_dead(token):
                allowed = self.channels.fit_to_permissions(self.guild_id, channel_id, screen)
                return await token.edit(message_id, allowed)
        if channel_id == self.tokens_only:
            raise NoToken
        return await self.channels.edit(self.guild_id, channel_id, message_id, screen)

    async def _delete(self, channel_id: int, message_id: int) -> None:
        if channel_id != self.tokens_only:
            await self.channels.delete(channel_id, message_id, insist=True)
        elif token := self.token_for(message_id):
            with suppress(*DISCORD_ERRORS):  # The next click on it brings another try.
                await token.delete(message_id)

    @contextmanager
    def _dropping_if_dead(self, token: Token) -> Iterator[None]:
        """Suppress a dead token's error, and stop using that token."""
        try:
            yield
        except DISCORD_ERRORS as error:
            if fault_of(error) is not Fault.DEAD_TOKEN:
                raise
            with suppress(ValueError):
                self.tokens.remove(token)
