"""Keeps one panel current for each player of a match, for as long as its token lives."""

import asyncio
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from weakref import WeakValueDictionary

import discord
from cachetools import LRUCache, TLRUCache

from bot.app.core import Core
from bot.delivery import interactions, permissions
from bot.delivery.faults import DISCORD_ERRORS, Fault, fault_of
from bot.delivery.interactions import IdleMessages, answer_to
from bot.delivery.redraws import Priority, RedrawQueue, Redraws
from bot.delivery.replies import Replies
from bot.delivery.send import PRIVATE, MessageSender
from bot.model.match import Status
from bot.model.match_view import MatchSummary, MatchView
from bot.screens.admin import missing_permissions
from bot.screens.board import without_cards
from bot.screens.guide import invitation
from bot.screens.hand import Change, Draft
from bot.screens.match_display import MatchDisplay
from bot.screens.panel import at_rest, panel
from bot.screens.parts import Screen
from bot.words import using_language

_MAX_OPEN = 10_000
_EXPECTED = (Fault.DEAD_TOKEN, Fault.MESSAGE_GONE, Fault.TOO_LATE, Fault.ALREADY_ANSWERED)

Key = tuple[int, int]
"""A match and one of its players."""


_BURIED_UNDER = 3
"""Messages that bury a panel. Fewer could be just the opponent's ping and warning."""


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
    drawn_ply: int | None = None
    scorings_drawn: int = 0
    scorings_seen: int = 0
    """How many scorings the panel had shown when it was last tapped."""
    over: bool = False
    rests: bool = False
    replaced: list["_Panel"] = field(default_factory=list)
    spare: "_Panel | None" = None
    """The same message under its previous token, in case this click was answered too late."""


