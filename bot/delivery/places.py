"""A match's public messages in one place: posting, editing and deleting them, and their ids."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any

import discord
from cachetools import LRUCache, TTLCache

from bot.delivery import interactions
from bot.delivery.channels import ChannelClient
from bot.delivery.faults import DISCORD_ERRORS, Fault, fault_of, try_edit
from bot.delivery.interactions import NoToken, Token, answer_to
from bot.matches.reader import KEPT_IN_MEMORY
from bot.model.match import Match
from bot.runtime.tasks import Alarm, Background, Clock
from bot.screens.parts import Screen
from bot.store import places
from bot.store.database import Database
from bot.store.formats import StoreError

_NOTE_DRAWN_AFTER = 10
_KEPT = 2 * KEPT_IN_MEMORY


@dataclass
class PlaceMessages:
    """A match's messages in one place. Edits use an interaction's token if any, else the bot's."""

    channels: ChannelClient
    guild_id: int
    posts: places.PostedMessages
    saved: places.PostedMessages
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


class PlaceCache:
    def __init__(
        self, database: Database, channels: ChannelClient, clock: Clock, background: Background
    ) -> None:
        self._database, self._channels, self._clock = database, channels, clock
        self._kept: LRUCache[tuple[int, int], PlaceMessages] = LRUCache(_KEPT)
        self._tokens: TTLCache[tuple[int, int], list[Token]] = TTLCache(
            _KEPT, interactions.LIFE, clock.now
        )
        self._drawn: tuple[dict[int, int], ...] = ({}, {})
        self._save_alarm = Alarm(clock, background, self.save_drawn)

    def cached(self, match_id: int, side: int) -> PlaceMessages | None:
        return self._kept.get((match_id, side))

    def forget(self, match: Match) -> None:
        """Drop the cached messages, which may be stale if another process draws this place."""
        self._kept.pop((match.id, match.side), None)

    async def of(self, match: Match, known_new: bool = False) -> PlaceMessages:
        """Return the match's messages in its place, loading them unless cached or `known_new`."""
        key = match.id, match.side
        if (messages := self._kept.get(key)) is None:
            posts = places.PostedMessages(match.id, side=match.side)
            if not known_new:
                posts = await self._database.fetch(places.load_posts, *key)
            messages = self._kept.setdefault(key, PlaceMessages(self._channels, 0, posts, posts))
        messages.guild_id, messages.tokens = match.place.guild_id, self._unexpired_tokens(key)
        messages.tokens_only = match.channel_id if match.by_token else None
        if match.by_token:
            _clear_clicked(messages)
        return messages

    async def save(self, messages: PlaceMessages) -> None:
        if (posts := messages.posts) != messages.saved:
            await self._database.commit(places.save_posts, posts)
            messages.saved = posts

    async def discard_spares(self, messages: PlaceMessages) -> None:
        """Mark for deletion any clicked message of the match that neither place has on record."""
        # Such a duplicate is left when the process dies between posting and saving the id.
        clicked, messages.clicked = messages.clicked, set()
        posts = messages.posts
        if spares := {spare for spare in clicked if spare[1] not in _messages(posts)}:
            other = await self._database.fetch(places.load_posts, posts.match_id, 1 - posts.side)
            for spare in (spare for spare in spares if spare[1] not in _messages(other)):
                messages.discard(*spare)

    def add_token(
        self, match: Match, interaction: discord.Interaction, message_id: int | None, since: float
    ) -> None:
        """Keep the interaction's token, if it can post publicly in the match's channel."""
        key = match.id, match.side
        here = interaction.channel_id == match.channel_id
        if not here or answer_to(interaction).failed or interactions.forces_privacy(interaction):
            return
        live = self._tokens[key] = self._unexpired_tokens(key)
        if all(token.interaction is not interaction for token in live):
            new = Token(interaction, self._channels.sender, since + interactions.LIFE, message_id)
            # Keep an older token only if it can edit a message that the new one cannot.
            live[:] = [new, *(t for t in live if t.posted or t.original not in (None, message_id))]

    def has_token(self, match: Match) -> bool:
        return match.by_token and bool(self._unexpired_tokens((match.id, match.side)))

    def can_edit(self, match_id: int, message_id: int) -> bool:
        tokens = (token for side in (0, 1) for token in self._unexpired_tokens((match_id, side)))
        return any(token.reaches(message_id) for token in tokens)

    def note_drawn(self, match: Match) -> None:
        self._drawn[match.side][match.id] = match.version
        self._save_alarm.set(self._clock.now() + _NOTE_DRAWN_AFTER)

    async def save_drawn(self) -> None:
        """Save the drawn versions in a batch. Losing them in a crash only repeats some redraws."""
        drawn, self._drawn = self._drawn, ({}, {})
        for side, versions in enumerate(drawn):
            if versions:
                with suppress(StoreError):
                    await self._database.commit(places.mark_drawn, versions, side)

    def _unexpired_tokens(self, key: tuple[int, int]) -> list[Token]:
        found = self._tokens.get(key, [])
        found[:] = [token for token in found if token.expires_at > self._clock.now()]
        return found


def _messages(posts: places.PostedMessages) -> tuple[int | None, ...]:
    return posts.board_id, posts.alert_id, posts.news_id, posts.signpost_id


def _clear_clicked(messages: PlaceMessages) -> None:
    """Mark outdated boards and pings for deletion, once a click brings a token that can do it."""
    posts = messages.posts
    for token in messages.tokens:
        current = token.original in (None, *_messages(posts))
        if posts.board_id and not current and not token.spent:
            token.spent = True
            messages.discard(messages.tokens_only, token.original)
