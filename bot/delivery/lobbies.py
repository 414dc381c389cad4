"""The private message that shows a search, and what becomes of it when the search ends."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial

import discord
from cachetools import TTLCache

from bot.delivery import tokens
from bot.delivery.boards import Boards
from bot.delivery.faults import FAILURES
from bot.delivery.panels import Panels
from bot.delivery.replies import Replies
from bot.matches.clock import Alarm, Background, Clock
from bot.matches.limits import PING_AFTER
from bot.matches.referee import Referee
from bot.screens import finding
from bot.screens.parts import Screen
from bot.store.rows import Match, Origin, Search, Table
from bot.words import speaking

_REST_AFTER = tokens.LIFE - 30
_BOARD_PATIENCE = 3
"""Seconds that a panel waits for its board, so as to stand below it."""


@dataclass
class _Lobby:
    interaction: discord.Interaction
    since: float
    earlier: frozenset[int]
    """The matches that were running before this search."""
    editing: asyncio.Lock = field(default_factory=asyncio.Lock)
    rests: bool = False


class Lobbies:
    def __init__(
        self,
        referee: Referee,
        replies: Replies,
        boards: Boards,
        panels: Panels,
        clock: Clock,
        background: Background,
    ) -> None:
        self._referee, self._replies, self._boards = referee, replies, boards
        self._panels, self._clock, self._background = panels, clock, background
        self._open: TTLCache[int, _Lobby] = TTLCache(10_000, tokens.LIFE, clock.now)
        self._resting = Alarm(clock, background, self._put_to_rest)
        referee.subscribe(self._changed)

    @contextmanager
    def keeping(self, interaction: discord.Interaction, earlier: frozenset[int]) -> Iterator[None]:
        """From now on this interaction's message is the player's lobby, unless the block fails."""
        user_id = interaction.user.id
        self._open[user_id] = _Lobby(interaction, self._clock.now(), earlier)
        self._resting.set(self._clock.now() + _REST_AFTER)
        try:
            yield
        except Exception:
            self.close(user_id)
            raise

    def close(self, user_id: int) -> None:
        self._open.pop(user_id, None)

    async def show(
        self, interaction: discord.Interaction, screen: Callable[[], Awaitable[Screen]]
    ) -> None:
        """Unless a match has taken the message over, which it may do at any moment."""
        lobby = self._open.get(interaction.user.id)
        if lobby and lobby.interaction is interaction:
            async with lobby.editing:
                if self._open.get(interaction.user.id) is lobby:
                    await self._replies.show(interaction, await screen())

    def expired(self, search: Search) -> None:
        if lobby := self._open.pop(search.user_id, None):
            self._background.start(self._end(lobby, finding.nobody_came))

    async def _put_to_rest(self) -> None:
        """While it can still be changed, a lobby stops saying what will not stay true."""
        for lobby in [lobby for lobby in self._open.values() if not lobby.rests]:
            if lobby.since + _REST_AFTER > self._clock.now() + 1:
                self._resting.set(lobby.since + _REST_AFTER)
            else:
                lobby.rests = True
                self._background.start(self._end(lobby, finding.at_rest))

    def _changed(self, table: Table) -> None:
        if table.match.origin is not Origin.QUEUE or not table.match.active:
            return
        for user_id in table.match.people:
            lobby = self._open.get(user_id)
            if lobby and table.match.id not in lobby.earlier:
                self.close(user_id)
                match = table.match.at(table.match.side_of(user_id))
                self._boards.lend(match, lobby.interaction, since=lobby.since)
                if self._clock.now() < lobby.since + PING_AFTER:
                    self._referee.touch(match.id, user_id)
                self._background.start(self._seat(lobby, match))

    async def _seat(self, lobby: _Lobby, match: Match) -> None:
        await self._end(lobby, partial(finding.found, match.id))
        await asyncio.wait([self._boards.drawing(match)], timeout=_BOARD_PATIENCE)
        self._panels.open(lobby.interaction, match.id, follow_up=True, since=lobby.since)

    async def _end(self, lobby: _Lobby, screen: Callable[[], Screen]) -> None:
        async with lobby.editing:
            with suppress(*FAILURES), speaking(await self._replies.language(lobby.interaction)):
                await self._replies.show(lobby.interaction, screen())
