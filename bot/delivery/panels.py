"""Keeps each player's open panel current, for as long as its token lives."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import discord
from cachetools import TLRUCache

from bot.delivery import permissions
from bot.delivery.faults import FAILURES, Fault, fault_of
from bot.delivery.painter import Painter
from bot.delivery.redraws import Redraws
from bot.delivery.replies import Replies, answerable
from bot.delivery.sights import sight_of
from bot.matches.clock import Background, Clock
from bot.matches.directory import Directory
from bot.matches.referee import Referee
from bot.screens.admin import missing_permissions
from bot.screens.panel import Draft, panel
from bot.store.rows import Table

_TOKEN_LIFE = 15 * 60 - 10
_MAX_OPEN = 10_000
_AT_ONCE = 48

Key = tuple[int, int]
"""A match and one of its players."""


@dataclass
class _Panel:
    interaction: discord.Interaction
    """Its token is the only way to edit an ephemeral message, and stays in memory."""
    follow_up: bool = False
    message_id: int | None = None
    draft: Draft = field(default_factory=Draft)
    drawn: int | None = None


class Panels:
    def __init__(
        self,
        referee: Referee,
        directory: Directory,
        painter: Painter,
        replies: Replies,
        clock: Clock,
        background: Background,
    ) -> None:
        self._referee, self._directory, self._painter = referee, directory, painter
        self._replies, self._background = replies, background
        self._open: TLRUCache[Key, _Panel] = TLRUCache(
            _MAX_OPEN, lambda _key, _panel, now: now + _TOKEN_LIFE, clock.now
        )
        self._slots = asyncio.Semaphore(_AT_ONCE)
        self.redraws = Redraws("panel", self._draw, clock, background)
        referee.subscribe(self.changed)

    def open(
        self, interaction: discord.Interaction, match_id: int, follow_up: bool = False
    ) -> None:
        """A new panel, in the interaction's private reply or after its public one.

        It appears once the match is running, and the old one is removed.
        """
        key = match_id, interaction.user.id
        if answerable(interaction):
            if old := self._open.get(key):
                self._background.start(_remove(old))
            self._open[key] = _Panel(interaction, follow_up)
        self.redraws.request(key)

    def adopt(self, interaction: discord.Interaction, match_id: int) -> None:
        """The clicked message is the player's panel from now on; the click renews its token."""
        key = match_id, interaction.user.id
        if answerable(interaction) and interaction.message:
            self._open[key] = _Panel(interaction, message_id=interaction.message.id)
            interaction.message = None  # Most of an interaction's memory, and no longer needed.

    def redraw(self, match_id: int, user_id: int, draft: Draft | None = None) -> None:
        if found := self._open.get((match_id, user_id)):
            found.draft = draft or found.draft
            self.redraws.request((match_id, user_id))

    def changed(self, table: Table) -> None:
        for user_id in (table.match.challenger_id, table.match.opponent_id):
            self.redraw(table.match.id, user_id or 0)

    async def _draw(self, key: Key) -> None:
        async with self._slots:
            self.redraws.reading(key)
            found = self._open.get(key)
            if found is None:
                return
            table = await self._referee.table(key[0])
            seat = table.match.seat_of(key[1])
            try:
                if table.game is not None and seat is not None:
                    await self._show(found, table)
            except FAILURES as error:
                if fault_of(error) is not Fault.PASSING:
                    self._forget(key, found)
                if fault_of(error) not in (Fault.DEAD_TOKEN, Fault.MESSAGE_GONE):
                    raise
            if not table.match.active:
                self._forget(key, found)

    async def _show(self, found: _Panel, table: Table) -> None:
        interaction = found.interaction
        sight = await sight_of(self._directory, table, table.match.seat_of(interaction.user.id))
        lacking = permissions.lacking(interaction)
        notice = missing_permissions(lacking, interaction.channel_id or 0) if lacking else None
        elsewhere = table.match.channel_id != interaction.channel_id
        screen = await self._replies.adapted(
            interaction, panel(sight, found.draft, notice, elsewhere)
        )
        if hash(screen) == found.drawn:
            return  # An edit would close a menu that the player has open.
        deliver = partial(self._painter.deliver, screen)
        if not found.follow_up:
            found.message_id = (await deliver(interaction.edit_original_response, edit=True)).id
        elif found.message_id:
            await deliver(partial(interaction.followup.edit_message, found.message_id), edit=True)
        else:
            send = partial(interaction.followup.send, wait=True)
            found.message_id = (await deliver(send, edit=False, ephemeral=True)).id
        found.drawn = hash(screen)

    def _forget(self, key: Key, found: _Panel) -> None:
        if self._open.get(key) is found:
            del self._open[key]


async def _remove(old: _Panel) -> None:
    with suppress(*FAILURES):
        if not old.follow_up:
            await old.interaction.delete_original_response()
        elif old.message_id:
            await old.interaction.followup.delete_message(old.message_id)
