"""Cache the messages and tokens of each place where a match is shown, and save message ids."""

from contextlib import suppress

import discord
from cachetools import LRUCache, TTLCache

from bot.delivery.interactions import context, tokens
from bot.delivery.interactions.answers import answer_to
from bot.delivery.interactions.tokens import Token
from bot.delivery.live.place_messages import PlaceMessages
from bot.delivery.transport.channels import ChannelClient
from bot.matches.reader import KEPT_IN_MEMORY
from bot.model.match import Match
from bot.model.posted_messages import PostedMessages
from bot.runtime.background import Background
from bot.runtime.clock import Alarm, Clock
from bot.store import places
from bot.store.database import Database
from bot.store.formats import StoreError

_NOTE_DRAWN_AFTER = 10
_KEPT = 2 * KEPT_IN_MEMORY


class PlaceCache:
    def __init__(
        self, database: Database, channels: ChannelClient, clock: Clock, background: Background
    ) -> None:
        self._database, self._channels, self._clock = database, channels, clock
        self._kept: LRUCache[tuple[int, int], PlaceMessages] = LRUCache(_KEPT)
        self._tokens: TTLCache[tuple[int, int], list[Token]] = TTLCache(
            _KEPT, tokens.LIFE, clock.now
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
            posts = PostedMessages(match.id, side=match.side)
            if not known_new:
                async with self._database.read() as connection:
                    posts = await places.load_posts(connection, *key)
            messages = self._kept.setdefault(key, PlaceMessages(self._channels, 0, posts, posts))
        messages.guild_id, messages.tokens = match.place.guild_id, self._unexpired_tokens(key)
        messages.tokens_only = match.channel_id if match.by_token else None
        if match.by_token:
            _clear_clicked(messages)
        return messages

    async def save(self, messages: PlaceMessages) -> None:
        if (posts := messages.posts) != messages.saved:
            async with self._database.write() as connection:
                await places.save_posts(connection, posts)
            messages.saved = posts

    async def discard_spares(self, messages: PlaceMessages) -> None:
        """Mark for deletion any clicked message of the match that neither place has on record."""
        # Such a duplicate is left when the process dies between posting and saving the id.
        clicked, messages.clicked = messages.clicked, set()
        posts = messages.posts
        if spares := {spare for spare in clicked if spare[1] not in _messages(posts)}:
            async with self._database.read() as connection:
                other = await places.load_posts(connection, posts.match_id, 1 - posts.side)
            for spare in (spare for spare in spares if spare[1] not in _messages(other)):
                messages.discard(*spare)

    def add_token(
        self, match: Match, interaction: discord.Interaction, message_id: int | None, since: float
    ) -> None:
        """Keep the interaction's token, if it can post publicly in the match's channel."""
        key = match.id, match.side
        here = interaction.channel_id == match.channel_id
        if not here or answer_to(interaction).failed or context.forces_privacy(interaction):
            return
        live = self._tokens[key] = self._unexpired_tokens(key)
        if all(token.interaction is not interaction for token in live):
            new = Token(interaction, self._channels.sender, since + tokens.LIFE, message_id)
            # Keep an older token only if it can edit a message that the new one cannot.
            live[:] = [new, *(t for t in live if t.posted or t.original not in (None, message_id))]

    def has_token(self, match: Match) -> bool:
        return match.by_token and bool(self._unexpired_tokens((match.id, match.side)))

    def can_edit(self, match_id: int, side: int, message_id: int) -> bool:
        return any(token.reaches(message_id) for token in self._unexpired_tokens((match_id, side)))

    def note_drawn(self, match: Match) -> None:
        self._drawn[match.side][match.id] = match.version
        self._save_alarm.set(self._clock.now() + _NOTE_DRAWN_AFTER)

    async def save_drawn(self) -> None:
        """Save the drawn versions in a batch. Losing them in a crash only repeats some redraws."""
        drawn, self._drawn = self._drawn, ({}, {})
        for side, versions in enumerate(drawn):
            if versions:
                with suppress(StoreError):
                    async with self._database.write() as connection:
                        await places.mark_drawn(connection, versions, side)

    def _unexpired_tokens(self, key: tuple[int, int]) -> list[Token]:
        found = self._tokens.get(key, [])
        found[:] = [token for token in found if token.expires_at > self._clock.now()]
        return found


def _messages(posts: PostedMessages) -> tuple[int | None, ...]:
    return posts.board_id, posts.alert_id, posts.news_id, posts.signpost_id


def _clear_clicked(messages: PlaceMessages) -> None:
    """Mark outdated boards and pings for deletion, once a click brings a token that can do it."""
    posts = messages.posts
    for token in messages.tokens:
        current = token.original in (None, *_messages(posts))
        if posts.board_id and not current and not token.spent:
            token.spent = True
            messages.discard(messages.tokens_only, token.original)
