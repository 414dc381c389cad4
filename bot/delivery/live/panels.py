"""Keeps one panel current for each player of a match, for as long as its token lives."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from weakref import WeakValueDictionary

import discord
from cachetools import LRUCache, TLRUCache

from bot.delivery.interactions import answers, context, tokens
from bot.delivery.interactions.answers import answerable, answers_privately
from bot.delivery.interactions.idle import IdleMessages
from bot.delivery.interactions.replies import Replies
from bot.delivery.live.redraw_queue import Priority, RedrawQueue
from bot.delivery.live.redraws import Redraws
from bot.delivery.sights import rematched, sight_of, with_rematch
from bot.delivery.transport import permissions
from bot.delivery.transport.faults import DISCORD_ERRORS, Fault, fault_of
from bot.delivery.transport.sender import MessageSender
from bot.matches import lifecycle
from bot.matches.referee import Referee
from bot.model.match_state import MatchState
from bot.players.directory import PlayerDirectory
from bot.runtime.background import Background
from bot.runtime.clock import Clock
from bot.screens.admin import missing_permissions
from bot.screens.board import without_cards
from bot.screens.guide import invitation
from bot.screens.panel import Draft, at_rest, panel
from bot.screens.parts import Screen
from bot.words import using_language

_MAX_OPEN = 10_000
_EXPECTED = (Fault.DEAD_TOKEN, Fault.MESSAGE_GONE, Fault.TOO_LATE, Fault.ALREADY_ANSWERED)

Key = tuple[int, int]
"""A match and one of its players."""


@dataclass(eq=False)
class _Panel:
    key: Key
    interaction: discord.Interaction
    """Its token is the only way to edit an ephemeral message, and stays in memory."""
    opened_at: float
    follow_up: bool = False
    message_id: int | None = None
    draft: Draft = field(default_factory=Draft)
    drawn: int | None = None
    over: bool = False
    rests: bool = False
    replaced: list["_Panel"] = field(default_factory=list)
    spare: "_Panel | None" = None
    """The same message under its previous token, in case this click was answered too late."""


class Panels:
    def __init__(
        self,
        referee: Referee,
        directory: PlayerDirectory,
        painter: MessageSender,
        replies: Replies,
        clock: Clock,
        background: Background,
        gate: RedrawQueue | None = None,
    ) -> None:
        self._referee, self._directory, self._painter = referee, directory, painter
        self._replies, self._clock = replies, clock
        self._open: TLRUCache[Key, _Panel] = TLRUCache(
            _MAX_OPEN, lambda _key, found, _now: found.opened_at + tokens.LIFE, clock.now
        )
        self._latest: LRUCache[int, int] = LRUCache(_MAX_OPEN)
        self._by_message: WeakValueDictionary[int, _Panel] = WeakValueDictionary()
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._gate = gate or RedrawQueue()
        self._idle = IdleMessages(clock, background)
        self.redraws = Redraws("panel", self._draw, clock, background)
        referee.subscribe(self.changed)
        referee.subscribe_to_revisions(self._revised)

    def open(
        self,
        interaction: discord.Interaction,
        match_id: int,
        follow_up: bool = False,
        since: float | None = None,
    ) -> None:
        """A new panel, in the interaction's private reply or after its public one.

        It appears once the match is running, and the old one is removed. `since` is when an
        earlier interaction came.
        """
        self._replace(interaction, match_id, follow_up, since)
        self.redraws.request((match_id, interaction.user.id))

    def adopt(self, interaction: discord.Interaction, match_id: int) -> None:
        """The clicked message is the player's panel from now on; the click renews its token."""
        message = interaction.message
        new = self._replace(interaction, match_id, follow_up=False)
        if new and message and answers_privately(interaction):
            self._replies.hand_over(message.id)
            if earlier := self._by_message.get(message.id):
                self._forget(earlier)
                if earlier.key == new.key:
                    new.draft, new.spare, earlier.spare = earlier.draft, earlier, None
            new.message_id, self._by_message[message.id] = message.id, new
            new.replaced = [old for old in new.replaced if old.message_id != message.id]

    def redraw(self, match_id: int, user_id: int, draft: Draft | None = None) -> None:
        if found := self._open.get((match_id, user_id)):
            found.draft = draft or found.draft
            self.redraws.request((match_id, user_id))

    def changed(self, table: MatchState) -> None:
        for match_id in filter(None, (table.match.id, rematched(table))):
            for user_id in table.match.people:
                self.redraw(match_id, user_id)
        mover = lifecycle.mover_of(table) or 0
        if self._latest.get(mover, table.match.id) != table.match.id:
            self.redraw(self._latest[mover], mover)  # It gains Next match.

    def is_watching(self, match_id: int, user_id: int) -> bool:
        """Whether a player has a panel that will show the next change, or is at the table."""
        found = self._open.get((match_id, user_id))
        live = found is not None and not found.rests
        return live or self._referee.is_present(match_id, user_id)

    def _replace(
        self,
        interaction: discord.Interaction,
        match_id: int,
        follow_up: bool,
        since: float | None = None,
    ) -> _Panel | None:
        if not answerable(interaction):
            return None
        new = _Panel(
            (match_id, interaction.user.id), interaction, since or self._clock.now(), follow_up
        )
        if old := self._open.get(new.key):
            new.replaced, old.replaced = [*old.replaced, old], []
        self._open[new.key], self._latest[interaction.user.id] = new, match_id
        self._idle.watch(new.key, new.opened_at, partial(self._rest, new.key))
        interaction.message = None  # Most of an interaction's memory, and no longer needed.
        return new

    def _revised(self, guild_id: int) -> None:
        for key, found in list(self._open.items()):
            if found.over and found.interaction.guild_id == guild_id:
                self.redraws.request(key)

    async def _rest(self, key: Key) -> None:
        if found := self._open.get(key):
            found.rests = True
            self.redraws.request(key)

    async def _draw(self, key: Key) -> None:
        # One at a time for each player, whose message may pass from one match to the next.
        player = self._turns.setdefault(key[1], asyncio.Lock())
        async with player, self._gate.turn(await self._rank(key)):
            self.redraws.mark_current(key)
            if found := self._open.get(key):
                await self._attempt(found)

    async def _rank(self, key: Key) -> Priority:
        found = self._open.get(key)
        if found and answers.awaits_answer(found.interaction):
            return Priority.MOVER
        mover = lifecycle.mover_of(await self._referee.table(key[0]))
        return Priority.MOVER if mover == key[1] else Priority.PANEL

    async def _attempt(self, found: _Panel) -> None:
        try:
            with using_language(await self._replies.language(found.interaction)):
                table = await self._referee.table(found.key[0])
                await self._update(found, await self._directory.seen_by(table, found.key[1]))
        except DISCORD_ERRORS as error:
            fault = fault_of(error)
            if fault is Fault.ALREADY_ANSWERED:
                self.redraws.request(found.key)
            elif fault is not Fault.PASSING and answerable(found.interaction):
                self._forget(found)
            if fault not in _EXPECTED:
                raise
        finally:
            if not answerable(found.interaction):
                self._fall_back(found)
            while found.replaced:
                await self._remove(found.replaced.pop())

    def _fall_back(self, found: _Panel) -> None:
        if self._open.get(found.key) is not found:
            return
        self._forget(found)
        if spare := found.spare:
            spare.draft, spare.drawn = found.draft, None
            self._open[found.key] = self._by_message[spare.message_id or 0] = spare
            self._idle.watch(found.key, spare.opened_at, partial(self._rest, found.key))
            self.redraws.request(found.key)

    async def _update(self, found: _Panel, table: MatchState) -> None:
        match, erased = table.match, table.match.seat_of(found.key[1]) is None
        found.over = not match.active
        if erased:
            self._forget(found)
            await self._remove(found)
        elif table.game is not None:
            await self._show(found, await self._screen(found, table))
        elif found.over:
            self._forget(found)
            if found.message_id:
                await self._show(found, without_cards(match))

    async def _screen(self, found: _Panel, table: MatchState) -> Screen:
        interaction, match, user_id = found.interaction, table.match, found.key[1]
        sight = await sight_of(self._directory, table, match.seat_of(user_id))
        if found.rests and match.active:
            return at_rest(sight)
        sight = await with_rematch(self._referee, self._directory, sight, user_id)
        my_move = lifecycle.mover_of(table) == user_id
        lacking = permissions.missing_for_board(interaction)
        notice = missing_permissions(lacking, interaction.channel_id or 0) if lacking else None
        beginning = match.against_computer and sight.view.ply < 2
        if beginning and not notice and await self._directory.has_newcomer(match):
            notice = invitation()
        elsewhere = match.channel_id != interaction.channel_id
        server = context.server_of(interaction)
        more = not my_move and not found.rests and await self._referee.waiting_for(user_id, server)
        return panel(sight, found.draft, notice, elsewhere, bool(more))

    async def _show(self, found: _Panel, screen: Screen) -> None:
        interaction = found.interaction
        screen = await self._replies.fit_to_reader(interaction, screen)
        if (wanted := hash(screen)) == found.drawn:
            return  # An edit would close a menu that the player has open.
        if screen.has_pictures and self._gate.overloaded:
            screen, wanted = screen.in_words(), 0
            self.redraws.again_later(found.key)
        deliver = partial(self._painter.deliver, screen)
        await answers.wait_for_answer(interaction)
        if answers.awaits_answer(interaction):
            edit = partial(deliver, interaction.response.edit_message, edit=True)
            await answers.answer_with(interaction, edit)
        elif answerable(interaction):
            message = await self._through_token(found, deliver)
            answers.note_filled(interaction)
            if found.message_id is None:
                found.message_id = message.id
                self._by_message.setdefault(message.id, found)
        found.drawn = wanted

    async def _through_token(
        self, found: _Panel, deliver: Callable[..., Awaitable[discord.Message]]
    ) -> discord.Message:
        if message := _message_of(found):
            return await deliver(message.edit, edit=True)
        send = partial(found.interaction.followup.send, wait=True)
        return await deliver(send, edit=False, ephemeral=True)

    async def _remove(self, old: _Panel) -> None:
        """Unless a click has made its message a panel again."""
        if self._by_message.get(old.message_id or 0, old) is not old:
            return
        with suppress(*DISCORD_ERRORS):
            if message := _message_of(old):
                await message.delete()

    def _forget(self, found: _Panel) -> None:
        if self._open.get(found.key) is found:
            del self._open[found.key]


def _message_of(found: _Panel) -> tokens.Message | None:
    """A hand goes into an interaction's own answer only if that is private, whoever asked."""
    if not found.follow_up and answers_privately(found.interaction):
        return tokens.Message(found.interaction, None)
    return tokens.Message(found.interaction, found.message_id) if found.message_id else None