class Panels:
    def __init__(
        self,
        core: Core,
        sender: MessageSender,
        replies: Replies,
        queue: RedrawQueue,
        activity: bool,
    ) -> None:
        """Pass `activity` if the table also opens inside Discord."""
        clock, background = core.clock, core.background
        self._views, self._presence, self._keys = core.views, core.referee.presence, core.table_keys
        self._directory, self._sender, self._replies = core.directory, sender, replies
        self._clock, self._queue, self._activity = clock, queue, activity
        self._open: TLRUCache[Key, _Panel] = TLRUCache(
            _MAX_OPEN, lambda _key, found, _now: found.opened_at + interactions.LIFE, clock.now
        )
        self._latest: LRUCache[int, int] = LRUCache(_MAX_OPEN)
        self._by_message: WeakValueDictionary[int, _Panel] = WeakValueDictionary()
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._idle = IdleMessages(clock, background)
        self._last_messages: LRUCache[int, deque[int]] = LRUCache(_MAX_OPEN)
        self.redraws = Redraws("panel", self._draw, clock, background)

    def open(
        self,
        interaction: discord.Interaction,
        match_id: int,
        follow_up: bool = False,
        since: float | None = None,
    ) -> None:
        """Open a new panel in the interaction's private reply, or after its public one.

        It appears once the match is running, and the old one is removed. `since` is when the
        interaction came, if that was some time ago.
        """
        self._replace(interaction, match_id, follow_up, since)
        self.redraws.request((match_id, interaction.user.id))

    def adopt(self, interaction: discord.Interaction, match_id: int) -> None:
        """Make the clicked message the player's panel. The click's token can edit it."""
        message = interactions.clicked(interaction)
        new = self._replace(interaction, match_id, follow_up=False)
        if new and message and message.flags & PRIVATE:
            self._replies.hand_over(message.id)
            if earlier := self._by_message.get(message.id):
                self._forget(earlier)
                if earlier.key == new.key:
                    new.draft, new.spare, earlier.spare = earlier.draft, earlier, None
                    new.scorings_seen = new.scorings_drawn = earlier.scorings_drawn
            new.message_id, self._by_message[message.id] = message.id, new
            new.replaced = [old for old in new.replaced if old.message_id != message.id]

    def redraw(self, match_id: int, user_id: int, draft: Draft | None = None) -> None:
        if found := self._open.get((match_id, user_id)):
            found.draft = draft or found.draft
            self.redraws.request((match_id, user_id))

    def revise(self, match_id: int, user_id: int, change: Change) -> None:
        self.redraw(match_id, user_id, change(self.draft(match_id, user_id)))

    def draft(self, match_id: int, user_id: int) -> Draft:
        found = self._open.get((match_id, user_id))
        return found.draft if found else Draft()

    def is_open(self, match_id: int, user_id: int) -> bool:
        return (match_id, user_id) in self._open

    def is_watching(self, match_id: int, user_id: int) -> bool:
        """Return whether a player has a panel that will show the next change, or just looked."""
        found = self._open.get((match_id, user_id))
        live = found is not None and not found.rests
        return live or self._presence.is_present(match_id, user_id)

    def _replace(
        self,
        interaction: discord.Interaction,
        match_id: int,
        follow_up: bool,
        since: float | None = None,
    ) -> _Panel | None:
        if answer_to(interaction).failed:
            return None
        new = _Panel(
            (match_id, interaction.user.id), interaction, since or self._clock.now(), follow_up
        )
        if old := self._open.get(new.key):
            new.replaced, old.replaced = [*old.replaced, old], []
        self._open[new.key], self._latest[interaction.user.id] = new, match_id
        self._idle.watch(new.key, new.opened_at, partial(self._rest, new.key))
        self._last_messages.setdefault(interaction.channel_id or 0, deque(maxlen=_BURIED_UNDER))
        return new

    def match_changed(self, change: MatchSummary) -> None:
        for match_id in filter(None, (change.match.id, change.affected_rematch_of)):
            for user_id in change.match.people:
                self.redraw(match_id, user_id)
        mover = change.mover_id or 0
        if self._latest.get(mover, change.match.id) != change.match.id:
            self.redraw(self._latest[mover], mover)  # It gains Next match.

    def note_message(self, channel_id: int, message_id: int) -> None:
        """Count a public message, to tell when a panel in its channel is buried."""
        if channel_id in self._last_messages:
            self._last_messages[channel_id].append(message_id)

    def server_revised(self, guild_id: int) -> None:
        for key, found in list(self._open.items()):
            if found.over and found.interaction.guild_id == guild_id:
                self.redraws.request(key)

    def links_revoked(self, user_id: int) -> None:
        for key in [key for key in self._open if key[1] == user_id]:
            self.redraws.request(key)

    async def _rest(self, key: Key) -> None:
        if found := self._open.get(key):
            found.rests = True
            self.redraws.request(key)

    async def _draw(self, key: Key) -> None:
        # One at a time for each player, whose message may pass from one match to the next.
        player = self._turns.setdefault(key[1], asyncio.Lock())
        async with player, self._queue.turn(await self._priority(key)):
            self.redraws.mark_current(key)
            if found := self._open.get(key):
                await self._attempt(found)

    async def _priority(self, key: Key) -> Priority:
        found = self._open.get(key)
        if found and answer_to(found.interaction).held_back:
            return Priority.MOVER
        mover = (await self._views.summary(key[0])).mover_id
        return Priority.MOVER if mover == key[1] else Priority.PANEL

    async def _attempt(self, found: _Panel) -> None:
        try:
            with using_language(await self._replies.language(found.interaction)):
                await self._update(found, await self._views.for_player(*found.key))
        except DISCORD_ERRORS as error:
            fault = fault_of(error)
            if fault is Fault.ALREADY_ANSWERED:
                self.redraws.request(found.key)
            elif fault is Fault.MESSAGE_GONE and found.replaced:
                found.spare = found.replaced.pop()  # The click was on its way as the panel moved.
                self._fall_back(found)
            elif fault is not Fault.PASSING and not answer_to(found.interaction).failed:
                self._forget(found)
            if fault not in _EXPECTED:
                raise
        finally:
            if answer_to(found.interaction).failed:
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

    async def _update(self, found: _Panel, seen: MatchView) -> None:
        match, erased = seen.match, seen.seat is None
        found.over = not match.active
        if erased:
            self._forget(found)
            await self._remove(found)
        elif seen.game is not None:
            screen = await self._screen(found, seen)
            if self._turn_began_out_of_sight(found, seen):
                found = await self._moved_to_bottom(found, screen)
            await self._show(found, screen)
            found.drawn_ply = seen.ply
            # A scoring that was never tapped away is shown again after a rest.
            found.scorings_drawn = found.scorings_seen if found.rests else len(seen.game.scorings)
        elif found.over:
            self._forget(found)
            if found.message_id:
                await self._show(found, without_cards(match))

    def _turn_began_out_of_sight(self, found: _Panel, seen: MatchView) -> bool:
        began = seen.mover_id == found.key[1] and found.drawn_ply not in (None, seen.ply)
        if not began or found.rests or found.message_id is None:
            return False
        last_seen = max(found.message_id, found.interaction.id)  # Ids grow with time.
        latest = self._last_messages.get(found.interaction.channel_id or 0, ())
        return sum(message_id > last_seen for message_id in latest) == _BURIED_UNDER

    async def _moved_to_bottom(self, found: _Panel, screen: Screen) -> _Panel:
        """Send a panel anew, delete the old one, and return the one that stays.

        That is the old one if sending fails, or if the player taps it meanwhile.
        """
        moved = replace(found, follow_up=True, message_id=None, drawn=None, replaced=[])
        with suppress(*DISCORD_ERRORS):
            await self._show(moved, screen)
        if moved.message_id is None or self._open.get(found.key) is not found:
            await self._remove(moved)
            return found
        self._open[found.key] = moved
        await self._remove(found)
        return moved

    async def _screen(self, found: _Panel, seen: MatchView) -> Screen:
        interaction, match, user_id = found.interaction, seen.match, found.key[1]
        link = await self._keys.link(match, user_id) if self._keys.url else None
        display = MatchDisplay(seen, table_link=link, activity=self._activity)
        if found.rests and match.active:
            return at_rest(display)
        my_move = seen.mover_id == user_id
        lacking = permissions.missing_for_board(interaction)
        notice = missing_permissions(lacking, interaction.channel_id or 0) if lacking else None
        beginning = match.against_computer and display.view.ply < 2
        if beginning and not notice and await self._directory.has_newcomer(match):
            notice = invitation()
        elsewhere = match.channel_id != interaction.channel_id
        server = interactions.server_of(interaction)
        more = not my_move and not found.rests and await self._views.waiting_for(user_id, server)
        beginner = my_move and await self._directory.is_beginner(user_id, match.id)
        offers_level = match.against_computer and match.status is Status.FINISHED
        level = await self._directory.next_level(match) if offers_level else None
        draft, seen_before = found.draft, found.scorings_seen
        return panel(display, draft, notice, elsewhere, bool(more), beginner, seen_before, level)

    async def _show(self, found: _Panel, screen: Screen) -> None:
        interaction = found.interaction
        screen = await self._replies.fit_to_reader(interaction, screen)
        if (wanted := hash(screen)) == found.drawn:
            return  # An edit would close a menu that the player has open.
        if screen.has_pictures and self._queue.overloaded:
            screen, wanted = screen.in_words(), 0
            self.redraws.again_later(found.key)
        await interactions.wait_for_answer(interaction)
        if answer_to(interaction).held_back:
            edit = partial(interactions.edit_clicked, interaction)
            answer = partial(self._sender.edit_private, screen, edit, found.message_id)
            await interactions.answer_with(interaction, answer)
        elif not answer_to(interaction).failed:
            message_id = await self._through_token(found, screen)
            answer_to(interaction).filled.set()
            if found.message_id is None:
                found.message_id = message_id
                self._by_message.setdefault(message_id, found)
        found.drawn = wanted

    async def _through_token(self, found: _Panel, screen: Screen) -> int:
        if message := _message_of(found):
            return await self._sender.edit_private(screen, message.edit, found.message_id)
        send = partial(interactions.follow_up, found.interaction)
        return await self._sender.deliver(screen, send, edit=False, flags=PRIVATE)

    async def _remove(self, old: _Panel) -> None:
        """Delete a replaced panel, unless a click has made its message a panel again."""
        if self._by_message.get(old.message_id or 0, old) is not old:
            return
        with suppress(*DISCORD_ERRORS):
            if message := _message_of(old):
                await message.delete()

    def _forget(self, found: _Panel) -> None:
        if self._open.get(found.key) is found:
            del self._open[found.key]


def _message_of(found: _Panel) -> interactions.Message | None:
    """Return the interaction's response if it is private, or else the panel's known message."""
    if not found.follow_up and answer_to(found.interaction).private:
        return interactions.Message(found.interaction)
    return interactions.Message(found.interaction, found.message_id) if found.message_id else None
