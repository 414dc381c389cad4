"""Keeps a match's public messages current: its challenge or board, then those around it."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from weakref import WeakValueDictionary

from cachetools import LRUCache

from bot.delivery.channels import Channels
from bot.delivery.faults import FAILURES, Fault, fault_of
from bot.delivery.news import News
from bot.delivery.posting import Posting
from bot.delivery.reach import Reach
from bot.delivery.redraws import Redraws
from bot.delivery.reminders import Reminders
from bot.delivery.sights import rematched, sight_of
from bot.delivery.threads import Threads
from bot.matches.clock import Alarm, Background, Clock
from bot.matches.directory import Directory
from bot.matches.limits import DAY, MINUTE
from bot.matches.referee import KEPT_IN_MEMORY, Referee
from bot.screens import board as screens
from bot.screens.parts import Screen
from bot.screens.words import message_link
from bot.store import match_log
from bot.store.database import Database, StoreError
from bot.store.rows import Alert, Match, Posts, Shard, Status, Table
from bot.words import speaking

_AT_ONCE = 16
_CATCHING_UP_AT_ONCE = 6
_NOTE_DRAWN_AFTER = 10


class Boards:
    def __init__(
        self,
        database: Database,
        referee: Referee,
        directory: Directory,
        channels: Channels,
        clock: Clock,
        background: Background,
        attending: Callable[[int, int], bool] = lambda _match_id, _user_id: True,
    ) -> None:
        """`attending` says whether a player would see a change in a match without being told."""
        self._database, self._referee, self._directory = database, referee, directory
        self._channels, self._clock, self._background = channels, clock, background
        self.reach = Reach(channels)
        self._threads = Threads(referee, directory)
        self._updates: tuple[Callable[[Table, Posting], Awaitable[None]], ...] = (
            self._update_board,
            self._threads.update_signpost,
            Reminders(referee, directory, self.reach, clock, attending).update,
            News(referee, directory, attending).update,
            lambda _table, posting: posting.sweep(),
        )
        self._postings: LRUCache[int, Posting] = LRUCache(KEPT_IN_MEMORY)
        # The server of each match that a change of permissions could matter to.
        self._watched: LRUCache[int, int] = LRUCache(10 * KEPT_IN_MEMORY)
        self._queues: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._slots = asyncio.Semaphore(_AT_ONCE)
        self._introducing: set[int] = set()
        self._drawn: dict[int, int] = {}
        self._noting = Alarm(clock, background, self.note_drawn)
        self.redraws = Redraws("board", self._draw, clock, background)
        referee.subscribe(self._changed)

    def expect_reply(self, table: Table) -> None:
        """An interaction's own reply will announce this new match: nothing is posted till then."""
        self._introducing.add(table.match.id)

    async def first_screen(self, table: Table) -> Screen:
        """What that reply says. It is the board's first form, so it has the server's language."""
        with speaking(await self._directory.language_of_server(table.match.guild_id)):
            return screens.dealing(table.match) if table.game else screens.challenge(table.match)

    async def introduced(self, table: Table, message_id: int | None) -> None:
        """Takes over the reply that announced a new match; with none, posts one."""
        match = table.match
        if message_id:
            posting = await self._posting(match, known_new=True)
            posting.note(board_channel_id=match.channel_id, board_id=message_id)
            if table.game is None:
                posting.shown[message_id] = hash(await self.first_screen(table))
            with suppress(StoreError):  # The redraw tries again.
                await self._save(posting)
        self._introducing.discard(match.id)
        self.redraws.request(match.id)

    @contextmanager
    def paused(self, match_ids: Collection[int]) -> Iterator[None]:
        """For changes whose first half must not be posted."""
        self._introducing.update(match_ids)
        try:
            yield
        finally:
            self._introducing.difference_update(match_ids)
            for match_id in match_ids:
                self.redraws.request(match_id)

    def check(self, match: Match) -> None:
        """Catches up a board that was given up on; an interaction is the cue to try again."""
        posting = self._postings.get(match.id)
        if posting is None or posting.version < match.version:
            self.redraws.request(match.id)

    def mend(self, match_id: int) -> None:
        """Looks at all of a match's messages. A void can outdate them with no new version."""
        if posting := self._postings.get(match_id):
            posting.may_sweep = True
        self.redraws.request(match_id)

    def try_again(self, guild_id: int) -> None:
        """Something has changed in a server that may let us, or a player, in or out."""
        for match_id in [n for n, guild in self._watched.items() if guild == guild_id]:
            self.mend(match_id)

    async def place_changed(self, guild_id: int, place_id: int, closed: bool) -> None:
        """A server's outage, or a thread's lock, has begun or ended."""
        self.reach.note(place_id, closed)
        self.try_again(guild_id)
        if closed:
            async with self._database.read() as connection:
                running = await match_log.in_server(connection, guild_id, Status.RUNNING)
            for match in running:
                if place_id in (match.guild_id, match.channel_id):
                    self.redraws.request(match.id)

    async def redraw_server(self, guild_id: int) -> None:
        async with self._database.read() as connection:
            running = await match_log.in_server(connection, guild_id, Status.RUNNING)
        self._background.start(self._work_through(match.id for match in running))

    async def link(self, match: Match) -> str | None:
        """To a board that is there: an edit finds out, since nobody tells us of a deletion."""
        posting = await self._posting(match)
        if abs(self._clock.now() - posting.linked_at) > MINUTE:
            posting.linked_at = self._clock.now()
            posting.shown.pop(posting.posts.board_id or 0, None)
            await asyncio.wait([self.redraws.request(match.id)])
        channel_id, board_id = posting.posts.board_channel_id, posting.posts.board_id
        return (
            message_link(match.guild_id, channel_id, board_id) if channel_id and board_id else None
        )

    async def bring_down(self, match: Match, channel_id: int) -> bool:
        """Posts the board anew at the bottom of a channel. If that fails, the match stays put."""
        posting = await self._posting(match)
        await self._referee.relocate(match.id, channel_id)
        posting.to_bottom = True
        await asyncio.wait([self.redraws.request(match.id)])
        failed, posting.to_bottom = posting.to_bottom, False
        if failed:
            await self._referee.relocate(match.id, match.channel_id)
        return not failed

    async def catch_up(self, shard: Shard) -> None:
        """Redraws what fell behind while the bot was down, a few at a time so play comes first."""
        async with self._database.read() as connection:
            undrawn = await match_log.undrawn(connection, shard)
            refused = await match_log.refused_since(connection, shard, self._clock.now() - 30 * DAY)
        self._watched.update({match.id: match.guild_id for match in refused})
        behind = iter([*undrawn, *(match.id for match in refused if self.reach.may_post(match))])
        for _ in range(_CATCHING_UP_AT_ONCE):
            self._background.start(self._work_through(behind))

    async def note_drawn(self) -> None:
        """Batched: if a crash loses these notes, a few boards are only drawn once more."""
        drawn, self._drawn = self._drawn, {}
        if drawn:
            with suppress(StoreError):
                async with self._database.write() as connection:
                    await match_log.mark_drawn(connection, drawn)

    def _changed(self, table: Table) -> None:
        self.redraws.request(table.match.id)
        if earlier := rematched(table):
            self.redraws.request(earlier)

    async def _work_through(self, match_ids: Iterator[int]) -> None:
        for match_id in match_ids:
            await asyncio.wait([self.redraws.request(match_id)])

    async def _draw(self, match_id: int) -> None:
        if match_id in self._introducing:
            return
        match = (await self._referee.table(match_id)).match
        posting = await self._posting(match)
        # Waiting here rather than in the library's queue for the channel keeps the picture fresh.
        async with self._queues.setdefault(match.channel_id or 0, asyncio.Lock()), self._slots:
            self.redraws.reading(match_id)
            try:
                with speaking(await self._directory.language_of_server(match.guild_id)):
                    table = await self._referee.table(match_id)
                    table = await self._threads.move_in(table, posting)
                    failures = await self._update_each(table, posting)
                faults = [fault_of(failure) for failure in failures]
                self._note_refusal(table.match, posting, Fault.FORBIDDEN in faults)
            finally:
                await self._save(posting)
        match = table.match
        if Fault.PASSING in faults:
            raise failures[faults.index(Fault.PASSING)]
        # Also after a refusal: those count towards a ban, so no start or reconnection repeats it.
        self._drawn[match_id] = match.version
        self._noting.set(self._clock.now() + _NOTE_DRAWN_AFTER)
        if Fault.CHANNEL_GONE in faults:
            await self._referee.relocate(match_id, None)
        elif failures:
            raise failures[0]
        posting.version = match.version

    def _note_refusal(self, match: Match, posting: Posting, forbidden: bool) -> None:
        refused = forbidden or posting.posts.strays
        posting.note(
            refused_at=(posting.posts.refused_at or self._clock.now()) if refused else None
        )
        self._watched.pop(match.id, None)
        if refused or match.held_at is not None or match.alert is Alert.WARNING:
            self._watched[match.id] = match.guild_id

    async def _update_each(self, table: Table, posting: Posting) -> list[Exception]:
        """A board that cannot be drawn must not keep a warning back."""
        failures: list[Exception] = []
        for update in self._updates:
            try:
                await update(table, posting)
            except FAILURES as error:
                failures.append(error)
        return failures

    async def _update_board(self, table: Table, posting: Posting) -> None:
        match, old = table.match, posting.posts
        if match.channel_id is None:
            return
        screen = await self._screen(table)
        fault: Fault | None = Fault.MESSAGE_GONE
        if old.board_id and old.board_channel_id == match.channel_id and not posting.to_bottom:
            fault = await posting.edit(match.channel_id, old.board_id, screen)
        if fault is None or (fault is Fault.MESSAGE_GONE and not self._is_missed(table)):
            return
        message_id = await posting.post(match.channel_id, screen, (match.version, old.board_id))
        posting.note(board_channel_id=match.channel_id, board_id=message_id)
        posting.to_bottom = False
        posting.discard(old.board_channel_id, old.board_id)

    def _is_missed(self, table: Table) -> bool:
        """Neither a challenge that came to nothing nor an old result is worth a new message."""
        recent = self._clock.now() - table.match.moved_at < DAY
        return table.match.active or (table.game is not None and recent)

    async def _screen(self, table: Table) -> Screen:
        match = table.match
        if table.game is None:
            screen = screens.without_cards(match)
        else:
            players = [await self._directory.player(user_id) for user_id in match.people]
            rematch = await self._referee.rematch_of(match)
            sight = await sight_of(self._directory, table, None, rematch)
            screen = screens.board(sight, spelled_out=any(player.text_mode for player in players))
        return replace(screen, quiet=await self._directory.without_pings(match))

    async def _posting(self, match: Match, known_new: bool = False) -> Posting:
        if match.id not in self._postings:
            posts = Posts(match.id)
            if not known_new:
                async with self._database.read() as connection:
                    posts = await match_log.load_posts(connection, match.id)
            found = Posting(self._channels, match.guild_id, posts, posts)
            return self._postings.setdefault(match.id, found)
        return self._postings[match.id]

    async def _save(self, posting: Posting) -> None:
        if (posts := posting.posts) != posting.saved:
            async with self._database.write() as connection:
                await match_log.save_posts(connection, posts)
            posting.saved = posts
