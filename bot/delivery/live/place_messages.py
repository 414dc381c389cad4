"""Where a match's public messages stand in one place, what each shows, and how to reach it."""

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
    """A live token is used where there is one, and else the bot's own."""

    channels: ChannelClient
    guild_id: int
    posts: PostedMessages
    saved: PostedMessages
    shown: dict[int, int] = field(default_factory=dict)
    """The hash of the screen that each message was last given."""
    version: int = 0
    """Of the match, when all its messages were last right."""
    to_bottom: bool = False
    linked_at: float = 0
    may_sweep: bool = True
    left: int | None = None
    """The player to move, if they are known to have left the server."""
    tokens: list[Token] = field(default_factory=list)
    """The newest first."""
    tokens_only: int | None = None
    """The channel, if the bot's own token is refused there."""
    clicked: set[tuple[int, int]] = field(default_factory=set)
    """The channel and id of each message of the match that was clicked since the last redraw."""

    def note(self, **changes: Any) -> None:
        self.posts = replace(self.posts, **changes)

    def token_for(self, message_id: int | None) -> Token | None:
        return next((token for token in self.tokens if token.reaches(message_id or 0)), None)

    async def post(
        self, channel_id: int, screen: Screen, identity: object, lasting: bool = False
    ) -> int:
        """A `lasting` message goes by a token if it can, so that its edits can too."""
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
        """Edits only if the message differs. Returns why it is beyond editing, if it is."""
        if self.shown.get(message_id) != (wanted := hash(screen)):
            self.shown.pop(message_id, None)  # A call that fails may yet have gone through.
            try:
                if fault := await try_edit(self._edit(channel_id, message_id, screen)):
                    return fault
            except NoToken:
                return Fault.DEAD_TOKEN
            self.shown[message_id] = wanted
        return None

    def discard(self, channel_id: int | None, message_id: int | None) -> None:
        """Notes a message for the next sweep, so that none is left behind by a refusal."""
        if channel_id and message_id:
            self.note(strays=f"{self.posts.strays} {channel_id}/{message_id}".strip())
            self.shown.pop(message_id, None)
            self.may_sweep = True

    async def delete_discarded(self) -> None:
        """After a refusal it waits to be told that trying again may help."""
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
                with self._unless_dead(token):
                    return await token.post(
                        self.channels.fit_to_permissions(self.guild_id, channel_id, screen)
                    )
        return None

    async def _edit(self, channel_id: int, message_id: int, screen: Screen) -> None:
        while token := self.token_for(message_id):
            with self._unless_dead(token):
                allowed = self.channels.fit_to_permissions(self.guild_id, channel_id, screen)
                return await token.edit(message_id, allowed)
        if channel_id == self.tokens_only:
            raise NoToken
        return await self.channels.edit(self.guild_id, channel_id, message_id, screen)

    async def _delete(self, channel_id: int, message_id: int) -> None:
        if channel_id != self.tokens_only:
            await self.channels.delete(channel_id, message_id, insist=True)
        elif token := self.token_for(message_id):
            with suppress(*DISCORD_ERRORS):  # Whoever clicks on it brings another chance.
                await token.delete(message_id)

    @contextmanager
    def _unless_dead(self, token: Token) -> Iterator[None]:
        try:
            yield
        except DISCORD_ERRORS as error:
            if fault_of(error) is not Fault.DEAD_TOKEN:
                raise
            with suppress(ValueError):
                self.tokens.remove(token)
