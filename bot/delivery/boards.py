"""Keeps a match's public messages current in each of its places: the board, then the rest."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterator
from contextlib import asynccontextmanager, contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import partial
from weakref import WeakValueDictionary

import discord
from cachetools import LRUCache

from bot.app.core import Core
from bot.delivery.channels import ChannelClient
from bot.delivery.faults import DISCORD_ERRORS, Fault, Throttled, describe_error, fault_of
from bot.delivery.interactions import NoToken, clicked
from bot.delivery.pings import IsWatching, MatchNews, PlayerAccess, Reminders, awaited_seats
from bot.delivery.places import PlaceCache, PlaceMessages
from bot.delivery.redraws import Priority, RedrawQueue, Redraws, one_by_one
from bot.matches.reader import KEPT_IN_MEMORY
from bot.model.limits import DAY, MINUTE
from bot.model.match import Alert, Match, Pace, Shard, Status
from bot.model.match_view import MatchSummary, MatchView, VisibleMatch
from bot.runtime.tasks import log
from bot.screens import board as screens
from bot.screens.match_display import MatchDisplay
from bot.screens.parts import Screen, control
from bot.screens.phrases import message_link
from bot.store import match_log, places
from bot.store.formats import StoreError
from bot.words import current_language, using_language

_AT_ONCE = 48
"""Redraws with the bot's own token: enough to use its rate limit if each takes a second."""
_CATCHING_UP_AT_ONCE = 6
_SIDES = (0, 1)
_MANY_AT_THE_TABLE = 1000
"""With more players at the web table, their boards wait longer, so that their moves need not."""


class BoardMessage:
    def __init__(self, core: Core, boards: "Boards", queue: RedrawQueue) -> None:
        self._keys, self._presence, self._boards = core.table_keys, core.referee.presence, boards
        self._directory, self._clock, self._queue = core.directory, core.clock, queue

    async def redraw(self, seen: MatchView, messages: PlaceMessages) -> None:
        match, old = seen.match, messages.posts
        if match.channel_id is None:
            return
        if self._can_wait(seen, messages):
            self._boards.again_later(match)
            return
        messages.board_drawn = self._clock.now(), len(seen.game.scorings) if seen.game else -1
        screen = await self._screen(seen)
        position = f"{match.status} {seen.game and seen.game.ply}" if match.by_token else None
        fault: Fault | None = Fault.MESSAGE_GONE
        for_token = self._boards.seeks_token(match) and await messages.could_gain_token(
            match.channel_id
        )
        stays = old.board_channel_id == match.channel_id and not (messages.to_bottom or for_token)
        if old.board_id and stays:
            fault = await messages.edit(match.channel_id, old.board_id, screen)
        if fault is Fault.MESSAGE_GONE and not self._is_missed(seen):
            return
        if fault is Fault.DEAD_TOKEN and position == old.board_key:
            return
        if fault is not None:
            identity, lasting = (match.version, old.board_id), old.board_id is None or for_token
            message_id = await messages.post(match.channel_id, screen, identity, lasting)
            messages.note(board_channel_id=match.channel_id, board_id=message_id)
            messages.to_bottom = False
            messages.discard(old.board_channel_id, old.board_id)
        if position:
            messages.note(board_key=position)

    def _can_wait(self, seen: MatchView, messages: PlaceMessages) -> bool:
        """Return whether to spare the bot's rate limit, since both players are at the web table."""
        match, (drawn_at, scorings) = seen.match, messages.board_drawn
        if not (match.active and seen.game) or messages.to_bottom or not messages.posts.board_id:
            return False
        wait = MINUTE * max(1, len(self._presence.at_table) / _MANY_AT_THE_TABLE)
        recent = self._clock.now() < drawn_at + wait and scorings == len(seen.game.scorings)
        at_table = all((match.id, user) in self._presence.at_table for user in match.audience)
        return recent and at_table and not messages.token_for(messages.posts.board_id)

    def _is_missed(self, seen: MatchView) -> bool:
        """Return whether a deleted board is worth posting again. An old result is not."""
        recent = self._clock.now() - seen.match.moved_at < DAY
        return seen.match.active or (seen.game is not None and recent)

    async def without_cards(self, match: VisibleMatch) -> Screen:
        """Return a challenge in the place's language, and first in that of the one who is asked."""
        directory, languages = self._directory, [current_language()]
        if match.opponent_id in match.audience:
            theirs = await directory.language_of_player(match.opponent_id, match.place.guild_id)
            languages.insert(0, theirs)
        newcomer, versions = await directory.has_newcomer(match), list[Screen]()
        for language in dict.fromkeys(languages):
            with using_language(language):
                versions.append(screens.without_cards(match, newcomer and not versions))
        return screens.in_each_language(versions)

    async def _screen(self, seen: MatchView) -> Screen:
        match = seen.match
        if seen.game is None:
            screen = await self.without_cards(match)
        else:
            players = [await self._directory.player(user_id) for user_id in match.audience]
            behind = match.seat_of(match.reader) if match.reader else None
            link = await self._keys.link(match) if self._keys.url else None
            display = MatchDisplay(seen, behind, link)
            screen = screens.board(display, spelled_out=any(player.text_mode for player in players))
            if self._queue.overloaded:
                screen = screen.in_words()
                self._boards.again_later(match)
        others = set(match.people) - set(match.audience)
        return replace(screen, quiet=await self._directory.without_pings(match) | others)


