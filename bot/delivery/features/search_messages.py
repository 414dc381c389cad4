"""Keep a player's private search message up to date, and replace it when the search ends."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial

import discord
from cachetools import TTLCache

from bot.delivery.interactions import tokens
from bot.delivery.interactions.replies import Replies
from bot.delivery.live.boards import Boards
from bot.delivery.live.panels import Panels
from bot.delivery.transport.faults import DISCORD_ERRORS
from bot.matches.referee import Referee
from bot.model.limits import PING_AFTER
from bot.model.match import Match, Origin, Status
from bot.model.match_view import MatchSummary
from bot.model.search import Search
from bot.runtime.background import Background
from bot.runtime.clock import Clock
from bot.screens import finding
from bot.screens.parts import Screen
from bot.store.formats import StoreError
from bot.words import using_language

_BOARD_TIMEOUT = 3
"""Seconds that a new panel waits for the board to be posted, so that it appears below it."""


@dataclass
class _SearchMessage:
    interaction: discord.Interaction
    since: float
    earlier: frozenset[int]
    """The matches that were running before this search."""
    editing: asyncio.Lock = field(default_factory=asyncio.Lock)


class SearchMessages:
    def __init__(
        self,
        referee: Referee,
        replies: Replies,
        boards: Boards,
        panels: Panels,
        clock: Clock,
        background: Background,
        search_of: Callable[[int], Awaitable[object]] | None = None,
    ) -> None:
        """Subscribe to match changes. `search_of` returns a player's search, or None."""
        self._search_of = search_of
        self._referee, self._replies, self._boards = referee, replies, boards
        self._panels, self._clock, self._background = panels, clock, background
        self._open: TTLCache[int, _SearchMessage] = TTLCache(10_000, tokens.LIFE, clock.now)
        referee.publisher.subscribe_to_summaries(self._changed)

    @contextmanager
    def tracking(self, interaction: discord.Interaction, earlier: frozenset[int]) -> Iterator[None]:
        """Make this interaction's message the player's search message, unless the block raises."""
        user_id, old = interaction.user.id, self._open.get(interaction.user.id)
        self._open[user_id] = _SearchMessage(interaction, self._clock.now(), earlier)
        try:
            yield
        except Exception:
            self.close(user_id)
            if old:
                self._open[user_id] = old  # The earlier search is still running.
            raise
        clicked = interaction.message and interaction.message.id
        if old and not (clicked and clicked == old.interaction.extras.get("shown")):
            self._background.start(self._end(old, finding.superseded))

    def close(self, user_id: int, last_words: Callable[[], Screen] | None = None) -> None:
        """Stop tracking a player's search message, and show `last_words` in it if given."""
        if (lobby := self._open.pop(user_id, None)) and last_words:
            self._background.start(self._end(lobby, last_words))

    async def show(
        self, interaction: discord.Interaction, screen: Callable[[], Awaitable[Screen]]
    ) -> None:
        """Update the search message, unless a match has taken it over, as one may at any time."""
        lobby = self._open.get(interaction.user.id)
        if lobby and lobby.interaction is interaction:
            async with lobby.editing:
                if self._open.get(interaction.user.id) is lobby:
                    await self._replies.show(interaction, await screen(), finding.at_rest())

    def expired(self, search: Search) -> None:
        self.close(search.user_id, finding.expired)

    def _changed(self, change: MatchSummary) -> None:
        for user_id in change.match.people if change.match.status is Status.RUNNING else ():
            lobby = self._open.get(user_id)
            if lobby is None or change.match.id in lobby.earlier:
                continue
            if change.match.origin is not Origin.QUEUE:
                lobby.earlier |= {change.match.id}
                self._background.start(self._end_if_over(lobby, change.match.id))
                continue
            self.close(user_id)
            match = change.match.at(change.match.side_of(user_id))
            self._boards.use_token(match, lobby.interaction, since=lobby.since)
            if self._clock.now() < lobby.since + PING_AFTER:
                self._referee.presence.touch(match.id, user_id)
            self._background.start(self._seat(lobby, match))

    async def _end_if_over(self, lobby: _SearchMessage, match_id: int) -> None:
        """Close the search message if a match that began in another way ended the search."""
        user_id = lobby.interaction.user.id
        with suppress(StoreError):
            over = self._search_of and not await self._search_of(user_id)
            if over and self._open.get(user_id) is lobby:
                self.close(user_id, partial(finding.found, match_id))

    async def _seat(self, lobby: _SearchMessage, match: Match) -> None:
        """Say that an opponent was found, wait for the board, then open the player's panel."""
        await self._end(lobby, partial(finding.found, match.id))
        await asyncio.wait([self._boards.redraw_place(match)], timeout=_BOARD_TIMEOUT)
        if not self._panels.is_open(match.id, lobby.interaction.user.id):  # They were quicker.
            self._panels.open(lobby.interaction, match.id, follow_up=True, since=lobby.since)

    async def _end(self, lobby: _SearchMessage, screen: Callable[[], Screen]) -> None:
        async with lobby.editing:
            with (
                suppress(*DISCORD_ERRORS),
                using_language(await self._replies.language(lobby.interaction)),
            ):
                await self._replies.show(lobby.interaction, screen())
