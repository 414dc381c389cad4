"""Keep a player's private search message up to date, and replace it when the search ends."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial

import discord
from cachetools import TTLCache

from bot.app.core import Core
from bot.delivery import interactions
from bot.delivery.boards import Boards
from bot.delivery.faults import DISCORD_ERRORS
from bot.delivery.panels import Panels
from bot.delivery.replies import Replies
from bot.finding import screens
from bot.finding.pairing import Search
from bot.model.limits import PING_AFTER
from bot.model.match import Match, Origin
from bot.model.match_view import MatchSummary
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
    def __init__(self, core: Core, replies: Replies, boards: Boards, panels: Panels) -> None:
        self._searching, self._presence = core.searching, core.referee.presence
        self._clock, self._background = core.clock, core.background
        self._replies, self._boards, self._panels = replies, boards, panels
        self._open: TTLCache[int, _SearchMessage] = TTLCache(
            10_000, interactions.LIFE, core.clock.now
        )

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
        clicked = interactions.clicked(interaction)
        if old and not (clicked and clicked.id == interactions.answer_to(old.interaction).shown_in):
            self._background.start(self._end(old, screens.superseded))

    def close(self, user_id: int, last_words: Callable[[], Screen] | None = None) -> None:
        """Stop tracking a player's search message, and show `last_words` in it if given."""
        if (message := self._open.pop(user_id, None)) and last_words:
            self._background.start(self._end(message, last_words))

    async def show(
        self, interaction: discord.Interaction, screen: Callable[[], Awaitable[Screen]]
    ) -> None:
        """Update the search message, unless a match has taken it over, as one may at any time."""
        message = self._open.get(interaction.user.id)
        if message and message.interaction is interaction:
            async with message.editing:
                if self._open.get(interaction.user.id) is message:
                    await self._replies.show(interaction, await screen(), screens.at_rest())

    def expired(self, search: Search) -> None:
        self.close(search.user_id, screens.expired)

    def match_started(self, change: MatchSummary) -> None:
        for user_id in change.match.people if change.mover_id is not None else ():
            message = self._open.get(user_id)
            if message is None or change.match.id in message.earlier:
                continue
            if change.match.origin is not Origin.QUEUE:
                message.earlier |= {change.match.id}
                self._background.start(self._end_if_over(message, change.match.id))
                continue
            self.close(user_id)
            match = change.match.at(change.match.side_of(user_id))
            self._boards.use_token(match, message.interaction, since=message.since)
            if self._clock.now() < message.since + PING_AFTER:
                self._presence.touch(match.id, user_id)
            self._background.start(self._seat(message, match))

    async def _end_if_over(self, message: _SearchMessage, match_id: int) -> None:
        """Close the search message if a match that began in another way ended the search."""
        user_id = message.interaction.user.id
        with suppress(StoreError):
            over = not await self._searching.status(user_id)
            if over and self._open.get(user_id) is message:
                self.close(user_id, partial(screens.found, match_id))

    async def _seat(self, message: _SearchMessage, match: Match) -> None:
        """Say that an opponent was found, wait for the board, then open the player's panel."""
        await self._end(message, partial(screens.found, match.id))
        await asyncio.wait([self._boards.redraw_place(match)], timeout=_BOARD_TIMEOUT)
        if not self._panels.is_open(match.id, message.interaction.user.id):  # They were quicker.
            self._panels.open(message.interaction, match.id, follow_up=True, since=message.since)

    async def _end(self, message: _SearchMessage, screen: Callable[[], Screen]) -> None:
        async with message.editing:
            with (
                suppress(*DISCORD_ERRORS),
                using_language(await self._replies.language(message.interaction)),
            ):
                await self._replies.show(message.interaction, screen())