class Threads:
    def __init__(self, core: Core) -> None:
        self._referee, self._directory, self._views = core.referee, core.directory, core.views

    async def move_to_thread(self, seen: MatchView, messages: PlaceMessages) -> MatchView:
        match = seen.match
        if not match.wants_thread or match.status is not Status.RUNNING or not match.channel_id:
            return seen
        try:
            thread_id = await messages.channels.open_thread(
                match.channel_id, screens.title(match.id)
            )
        except (discord.HTTPException, discord.RateLimited, Throttled) as error:
            log.warning("no thread, so the board stays in the channel", cause=describe_error(error))
            return await self._move(match, match.channel_id)
        seen = await self._move(match, thread_id)
        messages.note(
            signpost_channel_id=match.channel_id,
            signpost_id=messages.posts.board_id,
            board_channel_id=None,
            board_id=None,
        )
        return seen

    async def _move(self, match: Match, channel_id: int) -> MatchView:
        await self._referee.move_to_channel(match.id, channel_id, match.side)
        return await self._views.for_spectators(match.id, match.side)

    async def update_signpost(self, seen: MatchView, messages: PlaceMessages) -> None:
        match, posts = seen.match, messages.posts
        if not posts.signpost_channel_id or not posts.signpost_id:
            return
        quiet = await self._directory.without_pings(match)
        screen = replace(screens.moved_to_thread(match), quiet=quiet)
        try:
            fault = await messages.edit(posts.signpost_channel_id, posts.signpost_id, screen)
        except discord.HTTPException as error:
            if (fault := fault_of(error)) is not Fault.CHANNEL_GONE:
                raise
        if fault in (Fault.MESSAGE_GONE, Fault.CHANNEL_GONE):
            messages.note(signpost_id=None)


class Boards:
    """A method that takes a `Match` acts on one place: the side that the match was masked for."""

    def __init__(
        self, core: Core, channels: ChannelClient, queue: RedrawQueue, is_watching: IsWatching
    ) -> None:
        clock, background = core.clock, core.background
        self._database, self._referee, self._views = core.database, core.referee, core.views
        self._directory, self._owns = core.directory, core.owns
        self._clock, self._background, self._queue = clock, background, queue
        self.reach = PlayerAccess(channels)
        self._threads = Threads(core)
        self.places = PlaceCache(core.database, channels, clock, background)
        self._by_side = [
            Redraws[int]("board", partial(self._draw, side), clock, background) for side in _SIDES
        ]
        self._board = BoardMessage(core, self, queue)
        self._updates: tuple[Callable[[MatchView, PlaceMessages], Awaitable[None]], ...] = (
            self._board.redraw,
            self._threads.update_signpost,
            Reminders(core, self.reach, is_watching).redraw,
            MatchNews(core, is_watching).redraw,
            lambda _seen, messages: self.places.discard_spares(messages),
            lambda _seen, messages: messages.delete_discarded(),
        )
        # The server of each place that a change of permissions could matter to.
        self._watched: LRUCache[tuple[int, int], int] = LRUCache(10 * KEPT_IN_MEMORY)
        self._queues: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._slots = asyncio.Semaphore(_AT_ONCE)
        self._rate_limited_until = 0.0
        self._paused: set[int] = set()
        self.go_after: list[Callable[[Match], Awaitable[None]]] = []
        """Each returns once it has shown a match to its players, who must not wait for a board."""

    def redraw(self, match_id: int) -> None:
        for redraws in self._by_side:
            redraws.request(match_id)

    def redraw_place(self, match: Match) -> asyncio.Task[None]:
        return self._by_side[match.side].request(match.id)

    async def finish(self) -> None:
        for redraws in self._by_side:
            await redraws.finish()

    def use_token(
        self,
        match: Match,
        interaction: discord.Interaction,
        message_id: int | None = None,
        since: float | None = None,
    ) -> None:
        """Let a place post with an interaction's token. `message_id` is what it can edit."""
        self.places.add_token(match, interaction, message_id, since or self._clock.now())

    def seeks_token(self, match: Match) -> bool:
        """Return whether a board is worth posting anew, so that a click's token can edit it.

        It is while the bot's own token cannot keep up, as after the restart of a busy bot.
        """
        moves_often = match.active and match.pace is not Pace.RELAXED
        return moves_often and self._clock.now() < self._rate_limited_until

    async def first_screen(self, seen: MatchView) -> Screen:
        """Return the reply that announces a new match."""
        match = await self._views.masked(seen.match)
        with using_language(await self._directory.language_of_place(match)):
            return screens.dealing(match) if seen.game else await self._board.without_cards(match)

    async def adopt_reply(self, seen: MatchView, message_id: int) -> None:
        """Make the reply that announced a new match its board."""
        messages = await self.places.of(seen.match.at(0), known_new=True)
        messages.note(board_channel_id=seen.match.channel_id, board_id=message_id)
        if seen.game is None:
            messages.shown[message_id] = hash(await self.first_screen(seen))
        with suppress(StoreError):  # The redraw tries again.
            await self.places.save(messages)

    @contextmanager
    def paused(self, match_ids: Collection[int]) -> Iterator[None]:
        """Post nothing for some matches until the block ends, and then redraw them."""
        self._paused.update(match_ids)
        try:
            yield
        finally:
            self._paused.difference_update(match_ids)
            for match_id in match_ids:
                self.redraw(match_id)

    def redraw_if_behind(self, match: Match) -> None:
        """Try again to draw a board whose last redraw failed for good."""
        messages = self.places.cached(match.id, match.side)
        if messages is None or messages.version < match.version:
            self.redraw_place(match)

    def recheck(self, match_id: int, side: int = 0) -> None:
        """Check all of a place's messages, since a void can outdate them with no new version."""
        if messages := self.places.cached(match_id, side):
            messages.may_sweep = True
        self._by_side[side].request(match_id)

    async def clicked(self, match: Match, interaction: discord.Interaction) -> None:
        """Check a place's messages, and delete the clicked one if a crash left it unrecorded."""
        message = clicked(interaction)
        # A challenge, a board or a ping leads into the match. A result that was shared does not.
        ways_in = {control(verb, match.id) for verb in ("hand", "accept", "withdraw")}
        if message and not match.by_token and not ways_in.isdisjoint(message.styles):
            (await self.places.of(match)).clicked.add((interaction.channel_id or 0, message.id))
        if match.channel_id is None and not match.active:
            # No player will move it now, and a click beside its board shows the channel is back.
            channel_id = (await self.places.of(match)).posts.board_channel_id
            if channel_id == interaction.channel_id:
                await self._referee.move_to_channel(match.id, channel_id, match.side)
        self.recheck(match.id, match.side)

    def visited(self, match: Match, user_id: int) -> None:
        """Note that someone has come to a match, so that any news that waited for them can go."""
        messages = self.places.cached(match.id, match.side)
        if messages and match.seat_of(user_id) in awaited_seats(messages.posts):
            self._referee.presence.touch(match.id, user_id)
            self.redraw_place(match)

    def recheck_server(self, guild_id: int) -> None:
        """Try refused messages and paused clocks again, after a server's permissions changed."""
        for key in [key for key, guild in self._watched.items() if guild == guild_id]:
            self.recheck(*key)

    async def place_changed(self, guild_id: int, place_id: int, closed: bool) -> None:
        """Note that a server's outage, or a thread's lock, has begun or ended."""
        self.reach.note(place_id, closed)
        self.recheck_server(guild_id)
        for match in await self._running_in(guild_id) if closed else ():
            if place_id in (guild_id, match.channel_id):
                self.redraw_place(match)

    async def redraw_server(self, guild_id: int) -> None:
        running = await self._running_in(guild_id)
        self._background.start(one_by_one(map(self.redraw_place, running)))

    async def link(self, match: Match) -> str | None:
        """Return a link to the board. It is edited first, since only that reveals a deletion."""
        messages = await self.places.of(match)
        if abs(self._clock.now() - messages.linked_at) > MINUTE:
            messages.linked_at = self._clock.now()
            messages.shown.pop(messages.posts.board_id or 0, None)
            await asyncio.wait([self.redraw_place(match)])
        return await self.last_link(match)

    async def last_link(self, match: Match) -> str | None:
        """Return a link to where the board was last known to be."""
        messages = await self.places.of(match)
        channel_id, board_id = messages.posts.board_channel_id, messages.posts.board_id
        if not channel_id or not board_id:
            return None
        return message_link(messages.guild_id, channel_id, board_id)

    async def repost_board(
        self, match: Match, channel_id: int, guild_id: int | None = None
    ) -> bool:
        """Post the board anew at the bottom of a channel. If that fails, the match stays put."""
        await self._referee.move_to_channel(match.id, channel_id, match.side, guild_id)
        moved = await self._views.summary(match.id)
        messages = await self.places.of(moved.match.at(match.side))
        messages.to_bottom = True
        await asyncio.wait([self.redraw_place(match)])
        failed, messages.to_bottom = messages.to_bottom, False
        if failed:
            await self._referee.move_to_channel(
                match.id, match.channel_id, match.side, match.place.guild_id
            )
        return not failed

    async def catch_up(self, shard: Shard) -> None:
        """Start redrawing boards that are behind or were refused, a few at a time."""
        keys, since = list[tuple[int, int]](), self._clock.now() - 30 * DAY
        async with self._database.read() as connection:
            for side in _SIDES:
                keys += [(n, side) for n in await places.undrawn_versions(connection, shard, side)]
                for match in await match_log.refused_since(connection, shard, since, side):
                    self._watched[match.id, side] = match.place.guild_id
                    keys += [(match.id, side)] if self.reach.may_post(match) else []
        behind = (self._by_side[side].request(match_id) for match_id, side in keys)
        for _ in range(_CATCHING_UP_AT_ONCE):
            self._background.start(one_by_one(behind))

    def match_changed(self, change: MatchSummary) -> None:
        for side in range(len(change.match.places)):
            self._by_side[side].request(change.match.id)
        if earlier := change.affected_rematch_of:
            self.redraw(earlier)

    def again_later(self, match: Match) -> None:
        self._by_side[match.side].again_later(match.id)

    async def _running_in(self, guild_id: int) -> list[Match]:
        running = await self._database.fetch(match_log.shown_in, guild_id, Status.RUNNING)
        seen = (match.at(side) for match in running for side in range(len(match.places)))
        return [match for match in seen if match.place.guild_id == guild_id]

    async def _draw(self, side: int, match_id: int) -> None:
        if match_id in self._paused:
            return
        match = (await self._views.summary(match_id)).match
        if side >= len(match.places):
            return
        for shown_to_players in self.go_after:
            await shown_to_players(match)
        match = match.at(side)
        ours, lent = self._owns(match.place.guild_id), self.places.has_token(match)
        if not lent and (match.by_token or not ours):
            self.places.forget(match)
        if not lent and not ours:
            return
        messages = await self.places.of(match)
        by_token = match.by_token or messages.token_for(messages.posts.board_id)
        in_line = nullcontext() if by_token else self._turn_in(match.channel_id or 0)
        async with in_line, self._queue.turn(Priority.BOARD):
            self._by_side[side].mark_current(match_id)
            try:
                seen = await self._views.for_spectators(match_id, side)
                with using_language(await self._directory.language_of_place(seen.match)):
                    seen = await self._threads.move_to_thread(seen, messages)
                    failures = await self._update_each(seen, messages)
                faults = [fault_of(failure) for failure in failures]
                self._note_refusal(seen.match, messages, Fault.FORBIDDEN in faults)
            finally:
                await self.places.save(messages)
        match = seen.match
        if Fault.PASSING in faults:
            raise failures[faults.index(Fault.PASSING)]
        # Also after a refusal: those count towards a ban, so no start or reconnection repeats it.
        self.places.note_drawn(match)
        if Fault.CHANNEL_GONE in faults:
            await self._referee.move_to_channel(match_id, None, side)
        elif failures:
            raise failures[0]
        messages.version = match.version

    @asynccontextmanager
    async def _turn_in(self, channel_id: int) -> AsyncIterator[None]:
        # Waiting here rather than in the library's queue for the channel keeps the picture fresh.
        queue = self._queues.setdefault(channel_id, asyncio.Lock())
        if self._slots.locked():
            self._rate_limited_until = self._clock.now() + MINUTE
        async with queue, self._slots:
            yield

    def _note_refusal(self, match: Match, messages: PlaceMessages, forbidden: bool) -> None:
        refused = forbidden or messages.posts.strays
        messages.note(
            refused_at=(messages.posts.refused_at or self._clock.now()) if refused else None
        )
        self._watched.pop((match.id, match.side), None)
        if refused or match.held_at is not None or match.alert is Alert.WARNING:
            self._watched[match.id, match.side] = match.place.guild_id

    async def _update_each(self, seen: MatchView, messages: PlaceMessages) -> list[Exception]:
        """Update each message and return the failures, so that a board holds no warning back."""
        failures: list[Exception] = []
        for update in self._updates:
            try:
                with suppress(NoToken):
                    await update(seen, messages)
                if messages.posts.board_id != messages.saved.board_id:
                    await self.places.save(messages)  # At once: a follow-up has no nonce.
            except DISCORD_ERRORS as error:
                failures.append(error)
        return failures
